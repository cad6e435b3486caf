#pragma once

// Generates programs, tries them on all cores, and keeps a record that can be resumed.
//
// A failing program is a duplicate if it fails wherever an earlier finding does, and passes once
// one of that finding's constructs is taken out. After shrinking it is one too if it fails in the
// same settings, and the constructs of one are among the other's, or if the two share a construct
// and resemble the same known bug.

#include "harness/fuzz/follow_up.hpp"
#include "harness/results/shard.hpp"

namespace kerndiff {

struct FuzzOptions {
  Family family = Family::cuda;
  /// The constructs that are taken out of every program.
  Names without;
  std::uint64_t seed = 0;
  /// The programs are those below this number, of which the shard takes its batches.
  std::uint64_t count = 0;
  /// No batch starts once the campaign has run for so long, in all its sittings.
  double seconds = 0;
  Shard shard;
  bool resumes = false;
  unsigned threads = 1;
  /// Hears of the record after each batch, and of how many of its groups are old. Only one thread
  /// calls it at a time.
  std::function<void(const FuzzRecord&, std::size_t)> advanced = [](const FuzzRecord&,
                                                                    std::size_t) {};
};

Program program_of(const FuzzOptions& options, std::uint64_t number);

/// Those of `wanted` in which a program can run. The others are added to `skipped`, with why.
/// Throws if a plain program goes wrong in one.
std::vector<Setting> runnable_settings(Executor& executor, Family family,
                                       const std::vector<Setting>& wanted,
                                       std::vector<std::string>& skipped);

/// Whatever the number of threads, and however often it is resumed, it finds the same. Throws if
/// the folder holds anything but a campaign to resume.
FuzzRecord run_fuzz_campaign(Executor& executor, const FuzzOptions& options,
                             const FuzzEnvironment& environment);

}  // namespace kerndiff
