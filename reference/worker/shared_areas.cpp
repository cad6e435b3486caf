#include "reference/worker/shared_areas.hpp"

#include <link.h>

#include <algorithm>
#include <array>
#include <vector>

#include "reference/shim/runtime.hpp"
#include "reference/worker/residents.hpp"

namespace kerndiff {
namespace {

/// The variables, and the dynamic memory.
using SharedArea = std::array<std::span<char>, 2>;

std::span<const GuardedMemory> dynamic_of_rank;
std::vector<std::span<char>> variables_of_rank;
/// What a new thread finds at the start of its variables. Zeros follow.
std::span<const char> initial_variables;

SharedArea area_of(std::size_t rank) {
  return {variables_of_rank[rank], dynamic_of_rank[rank].bytes()};
}

std::size_t offset_in(std::span<const char> memory, const volatile void* address) {
  return reinterpret_cast<std::uintptr_t>(address) -
         reinterpret_cast<std::uintptr_t>(memory.data());
}

/// For dl_iterate_phdr.
int note_thread_locals(dl_phdr_info* library, std::size_t /*size*/, void* anchor) {
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (segment.p_type != PT_TLS || library->dlpi_tls_data == nullptr) {
      continue;
    }
    const std::span variables(static_cast<char*>(library->dlpi_tls_data), segment.p_memsz);
    if (offset_in(variables, anchor) < variables.size()) {
      variables_of_rank[resident_rank()] = variables;
      initial_variables = {reinterpret_cast<const char*>(library->dlpi_addr + segment.p_vaddr),
                           segment.p_filesz};
      return 1;
    }
  }
  return 0;
}

}  // namespace

void set_dynamic_shared(std::span<const GuardedMemory> dynamic) {
  dynamic_of_rank = dynamic;
  variables_of_rank.assign(dynamic.size(), {});
}

void find_shared_variables(const void* anchor) {
  dl_iterate_phdr(note_thread_locals, const_cast<void*>(anchor));
}

void reset_shared_memory() {
  const auto [variables, dynamic] = area_of(resident_rank());
  std::ranges::fill(variables, '\0');
  std::ranges::copy(initial_variables, variables.begin());
  std::ranges::fill(dynamic, '\0');
}

void* runtime::dynamic_shared_memory() {
  return dynamic_of_rank[resident_rank()].bytes().data();
}

int runtime::shared_rank(const volatile void* address) {
  for (std::size_t rank = 0; rank < variables_of_rank.size(); ++rank) {
    for (const std::span<char> part : area_of(rank)) {
      if (offset_in(part, address) < part.size()) {
        return static_cast<int>(rank);
      }
    }
  }
  return -1;
}

bool runtime::is_shared(const volatile void* address) {
  return shared_rank(address) == static_cast<int>(resident_rank());
}

void* runtime::in_resident_block(const volatile void* address, unsigned rank) {
  const int owner = shared_rank(address);
  if (owner < 0 || rank >= variables_of_rank.size()) {
    give_up("the host cannot map an address outside shared memory, or to a rank that is not there");
  }
  const SharedArea from = area_of(owner);
  const std::size_t part = offset_in(from[0], address) < from[0].size() ? 0 : 1;
  return area_of(rank)[part].data() + offset_in(from[part], address);
}

}  // namespace kerndiff
