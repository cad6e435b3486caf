#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "harness/execute/cache.hpp"

namespace kerndiff {

struct ExecutorOptions {
  /// How many threads use it at once. Each may have a device worker and some room in the caches.
  unsigned threads = 1;
  /// Releases that may serve as a reference, besides the installed ones.
  std::vector<Toolkit> toolkits;
  /// Whether code and references stay until they are forgotten. Otherwise only the last few do.
  bool keeps_everything = false;
  /// Whether a CaseRun has the buffers of its launch.
  bool saves_buffers = false;
  /// Where host builds are kept. If empty, in the user's cache.
  Path host_cache;
  DiskCache disk;
  /// If set, it may change each build of the toolkit under test, as a faulty compiler would.
  std::function<void(Build, Compilation&)> alter_code;
  /// If set, a run launches nothing where this holds for the result with its digests.
  std::function<bool(const Result&)> is_code_unchanged;
};

}  // namespace kerndiff
