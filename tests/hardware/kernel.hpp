#pragma once

// Pastes probes into kernels, and runs those on a driver.

#include <span>
#include <string>
#include <vector>

#include "harness/device/driver.hpp"
#include "tests/hardware/probe.hpp"

namespace kerndiff::hardware {

inline constexpr double seconds_for_probes = 300;

/// What a driver made of one probe.
struct Observation {
  /// Why there are no outputs, or empty.
  std::string failure;
  std::vector<Operand> outputs;
};

/// Whether a device and its driver can load PTX for this target. The emulator takes all.
bool takes(const DeviceDescription& device, const ProbeTarget& target);

/// Runs of probes that can share a kernel. Starting a driver's compiler costs more than a probe.
std::vector<std::span<const Probe>> batches_of(std::span<const Probe> probes);

/// The PTX module of one batch.
std::string assemble(const std::string& frame, std::span<const Probe> batch);

/// One for each probe. A batch that fails is halved until the probes at fault stand alone, so the
/// others keep their results. Whatever is left after `seconds` is reported as not tried, and so
/// is a probe whose target the device does not take.
std::vector<Observation> observe(const Driver& driver, const std::string& frame,
                                 std::span<const Probe> probes,
                                 double seconds = seconds_for_probes);

}  // namespace kerndiff::hardware
