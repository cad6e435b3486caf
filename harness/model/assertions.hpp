#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// One `assert` of the source, and the threads that failed it.
struct FailedAssertion {
  /// Without its folder.
  std::string file;
  std::uint64_t line = 0;
  std::string expression;
  /// The driver's line for the first thread, short and safe to show.
  std::string message;
  /// That thread's block and its place in the block, each as z, y, x.
  std::array<std::uint32_t, 6> first_thread{};
  std::uint64_t threads = 0;
};

/// The assertions that failed in one launch.
struct Assertions {
  /// By their first thread.
  std::vector<FailedAssertion> failed;
  /// Of all of them. It is more than their sum if lines were lost.
  std::uint64_t threads = 0;
  /// Whether that counts every thread that can fail one.
  bool is_complete = false;

  /// Takes a line as the driver prints it for a thread, and ignores any other. It may stand for
  /// later threads at the same assertion too.
  void read(std::string_view line, std::uint64_t count = 1);
};

}  // namespace kerndiff
