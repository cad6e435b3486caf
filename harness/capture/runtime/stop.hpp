#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace kerndiff::runtime {

/// Ends the program with one line. An error code would not do, since many programs ignore those.
[[noreturn]] inline void stop(const std::string& reason) {
  std::fflush(stdout);
  std::fprintf(stderr, "kerndiff: %s\n", reason.c_str());
  std::fflush(stderr);
  _exit(EXIT_FAILURE);
}

[[noreturn]] inline void stop_unsupported(const std::string& what) {
  stop(what + " is not supported by kerndiff's CUDA runtime");
}

}  // namespace kerndiff::runtime
