#pragma once

// What a device's worker is started for, and what it answers.

#include "harness/model/execution.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {

inline constexpr std::string_view system_library = "libcuda.so.1";

struct WorkerSetUp {
  /// For every context of the worker. A driver fixes the heap at the first launch that uses it.
  DeviceLimits limits;
  /// Without it the worker has no context until a load asks for a new one, as a GPU in
  /// exclusive-process mode allows only one at a time.
  bool has_primary_context = true;
  /// If so, the worker only loads the library and tells which it is. That needs no GPU.
  bool only_identifies = false;
};

/// Why a driver cannot be used.
struct DriverProblem {
  enum class Kind {
    no_library,
    no_gpu,
    broken_driver,
    /// The GPU has no room for a further context, which may be for those of kerndiff's own.
    gpu_in_use,
    unusable_gpu,
  };

  Kind kind = Kind::broken_driver;
  std::string detail;
  /// What the user can do about it, or empty.
  std::string remedy;

  Error as_error() const { return Error("{}", detail).with_remedy(remedy); }
};

class CannotStart : public Error {
 public:
  explicit CannotStart(DriverProblem found) : Error(found.as_error()), problem(std::move(found)) {}

  DriverProblem problem;
};

struct Greeting {
  DeviceDescription device;
  /// If it is set, the worker has ended.
  std::optional<DriverProblem> problem;
};

}  // namespace kerndiff
