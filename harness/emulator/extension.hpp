#pragma once

// What the emulator tells a client beyond the CUDA driver API. A driver that exports
// `kerndiff_emulator_report` is the emulator. This header has no code behind it, so the device
// layer may include it without linking the emulator.

/// Environment variables, read at each module load. An empty one counts as unset.
namespace kerndiff::emulator::variable {

/// `low` or `high` moves every approximate result to that end of its documented limit.
inline constexpr const char* bias = "KERNDIFF_EMULATOR_UNIT";
/// `1` fuses each multiply and add that an assembler may fuse.
inline constexpr const char* fuse = "KERNDIFF_EMULATOR_FUSE";
/// `ignored` reads `mul.rn`, `add.rn` and `sub.rn` as if they named no rounding mode, so that code
/// that was compiled without contraction may be fused too.
inline constexpr const char* rn = "KERNDIFF_EMULATOR_RN";
/// `1` looks for hazards, which slows memory accesses down.
inline constexpr const char* hazards = "KERNDIFF_EMULATOR_HAZARDS";
/// `1` keeps track of the instructions that run, for `kerndiff_emulator_coverage`.
inline constexpr const char* coverage = "KERNDIFF_EMULATOR_COVERAGE";
/// `upward` or `downward` runs one thread at a time: the lowest or the highest that can go on.
/// `downward` also starts with the last block, unless blocks may wait for each other.
inline constexpr const char* order = "KERNDIFF_EMULATOR_ORDER";
/// `backward` reverses the order of blocks, even of those that wait for each other.
inline constexpr const char* blocks = "KERNDIFF_EMULATOR_BLOCKS";
/// `1`, `2` or `3` gives other values to every result that is reported as `unspecified`.
inline constexpr const char* open = "KERNDIFF_EMULATOR_OPEN";
/// `zero` starts each block's shared memory as zeros, so that it counts as written.
inline constexpr const char* shared = "KERNDIFF_EMULATOR_SHARED";
/// A CUDA release such as `12.4`, whose driver the emulator then stands for.
inline constexpr const char* driver = "KERNDIFF_EMULATOR_DRIVER";
/// The device's architecture, from `sm_75` to `sm_121`, read whenever it matters. Without it the
/// device is an sm_80 with as much shared memory as any other has, so that all kernels can run.
inline constexpr const char* arch = "KERNDIFF_EMULATOR_ARCH";
/// `portable`, `avx2` or `avx512`: the widest instructions to use.
inline constexpr const char* simd = "KERNDIFF_EMULATOR_SIMD";
/// How many host threads run a launch, even where they do not pay. The default is up to one for
/// each core that the process may use. Results are the same with any number. Read at each launch.
inline constexpr const char* threads = "KERNDIFF_EMULATOR_THREADS";

}  // namespace kerndiff::emulator::variable

extern "C" {

/// The story of the latest module load or kernel launch in the calling thread, or of the error
/// that a call has returned to it since.
struct KerndiffEmulatorReport {
  /// One line on why it failed, or "". Valid until the next driver call. With
  /// CUDA_ERROR_NOT_SUPPORTED it names the instruction or feature that the emulator lacks.
  const char* message;
  /// One line naming an executed operation whose result PTX leaves open, such as an integer
  /// division by zero, or "". Valid until the next driver call.
  const char* unspecified;
  /// How many threads met the fault. After a launch timeout, how many are in a loop that has no way
  /// out, which is none in a deadlock.
  unsigned long long faulting_threads;
  /// Whether an approximate instruction ran, so that a GPU may give other bits.
  bool approximated;
  /// Whether a multiply and an add ran that a GPU's assembler may fuse.
  bool fusable;
  /// With `variable::hazards`: one line on the first race, read of unwritten shared memory or
  /// divergent barrier, or "". Valid until the next driver call.
  const char* hazard;
  /// How many times the threads of some block passed a barrier.
  unsigned long long barriers;
  /// Whether the fault is that recursion needs more than the limit on the stack.
  bool overflowed_stack;
  /// How many PTX instructions the threads executed in all, those with a false guard too.
  unsigned long long instructions;
};

void kerndiff_emulator_report(KerndiffEmulatorReport* report);

struct KerndiffEmulatorInstruction {
  /// Its place by the line tables. Without them, the file is "" and the line is that of the PTX.
  const char* file;
  unsigned line;
  bool has_run;
};

/// Tells `visit`, which must not call the driver, of each instruction in the kernels of a CUmodule
/// that have been launched since its load, and in all that they may call.
void kerndiff_emulator_coverage(void* module, void* client,
                                void (*visit)(void* client, const KerndiffEmulatorInstruction*));
}
