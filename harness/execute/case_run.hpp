#pragma once

#include "harness/execute/saved_buffers.hpp"
#include "harness/execute/setting.hpp"

namespace kerndiff {

/// What came of one case in one setting.
struct CaseRun {
  Setting setting;
  Result result;
  /// Empty if nothing was compiled.
  Compilation code;
  /// Empty unless the executor saves them.
  SavedBuffers buffers;
};

/// What came of one case before any launch.
struct CaseBuild {
  /// Its result has no verdict yet.
  CaseRun run;
  /// Nothing unless this settles the case.
  std::optional<Verdict> verdict;
};

/// For a case that was never tried there.
inline CaseRun not_run(const Case& test_case, const Setting& setting, const Verdict& verdict) {
  CaseRun run{setting, blank_result(test_case, setting)};
  run.result.verdict = verdict;
  return run;
}

}  // namespace kerndiff
