#include "harness/jit/machine_code.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// As much of the stretch as the file has.
std::string_view stretch_of(std::string_view file, std::uint64_t offset, std::uint64_t size) {
  return file.substr(std::min<std::uint64_t>(offset, file.size()), size);
}

template <class Record>
Record record_at(std::string_view file, std::uint64_t offset) {
  Record record{};
  const std::string_view bytes = stretch_of(file, offset, sizeof record);
  std::ranges::copy(bytes, reinterpret_cast<char*>(&record));
  return record;
}

/// Bank 0 is the room for a kernel's parameters.
bool is_initial_data(std::string_view name) {
  return name.starts_with(".nv.global.init") ||
         (name.starts_with(".nv.constant") && !name.starts_with(".nv.constant0"));
}

}  // namespace

std::optional<MachineCode> read_machine_code(std::string_view cubin) {
  const auto header = record_at<Elf64_Ehdr>(cubin, 0);
  if (!cubin.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) {
    return std::nullopt;
  }
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  // A file with very many sections has these two numbers in its first.
  const std::uint64_t count = std::min<std::uint64_t>(
      header.e_shnum != 0 ? header.e_shnum : section(0).sh_size, cubin.size() / sizeof(Elf64_Shdr));
  const Elf64_Shdr names =
      section(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : section(0).sh_link);
  MachineCode code;
  std::vector<std::string> digests;
  for (std::uint64_t index = 0; index < count; ++index) {
    const Elf64_Shdr one = section(index);
    const std::string_view name = stretch_of(cubin, names.sh_offset + one.sh_name, names.sh_size);
    const bool is_function = name.starts_with(".text");
    if (one.sh_type != SHT_NOBITS && (is_function || is_initial_data(name))) {
      const std::string_view bytes = stretch_of(cubin, one.sh_offset, one.sh_size);
      code.bytes += is_function ? bytes.size() : 0;
      digests.push_back(digest(bytes));
    }
  }
  std::ranges::sort(digests);
  code.digest = digest(join(digests, ""));
  return code;
}

}  // namespace kerndiff
