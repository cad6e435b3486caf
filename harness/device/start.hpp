#pragma once

// What a device's worker is started for, and what it answers.

#include "harness/model/execution.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {

struct WorkerSetUp {
  /// For every context of the worker. A driver fixes the heap at the first launch that uses it.
  DeviceLimits limits;
  /// Without it the worker has no context until a load asks for a new one, as a GPU in
  /// exclusive-process mode allows only one at a time.
  bool has_primary_context = true;
};

class CannotStart : public Error {
 public:
  enum class Cause {
    no_library,
    no_gpu,
    broken_driver,
    /// The GPU has no room for a further context, which may be for those of kerndiff's own.
    gpu_in_use,
    unusable_gpu,
  };

  CannotStart(Cause its_cause, const std::string& message)
      : Error("{}", message), cause(its_cause) {}

  Cause cause;
};

struct Greeting {
  DeviceDescription device;
  /// If it is set, the worker has ended and `explanation` says why.
  std::optional<CannotStart::Cause> obstacle;
  std::string explanation;
};

}  // namespace kerndiff
