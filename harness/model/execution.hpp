#pragma once

// The plain values that go into and come out of a device.

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/model/assertions.hpp"
#include "harness/model/coverage.hpp"
#include "harness/model/failure.hpp"
#include "harness/model/printout.hpp"
#include "harness/model/script.hpp"

namespace kerndiff {

struct DeviceDescription {
  std::string name;
  /// 90 for compute capability 9.0.
  int arch = 0;
  /// The newest CUDA that the driver supports: 13000 for 13.0.
  int cuda_version = 0;
  bool is_emulator = false;
  /// The library that the loader really picked.
  std::string loaded_file;
  /// How many devices the driver has in all.
  int device_count = 1;
  /// Whether its compute mode allows only one process at a time.
  bool is_exclusive = false;
  /// The driver's own, such as "590.48.01". Empty for the emulator, and if it is not known.
  std::string driver_version;
  /// The library of its JIT compiler that the loader really picked, or empty.
  std::string jit_file;
  /// Whether that exports the nvPTXCompiler calls.
  bool has_jit_calls = false;
  /// Whether it is the emulator, as the card of its `arch` whatever the code is for.
  bool is_chosen_card = false;

  /// "13.0".
  std::string cuda_release() const {
    return std::to_string(cuda_version / 1000) + "." + std::to_string(cuda_version % 1000 / 10);
  }
};

/// How the emulator treats what PTX leaves open. Other drivers ignore it.
struct Emulation {
  /// Where approximate results lie within their documented limits.
  enum class Bias { nearest, low, high };
  /// Threads run in step, or each as far as it can, from the lowest or from the highest.
  enum class Order { together, upward, downward };

  Bias bias = Bias::nearest;
  /// Whether to fuse each multiply and add that an assembler may.
  bool fused = false;
  bool finds_hazards = false;
  Order order = Order::together;
  /// 1 to 3 give other legal values to every result that is reported as unspecified.
  int open = 0;
  /// Whether `mul.rn`, `add.rn` and `sub.rn` count as fusable, as they would without `.rn`.
  bool ignores_rn = false;
  bool reverses_blocks = false;
  /// The card that it stands for, such as 90. With zero, it is that of the code's target.
  int card = 0;
  bool measures_coverage = false;
  /// Whether shared memory starts as it does in the host build, and counts as written.
  bool zeroes_shared = false;
};

/// The room that a GPU is asked to keep for printf, and the calls that surely fit there.
inline constexpr std::size_t print_buffer_size = 32 * mebibyte;
inline constexpr std::uint64_t print_calls_that_fit = 32768;

/// What a device did with a case's code: the buffers afterwards, or the failure that stopped it.
///
/// A refused load, a failed assert, a bad access and a hang are all values in `failure`; only the
/// machine's own trouble throws. It holds no opinion: the judge compares it with an Expectation.
/// The emulator also notes what a GPU could do differently, such as an approximate instruction or
/// a race, so that the judge knows when a mismatch proves nothing.
struct Execution {
  std::optional<Failure> failure;
  /// Each buffer's contents afterwards. Empty after a failure.
  std::vector<Buffer> buffers;
  /// Whether the emulator ran an approximate instruction, for which a GPU may give other bits.
  bool approximated = false;
  /// An operation that the emulator met whose result PTX leaves open, or empty.
  std::string unspecified;
  /// Whether the emulator ran a multiply and an add that a GPU's assembler may fuse.
  bool fusable = false;
  /// The first race, divergent barrier or read of unwritten shared memory that it found, or empty.
  std::string hazard;
  /// How many times it saw the threads of some block pass a barrier.
  std::uint64_t barriers = 0;
  /// Whether it knows the failure to be recursion that needs more stack.
  bool overflowed_stack = false;
  Printout printout;
  /// A GPU keeps what is printed in a buffer of fixed size, and drops the oldest.
  bool may_drop_prints = false;
  Assertions assertions;
  /// How many PTX instructions the emulator's threads executed.
  std::uint64_t instructions = 0;
  /// What a GPU took for the launches, or zero.
  double kernel_microseconds = 0;
  /// If the emulator was asked for it, and no step failed.
  std::optional<Coverage> coverage;
  /// With it, the positions among those instructions of the ones that did not run, in rising order.
  std::vector<std::uint32_t> missed_instructions;
};

/// A Script that follows it runs on this code.
struct ModuleLoad {
  std::string image;
  Emulation emulation;
  /// Makes a new context first, in place of the last one that was made so.
  bool in_new_context = false;
};

/// A stretch of shared memory that a kernel gets a copy of, or whose copy it fills.
struct ChunkBuffer {
  std::size_t offset = 0;
  std::size_t size = 0;
  bool is_output = false;
};

/// One of many launches of the same code, which the worker keeps loaded. Outputs start poisoned.
struct ChunkLaunch {
  /// The same for the same code and emulation.
  std::string identity;
  /// The same for all the code that is launched in turn. Another family's is unloaded.
  std::string family;
  std::string kernel;
  Launch shape;
  /// The name of a SharedMemory that outlives the worker's use.
  std::string memory;
  std::vector<ChunkBuffer> buffers;
  /// The Device sets these, in a request that only loads.
  std::optional<ModuleLoad> code;
  bool forgets_other_code = false;
};

using DeviceRequest = std::variant<ModuleLoad, Script, ChunkLaunch>;

}  // namespace kerndiff
