#include "harness/capture/jit/static_tls.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace kerndiff::capture {
namespace {

constexpr const char* tunable = "glibc.rtld.optional_static_tls=";
constexpr std::size_t default_reserve = 512;

char** program_arguments;

/// The C library hands initialisers the arguments of `main`.
[[gnu::constructor]] void keep_arguments(int /*count*/, char** arguments) {
  program_arguments = arguments;
}

std::size_t tls_size(const char* library) {
  const int file = open(library, O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return 0;
  }
  Elf64_Ehdr header = {};
  std::array<Elf64_Phdr, 32> segments = {};
  const bool is_read = pread(file, &header, sizeof header, 0) > 0 &&
                       pread(file, &segments, sizeof segments, header.e_phoff) > 0;
  close(file);
  for (std::size_t index = 0; is_read && index < header.e_phnum && index < segments.size();
       ++index) {
    if (segments[index].p_type == PT_TLS) {
      return segments[index].p_memsz + segments[index].p_align;
    }
  }
  return 0;
}

/// The last setting counts.
std::size_t reserve_in(const char* tunables) {
  std::size_t reserve = default_reserve;
  for (const char* at = std::strstr(tunables, tunable); at != nullptr;
       at = std::strstr(at + 1, tunable)) {
    reserve = std::strtoul(at + std::strlen(tunable), nullptr, 0);
  }
  return reserve;
}

}  // namespace

void make_room_for_tls(const char* library) {
  static std::size_t needed = 0;
  needed += library[0] == '\0' ? 0 : tls_size(library);
  const char* const set = std::getenv("GLIBC_TUNABLES");
  const char* const tunables = set == nullptr ? "" : set;
  // Where the loader itself is the program, it has already taken its own arguments away.
  if (needed <= reserve_in(tunables) || getauxval(AT_BASE) == 0) {
    return;
  }
  std::array<char, PATH_MAX> program = {};
  char* setting = nullptr;
  constexpr std::size_t for_later_libraries = 4096;
  if (readlink("/proc/self/exe", program.data(), program.size() - 1) > 0 &&
      asprintf(&setting, "%s%s%s%zu", tunables, set == nullptr ? "" : ":", tunable,
               needed + for_later_libraries) > 0 &&
      setenv("GLIBC_TUNABLES", setting, 1) == 0) {
    execv(program.data(), program_arguments);
  }
}

}  // namespace kerndiff::capture
