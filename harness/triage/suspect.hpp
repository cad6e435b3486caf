#pragma once

#include "harness/execute/executor.hpp"

namespace kerndiff {

struct Matrix;

/// A case, the setting in which it goes wrong, and what it gives there. It is never a sweep.
struct Suspect {
  Case test_case;
  Setting setting;
  Verdict verdict;

  /// The case as the compilers see it, with the setting's options.
  Case whole_case() const { return with_options(test_case, setting.option_set); }
};

/// Tries the cases, targets and drivers of a matrix with one toolkit, and returns the first that
/// fails; else the first that needs a look; else the first that was not skipped. A math function
/// becomes a case of its worst input. Throws if the cases come from several manifests.
Suspect find_suspect(Executor& executor, const Matrix& matrix);

}  // namespace kerndiff
