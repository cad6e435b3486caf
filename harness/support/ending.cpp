#include "harness/support/ending.hpp"

#include <fmt/core.h>

#include <cstring>

namespace kerndiff {

std::string describe(const Ending& ending) {
  switch (ending.kind) {
    case Ending::Kind::exited:
      return fmt::format("exited with status {}", ending.code);
    case Ending::Kind::signalled:
      return "died of " + code_of(ending);
    case Ending::Kind::timed_out:
      return fmt::format("ran past the limit of {} s", ending.limits.seconds);
    case Ending::Kind::out_of_memory:
      return fmt::format("grew past the limit of {} MiB", ending.limits.memory_bytes >> 20);
  }
  return {};
}

std::string code_of(const Ending& ending) {
  switch (ending.kind) {
    case Ending::Kind::exited:
      return fmt::format("exit {}", ending.code);
    case Ending::Kind::signalled: {
      const char* name = sigabbrev_np(ending.code);
      return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", ending.code);
    }
    case Ending::Kind::timed_out:
      return "timeout";
    case Ending::Kind::out_of_memory:
      return "memory";
  }
  return {};
}

}  // namespace kerndiff
