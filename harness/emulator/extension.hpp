#pragma once

// What the emulator tells a client beyond the CUDA driver API. A driver that exports
// `kerndiff_emulator_report` is the emulator. This header has no code behind it, so the device
// layer may include it without linking the emulator.

extern "C" {

/// The story of the latest module load or kernel launch in this process.
struct KerndiffEmulatorReport {
  /// One line on why it failed, or "". Valid until the next driver call. With
  /// CUDA_ERROR_NOT_SUPPORTED it names the instruction or feature that the emulator lacks.
  const char* message;
  /// One line naming an executed operation whose result PTX leaves open, such as an integer
  /// division by zero, or "". Valid until the next driver call.
  const char* unspecified;
  /// How many threads met the fault.
  unsigned long long faulting_threads;
  /// Whether an approximate instruction ran, so that a GPU may give other bits.
  bool approximated;
};

void kerndiff_emulator_report(KerndiffEmulatorReport* report);
}
