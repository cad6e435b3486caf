#pragma once

// A module after decoding: all that a launch needs, and no text.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/emulator/machine/address_map.hpp"
#include "harness/emulator/machine/registers.hpp"
#include "harness/emulator/settings.hpp"

namespace kerndiff::emulator {

class Batch;

/// Does one thing for all active lanes. An instruction decodes to one step or a few.
using Step = std::function<void(Batch&)>;

/// An index into Program::labels. Steps name their targets this way because a target may not have
/// been decoded yet.
using Label = std::size_t;

/// `[base + offset]`, in `space`.
struct MemoryOperand {
  Space space = Space::generic;
  Register base;
  std::uint64_t offset = 0;

  /// A 32-bit base wraps around at 32 bits.
  Address at(std::uint64_t base_value) const {
    return base.words == 1 ? static_cast<Word>(base_value + offset) : base_value + offset;
  }
};

struct Dimensions {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint64_t volume() const { return std::uint64_t{x} * y * z; }

  /// The coordinates of the element with this linear index.
  Dimensions coordinates(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }

  std::uint64_t index_of(const Dimensions& at) const {
    return (std::uint64_t{at.z} * y + at.y) * x + at.x;
  }

  bool operator==(const Dimensions&) const = default;
};

struct LaunchShape {
  Dimensions grid;
  Dimensions block;
  std::uint32_t dynamic_shared_bytes = 0;
  /// Where cooperative groups keep the grid's barrier. It is null unless the launch is cooperative.
  Address grid_workspace = 0;
  /// Counts the launches from the host and from the device.
  std::uint64_t grid_number = 0;
  /// In blocks. It divides the grid.
  Dimensions cluster;
  /// Whether the launch or the kernel names it.
  bool is_cluster_explicit = false;
};

/// A row of the fixed bank that is filled before the threads start.
struct Preset {
  /// The index of a thread in its block, or of a block in its grid. Without clusters, a value by
  /// block is affine along a row of the grid.
  enum class Varies { never, by_thread, by_block };

  Register row;
  Varies varies = Varies::never;
  std::function<Word(const LaunchShape&, std::uint64_t index)> value;
  /// In place of `value`: where the word is among the kernel's parameters.
  std::optional<std::uint64_t> parameter_offset;
};

struct Slot {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A parameter or a result that a function has in a register, and where a call has it in the frame.
struct RegisterSlot {
  Register rows;
  std::uint64_t offset = 0;
};

/// An instruction has run if this step has.
struct InstructionMark {
  std::size_t step = 0;
  std::uint64_t ptx_line = 0;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_defined = false;
  std::size_t entry = 0;
  /// What it needs that the emulator lacks, or "".
  std::string missing_feature;

  /// Only while coverage is measured.
  std::vector<InstructionMark> instructions;

  std::uint32_t rows = frame_pointer.words;
  /// Beyond the reserved ones.
  std::uint32_t transient_rows = 0;
  /// Those that a thread might read before it writes them.
  std::vector<Register> doubtful_registers;

  /// A frame's local memory holds results and parameters, then variables, then the arguments of
  /// its own calls. These are where the three parts end.
  std::uint64_t signature_end = 0;
  std::uint64_t variables_end = 0;
  std::uint64_t frame_end = 0;

  /// Only a function that uses `alloca` has one: see CallStack::dynamic_stack.
  std::optional<Register> stack_pointer;

  std::vector<RegisterSlot> register_parameters;
  std::vector<RegisterSlot> register_results;
  std::vector<Slot> kernel_parameters;
  std::optional<std::uint64_t> max_threads;
  std::optional<Dimensions> required_block;
  std::optional<Dimensions> required_cluster;
  std::optional<std::uint64_t> max_cluster_blocks;
  bool needs_explicit_cluster = false;

  /// Whether it has an atomic or a strong access that may be of global memory.
  bool shows_order_of_blocks = false;

  /// What it names, as indices into the program's lists.
  std::set<std::size_t> functions_used;
  std::set<std::size_t> shared_variables_used;
};

struct SourceLine {
  std::string file;
  std::uint64_t line = 0;
};

struct Program {
  Settings settings;
  std::vector<Step> steps;
  /// For each step, how many instructions start with it.
  std::vector<std::uint16_t> instructions_started;
  std::vector<std::size_t> labels;
  /// From a step to the source of it and of those that follow. Line 0 means that it is unknown.
  std::map<std::size_t, SourceLine> source_lines;

  std::vector<Function> functions;
  /// Those whose address is in a variable, so that any kernel might call them.
  std::set<std::size_t> escaped_functions;
  /// Without data, which each block has its own copy of.
  std::vector<Region> shared_variables;

  std::uint32_t fixed_rows = reserved_rows;
  std::uint32_t transient_rows = reserved_transient_rows;
  /// One for each fixed row after the reserved ones.
  std::vector<Preset> presets;
  std::uint64_t frame_alignment = 1;

  bool is_debug_build = false;
  bool has_loops = false;
  /// Whether a strong load, or an atomic whose result is used, may be of global memory.
  bool polls_global_memory = false;

  bool may_wait_for_other_blocks() const { return has_loops && polls_global_memory; }
};

}  // namespace kerndiff::emulator
