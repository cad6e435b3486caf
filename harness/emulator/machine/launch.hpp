#pragma once

#include <cuda.h>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/emulator/machine/address_space.hpp"
#include "harness/emulator/machine/device_queue.hpp"
#include "harness/emulator/machine/program.hpp"

namespace kerndiff::emulator {

class Batch;

struct Launch {
  const Program& program;
  const Function& kernel;
  LaunchShape shape;
  std::vector<std::byte> parameters;
  DeviceQueue queue;
};

/// One for each step of a program, which is 1 if it has run.
using StepMarks = std::vector<std::uint8_t>;

void add_marks(StepMarks& all, const StepMarks& more);

/// How a launch or a load ended. The fields are those of KerndiffEmulatorReport, but for the last.
struct Outcome {
  CUresult code = CUDA_SUCCESS;
  std::string message;
  std::string unspecified;
  std::uint64_t faulting_threads = 0;
  bool approximated = false;
  bool fusable = false;
  std::string hazard;
  std::uint64_t barriers = 0;
  bool overflowed_stack = false;
  std::uint64_t instructions = 0;
  /// Empty unless coverage is measured.
  StepMarks steps_run;
};

/// The kernel itself, and anything that it may call.
std::vector<const Function*> functions_reached_from(const Program& program, const Function& kernel);

/// The static shared variables that `kernel` or anything that it may call uses.
std::vector<Region> shared_variables_of(const Program& program, const Function& kernel);

/// Runs the whole grid and the work that it queues, under the eyes of the observers that
/// `add_observers` gives each grid's batch.
Outcome run(Launch launch, DeviceMemory& memory, void (*add_observers)(Batch&));

}  // namespace kerndiff::emulator
