#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

namespace kerndiff {

/// What a child may use for one job. Zero means no limit.
struct Limits {
  double seconds = 0;
  /// Resident memory of the child and its descendants, sampled a few times a second.
  std::size_t memory_bytes = 0;
};

/// How a process ended.
struct Ending {
  enum class Kind { exited, signalled, timed_out, out_of_memory };

  Kind kind = Kind::exited;
  /// The exit status or the signal's number.
  int code = 0;
  Limits limits;

  bool succeeded() const { return kind == Kind::exited && code == 0; }
};

/// Completes "the compiler ...": "died of SIGSEGV", "exited with status 1".
std::string describe(const Ending& ending);

/// A short name that stays the same from run to run: "SIGSEGV", "exit 1", "timeout", "memory".
std::string code_of(const Ending& ending);

/// What a job took.
struct Usage {
  double cpu_seconds = 0;
  /// Of resident memory.
  std::size_t peak_bytes = 0;

  /// Adds a job that ran afterwards.
  void add(const Usage& later) {
    cpu_seconds += later.cpu_seconds;
    peak_bytes = std::max(peak_bytes, later.peak_bytes);
  }
};

/// What came of one job in a child process.
struct Outcome {
  /// The child's answer. If there is none, the child is gone and `ending` says how.
  std::optional<std::string> reply;
  Ending ending;
  /// The first mebibyte of what it printed during the job.
  std::string out;
  std::string err;
  /// Of a child that has ended, with the programs that it started. The peak is the largest sample
  /// that was taken for the memory limit.
  Usage usage;
};

}  // namespace kerndiff
