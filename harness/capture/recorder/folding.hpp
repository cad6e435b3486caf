#pragma once

// Which of a kernel's many launches are worth keeping.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/capture/format/recording.hpp"

namespace kerndiff::capture {

struct LaunchSize {
  std::array<std::uint32_t, 3> block;
  std::uint64_t blocks = 0;
  /// Of the allocations that its parameters point into.
  std::uint64_t bytes = 0;
};

/// The choice within one process: the first two launches, and then those with a new block shape or
/// four times or a quarter of the size, up to four in all.
class Folding {
 public:
  bool is_full() const;
  bool wants(const LaunchSize& size) const;
  /// Before the launch is recorded, so that other threads choose others.
  void add(const LaunchSize& size);
  /// It could not be recorded, so a smaller one may take its place.
  void note_failure() { ++failures_; }
  /// The driver refused it, so it was no launch.
  void remove(const LaunchSize& size);

 private:
  std::vector<LaunchSize> tried_;
  std::size_t failures_ = 0;
};

/// The choice among all processes: at most four launches of a kernel with like shapes, and twelve
/// in all. Each kernel has a file in the recording that lists those which have a place.
class LaunchPlace {
 public:
  LaunchPlace(const Recording& recording, const RecordedLaunch& launch);

  /// Cheap, for asking before any memory is read.
  bool is_free() const;
  /// False if there is no room, or if an equal launch has it.
  bool take(const std::string& name) const;
  void give_back(const std::string& name) const;

 private:
  bool has_room(std::string_view list) const;

  Path file_;
  std::string shape_;
};

/// The same for launches that differ only in where their parameters' memory lies.
std::string name_of_launch(const RecordedLaunch& launch);

}  // namespace kerndiff::capture
