#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kerndiff {

/// How much of a case's code the emulator ran.
struct Coverage {
  /// The PTX instructions in the kernels that were launched, and in all that those may call.
  std::uint64_t instructions = 0;
  /// Those that some thread executed, with its guard true if it is no branch.
  std::uint64_t executed = 0;
  /// By file, the lines that have instructions and none that ran. For code without line tables,
  /// they are lines of the PTX, and the file's name is empty.
  std::map<std::string, std::vector<std::uint32_t>> lines_never_run;

  /// Rounded down, so that only whole coverage is 100.
  unsigned percent() const {
    return instructions == 0 ? 100 : static_cast<unsigned>(100 * executed / instructions);
  }

  /// The slow paths of division and of math functions alone seldom make it so.
  bool is_low() const { return percent() < 50; }
};

}  // namespace kerndiff
