#pragma once

#include <optional>

#include "harness/execute/setting.hpp"
#include "harness/model/execution.hpp"
#include "harness/model/script.hpp"

namespace kerndiff {

/// What a case's compile and its assembly gave in one setting, and what follows from that.
struct BuiltCode {
  const Case& test_case;
  const Setting& setting;
  const Compilation& compilation;
  /// Empty unless the PTX was assembled.
  const Compilation& assembly;

  /// Sets the result's digests, and the measurements that need no launch. Of several kernels, each
  /// figure is the worst.
  void measure(Result& result) const;

  /// The first launch that a GPU would refuse for what its kernel needs.
  std::optional<Failure> refused_launch(const Symbols& symbols) const;
};

/// Nothing after a failure, which cuts a launch short.
Measurements measurements_of(const Execution& execution);

/// Whether a GPU would have met `refusal` before the emulator met `failure`.
bool comes_first(const Failure& refusal, const std::optional<Failure>& failure);

}  // namespace kerndiff
