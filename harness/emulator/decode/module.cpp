#include "harness/emulator/decode/module.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/decode/decoder.hpp"
#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/decode/fusion.hpp"
#include "harness/emulator/decode/vector_registers.hpp"
#include "harness/emulator/error.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/batch.hpp"
#include "harness/emulator/machine/pacing.hpp"
#include "harness/ptx/error.hpp"
#include "harness/ptx/parser.hpp"

namespace kerndiff::emulator {
namespace {

/// Reports text that gives no syntax tree as a driver would.
ptx::Module parse(std::string_view text, int newest_version) {
  using enum ptx::ParseError::Cause;
  try {
    return ptx::parse_module(text, newest_version);
  } catch (const ptx::ParseError& error) {
    if (error.cause() == unsupported) {
      throw Unsupported(error.what());
    }
    throw Error(error.cause() == not_ptx         ? CUDA_ERROR_INVALID_IMAGE
                : error.cause() == newer_version ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION
                                                 : CUDA_ERROR_INVALID_PTX,
                error.what());
  }
}

/// The first step of every function.
void prepare_frame(Batch& batch) {
  const Frame& frame = batch.scheduler.frame();
  const Function& function = *frame.function;
  if (!function.missing_feature.empty()) {
    throw Unsupported(function.missing_feature);
  }
  if (function.frame_end > 0) {
    batch.registers.fill(frame_pointer, first_local_address + frame.local_offset, batch.active());
  }
  for (const Register doubtful : function.doubtful_registers) {
    batch.registers.fill(doubtful, unwritten_word * 0x1'0000'0001U, batch.active());
  }
  for (const auto& [rows, offset] : function.register_parameters) {
    batch.local_memory.load(batch.active(), batch.registers.row(rows), frame.local_offset + offset,
                            rows.words);
  }
  if (function.stack_pointer) {
    const Region stack = batch.calls.dynamic_stack(frame);
    batch.registers.fill(*function.stack_pointer, stack.address + stack.size, batch.active());
  }
  batch.local_memory.clear(batch.active(), frame.local_offset + function.signature_end,
                           frame.local_offset + function.frame_end);
}

/// Sends to `target` the lanes whose guard is true, or those whose guard is false.
void decode_guard(Decoder& decoder, ptx::Operand guard, Label target, bool jumps_if_true) {
  const bool jumps_if_set = std::exchange(guard.negated, false) != jumps_if_true;
  decoder.emit([predicate = decoder.input(guard), jumps_if_set, target](Batch& batch) {
    const std::size_t step = batch.program().labels[target];
    if (const std::optional<Word> truth = batch.registers.uniform(predicate)) {
      if ((*truth != 0) == jumps_if_set) {
        batch.scheduler.branch_all(step);
      }
      return;
    }
    batch.scheduler.branch(batch.registers.lanes_by_truth(predicate, jumps_if_set, batch.active()),
                           step);
  });
}

void decode_instruction(FunctionScope& scope, const ptx::Instruction& instruction, Label next) {
  Decoder decoder(scope, instruction);
  const Decode decode = find_decode(instruction);
  if (instruction.guard) {
    // A guarded branch is the usual way to branch, so it gets one step and not two.
    if (decode != nullptr && instruction.opcode == "bra" && decoder.operand_count() == 1) {
      return decode_guard(decoder, *instruction.guard, decoder.label(decoder.operand(0)), true);
    }
    decode_guard(decoder, *instruction.guard, next, false);
  }
  std::vector<Step>& steps = scope.linker().program().steps;
  const std::size_t first_step = steps.size();
  try {
    if (decode == nullptr) {
      throw Unsupported("the instruction " + decoder.mnemonic());
    }
    decode(decoder);
    if (!decoder.used_all_operands()) {
      decoder.refuse();
    }
  } catch (const Unsupported& unsupported) {
    steps.resize(first_step);
    steps.emplace_back([unsupported](Batch&) { throw Unsupported(unsupported); });
  }
}

/// A call whose argument a compiler has failed to store must not get the one of the call before.
void forget_arguments(FunctionScope& scope) {
  for (const Slot slot : scope.parameters_ending_here()) {
    scope.linker().program().steps.emplace_back([slot](Batch& batch) {
      const std::uint64_t start = batch.scheduler.frame().local_offset + slot.offset;
      batch.local_memory.clear(batch.active(), start, start + slot.size);
    });
  }
}

bool may_branch_back(const FunctionScope& scope, const ptx::Instruction& instruction,
                     std::size_t index) {
  if (instruction.opcode != "bra" || instruction.operands.empty()) {
    return instruction.opcode == "brx";
  }
  const auto target = scope.find_label(instruction.operands.front().name);
  return target && *target <= scope.label_of(index);
}

bool shows_order_of_blocks(const ptx::Instruction& instruction) {
  static const std::set<std::string_view> marks{"atom",     "red",     "sured",   "reduce",
                                                "volatile", "relaxed", "acquire", "release",
                                                "cg",       "cv",      "wt"};
  bool is_strong = marks.contains(instruction.opcode);
  std::optional<Space> first_space;
  for (const std::string_view modifier : instruction.modifiers) {
    is_strong |= marks.contains(modifier);
    first_space = first_space ? first_space : ptx::find_space(modifier);
  }
  return is_strong && first_space != Space::shared && !instruction.opcode.starts_with("bar");
}

Dimensions dimensions_from(std::vector<std::uint64_t> extents) {
  extents.resize(3, 1);
  return {static_cast<Word>(extents[0]), static_cast<Word>(extents[1]),
          static_cast<Word>(extents[2])};
}

void apply_directives(const ptx::Function& source, Function& function) {
  static const std::set<std::string_view> hints{"minnctapersm", "maxnctapersm",
                                                "maxnreg",      "noreturn",
                                                "abi_preserve", "abi_preserve_control"};
  for (const auto& [name, values] : source.directives) {
    if (name == "maxntid") {
      function.max_threads = dimensions_from(values).volume();
    } else if (name == "reqntid") {
      function.required_block = dimensions_from(values);
    } else if (name == "reqnctapercluster") {
      function.required_cluster = dimensions_from(values);
    } else if (name == "maxclusterrank") {
      function.max_cluster_blocks = dimensions_from(values).x;
    } else if (name == "explicitcluster") {
      function.needs_explicit_cluster = true;
    } else if (!hints.contains(name)) {
      function.missing_feature = fmt::format("the directive .{}", name);
    }
  }
}

/// An instruction without a step gets an idle one, since the next may be the target of a branch.
void count_instruction(Program& program, std::size_t first_step) {
  if (program.steps.size() == first_step) {
    program.steps.emplace_back([](Batch&) {});
  }
  program.instructions_started.resize(program.steps.size());
  program.instructions_started[first_step] = 1;
}

void decode_function(Linker& linker, const ptx::Module& module, ptx::Function& source) {
  Program& program = linker.program();
  NamePool component_names;
  split_vector_registers(source, component_names);
  if (program.settings.ignores_rn) {
    make_fusable(source);
  }
  const auto fusions = find_fusions(source);
  if (program.settings.fuses) {
    for (const auto& [index, fused] : fusions) {
      source.instructions[index] = fused;
    }
  }
  Function& function = program.functions[*linker.find(source.name)->function];
  FunctionScope scope(linker, source, function);
  apply_directives(source, function);
  function.entry = program.steps.size();
  program.source_lines[function.entry] = {};
  program.steps.emplace_back(prepare_frame);

  for (std::size_t index = 0; index < source.instructions.size(); ++index) {
    const ptx::Instruction& instruction = source.instructions[index];
    if (const auto file = module.source_files.find(instruction.source_file);
        file != module.source_files.end()) {
      program.source_lines[program.steps.size()] = {file->second, instruction.source_line};
    }
    scope.move_to(index);
    program.has_loops |= may_branch_back(scope, instruction, index);
    function.shows_order_of_blocks |= shows_order_of_blocks(instruction);
    const std::size_t first_step = program.steps.size();
    if (fusions.contains(index)) {
      program.steps.emplace_back([](Batch& batch) { batch.outcome.fusable = true; });
    }
    decode_instruction(scope, instruction, scope.label_of(index + 1));
    count_instruction(program, first_step);
    if (program.settings.measures_coverage) {
      // A guard's step runs whatever the guard says.
      const std::size_t after_guard = first_step + (fusions.contains(index) ? 1 : 0) + 1;
      const std::size_t step =
          std::min(instruction.guard ? after_guard : first_step, program.steps.size() - 1);
      function.instructions.push_back({step, instruction.line});
    }
    forget_arguments(scope);
  }
  scope.move_to(source.instructions.size());
  program.steps.emplace_back([](Batch& batch) { batch.calls.return_from_function(); });
  program.instructions_started.resize(program.steps.size());
}

}  // namespace

Module::Module(std::string_view ptx, DeviceMemory& memory) {
  program_.settings = Settings::from_environment();
  requested_threads();  // A bad value is refused here, like those of the other variables.
  ptx::Module module = parse(ptx, program_.settings.newest_ptx);
  program_.is_debug_build = module.is_debug_build;
  target_ = module.target;
  program_.settings.card = card_for(module.target);
  Linker linker(program_, memory, placements_);
  linker.link(module);
  for (const auto& variable : module.variables) {
    const Symbol& symbol = *linker.find(variable.name);
    if (!variable.is_extern && !symbol.is_unresolved && symbol.space != Space::shared) {
      variables_[std::string(variable.name)] = {symbol.address + window_of(symbol.space),
                                                variable.bytes()};
    }
  }
  for (ptx::Function& source : module.functions) {
    if (!source.scopes.empty()) {
      decode_function(linker, module, source);
    }
  }
  for (const ptx::Function& source : module.functions) {
    const Function& function = program_.functions[*linker.find(source.name)->function];
    if (function.is_kernel && static_shared_bytes(program_, function) > default_shared_limit) {
      throw InvalidPtx(source.line,
                       fmt::format("{} uses more than {} bytes of static shared memory",
                                   source.name, default_shared_limit));
    }
  }
}

Module::Placements::~Placements() {
  for (const Placement& placement : *this) {
    placement.space->release(placement.address, AddressSpace::Owner::module);
  }
}

std::uint64_t static_shared_bytes(const Program& program, const Function& kernel) {
  std::uint64_t bytes = 0;
  for (const Region& variable : shared_variables_of(program, kernel)) {
    bytes += variable.address == reserved_shared_address ? 0 : variable.size;
  }
  return bytes;
}

}  // namespace kerndiff::emulator
