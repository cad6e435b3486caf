// An nvJitLink that returns success from every call. Given an input named noisy.ptx, it prints
// 100 MB to stderr, with one error in the middle.

#include <cstdint>
#include <cstdio>
#include <string>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvJitLinkCreate(void** /*linker*/, std::uint32_t /*count*/, const char** /*options*/) {
  return 0;
}

int nvJitLinkAddData(void* /*linker*/, int /*form*/, const void* /*bytes*/, std::size_t /*size*/,
                     const char* name) {
  if (std::string(name) == "noisy.ptx") {
    const std::string part_of_a_line(1'000'000, '\xff');
    for (int index = 0; index < 50; ++index) {
      std::fputs(part_of_a_line.c_str(), stderr);
    }
    std::fputs("\n@E@error   : bad \x1b[2J\xc3( name\n", stderr);
    const std::string padding(1000, 'w');
    for (int index = 0; index < 50'000; ++index) {
      std::fprintf(stderr, "@W@warning : %d %s\n", index, padding.c_str());
    }
  }
  return 0;
}

int nvJitLinkComplete(void* /*linker*/) {
  return 0;
}

int nvJitLinkGetLinkedCubinSize(void* /*linker*/, std::size_t* size) {
  *size = 0;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
