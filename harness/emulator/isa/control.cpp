// Branches, calls, and the ways that a thread ends.

#include <fmt/core.h>
#include <map>
#include <optional>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/error.hpp"
#include "harness/emulator/isa/device_runtime.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

using Form = ptx::Operand::Form;

void fault_all(Batch& batch, const LaneSet& lanes, CUresult code, const std::string& cause) {
  ActiveLanes::of(lanes).for_each(
      [&](Lane lane) { batch.fault_at(lane, code, [&] { return cause; }); });
}

/// The active lanes, grouped by what they hold in `which`.
std::map<std::uint64_t, LaneSet> group_by(Batch& batch, Register which) {
  std::map<std::uint64_t, LaneSet> groups;
  const RegisterView values = batch.registers.view(which);
  batch.active().for_each([&](Lane lane) { groups[values[lane]].insert(lane); });
  return groups;
}

void branch(Decoder& decoder) {
  decoder.emit([target = decoder.label(decoder.operand(0))](Batch& batch) {
    batch.scheduler.branch_all(batch.program().labels[target]);
  });
}

void branch_by_index(Decoder& decoder) {
  const auto* table = decoder.scope().find_branch_table(decoder.operand(1).name);
  if (table == nullptr) {
    decoder.reject("the second operand must name a .branchtargets list");
  }
  std::vector<Label> targets;
  for (const ptx::Operand& target : *table) {
    targets.push_back(decoder.label(target));
  }
  decoder.emit([choice = decoder.input(0), targets](Batch& batch) {
    for (const auto& [index, lanes] : group_by(batch, choice)) {
      if (index < targets.size()) {
        batch.scheduler.branch(lanes, batch.program().labels[targets[index]]);
      } else {
        fault_all(batch, lanes, CUDA_ERROR_INVALID_PC,
                  fmt::format("a branch to entry {} of a table of {}", index, targets.size()));
      }
    }
  });
}

/// A result or an argument: where it is in the caller's frame, and where in the callee's.
struct Passed {
  Slot caller;
  std::uint64_t callee_offset;
  /// In place of `caller`, for one that is a register or a constant.
  std::optional<Register> in_register;

  void send(Batch& batch, const ActiveLanes& lanes) const {
    const std::uint64_t to = batch.calls.callee_offset() + callee_offset;
    if (!in_register) {
      return batch.local_memory.copy(lanes, to, caller_start(batch), caller.size);
    }
    batch.local_memory.store(lanes, to, batch.registers.read(*in_register), in_register->words);
  }

  void receive(Batch& batch) const {
    const std::uint64_t from = batch.calls.callee_offset() + callee_offset;
    if (!in_register) {
      return batch.local_memory.copy(batch.active(), caller_start(batch), from, caller.size);
    }
    batch.local_memory.load(batch.active(), batch.registers.row(*in_register), from,
                            in_register->words);
  }

  /// Up to 64 bits of the caller's side.
  RegisterView view(Batch& batch, std::uint64_t offset = 0) const {
    if (in_register) {
      return batch.registers.view(*in_register);
    }
    const std::uint64_t start = caller_start(batch) + offset;
    return {batch.local_memory.row(start), batch.local_memory.row(start + sizeof(Word))};
  }

  std::uint64_t caller_start(const Batch& batch) const {
    return batch.scheduler.frame().local_offset + caller.offset;
  }
};

struct CallSite {
  std::vector<Passed> results;
  std::vector<Passed> arguments;
  std::uint64_t signature_end = 0;

  void enter(Batch& batch, const LaneSet& lanes, const Function& callee) const {
    if (!callee.is_defined || callee.is_kernel) {
      throw Unsupported("the external function " + callee.name);
    }
    if (!callee.missing_feature.empty()) {
      throw Unsupported(callee.missing_feature);
    }
    if (callee.signature_end != signature_end) {
      return fault_all(batch, lanes, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                       "a call that does not fit the signature of " + callee.name);
    }
    const ActiveLanes callers =
        lanes == batch.active().set ? batch.active() : ActiveLanes::of(lanes);
    if (batch.calls.call(callers.set, callee)) {
      for (const Passed& argument : arguments) {
        argument.send(batch, callers);
      }
      for (const Passed& result : results) {
        const std::uint64_t start = batch.calls.callee_offset() + result.callee_offset;
        batch.local_memory.clear(callers, start, start + result.caller.size);
      }
    }
  }

  void enter_by_address(Batch& batch, Register pointer) const {
    const std::vector<Function>& functions = batch.program().functions;
    for (const auto& [address, lanes] : group_by(batch, pointer)) {
      const std::uint64_t index = (address - first_function_address) / function_spacing;
      if (address % function_spacing == 0 && index < functions.size()) {
        enter(batch, lanes, functions[index]);
      } else {
        fault_all(batch, lanes, CUDA_ERROR_INVALID_PC,
                  fmt::format("a call of {:#x}, which is not a function", address));
      }
    }
  }

  void collect_results(Batch& batch) const {
    for (const Passed& result : results) {
      result.receive(batch);
    }
  }

  /// How many values of up to 64 bits the arguments make.
  std::size_t value_count() const {
    std::size_t count = 0;
    for (const Passed& argument : arguments) {
      count += (argument.caller.size + 7) / 8;
    }
    return count;
  }

  /// The runtime's functions return nothing wider than 64 bits.
  void run_in_place(Batch& batch, const RuntimeFunction& function) const {
    batch.active().for_each([&](Lane lane) {
      std::vector<std::uint64_t> values;
      values.reserve(arguments.size());
      for (const Passed& argument : arguments) {
        for (std::uint64_t offset = 0; offset < argument.caller.size; offset += 8) {
          const std::uint64_t bytes = std::min<std::uint64_t>(argument.caller.size - offset, 8);
          values.push_back(argument.view(batch, offset)[lane] & low_bits(bytes * 8));
        }
      }
      const std::uint64_t value = function.run(batch, lane, values);
      for (const Passed& result : results) {
        result.view(batch).set(lane, value);
      }
    });
  }
};

Passed decode_passed(Decoder& decoder, const ptx::Operand& operand, bool is_result,
                     std::uint64_t callee_offset) {
  const Symbol* symbol = decoder.scope().find_symbol(operand.name);
  // Only the callee knows in which precision it wants such a constant.
  if (operand.form == Form::float64) {
    decoder.refuse();
  }
  if (symbol == nullptr) {
    const auto named = decoder.scope().find_register(operand.name);
    const unsigned of_constant = operand.form == Form::float32 ? 1 : 2;
    const unsigned words = named ? named->words : of_constant;
    const Register value =
        is_result ? decoder.output(operand, words) : decoder.input(operand, words);
    return {{0, words * sizeof(Word)}, callee_offset, value};
  }
  if (!symbol->in_frame || symbol->space != Space::parameter) {
    decoder.refuse();
  }
  if (symbol->size == 0) {
    decoder.reject(fmt::format("{} has no size", operand.name));
  }
  return {{symbol->address, symbol->size}, callee_offset};
}

std::vector<Passed> decode_list(Decoder& decoder, std::size_t& next, std::uint64_t& signature_end) {
  std::vector<Passed> list;
  if (next == decoder.operand_count() || decoder.operand(next).form != Form::list) {
    return list;
  }
  const bool are_results = next == 0;
  for (const ptx::Operand& operand : decoder.operand(next++).parts) {
    const bool is_vector = operand.form == Form::vector;
    std::uint64_t size = 0;
    for (const ptx::Operand& part : is_vector ? std::span(operand.parts) : std::span(&operand, 1)) {
      if (is_vector && decoder.scope().type_of(part.name).bytes() < sizeof(Word)) {
        decoder.refuse();
      }
      list.push_back(decode_passed(decoder, part, are_results, signature_end + size));
      size += list.back().caller.size;
    }
    signature_end += round_up(size, LocalMemory::chunk_size);
  }
  return list;
}

void call(Decoder& decoder) {
  CallSite site;
  std::size_t next = 0;
  site.results = decode_list(decoder, next, site.signature_end);
  const ptx::Operand& target = decoder.operand(next++);
  site.arguments = decode_list(decoder, next, site.signature_end);

  const Symbol* symbol = decoder.scope().find_symbol(target.name);
  if (symbol == nullptr || !symbol->function) {
    const Register pointer = decoder.input(target, 2);
    decoder.operand(next);  // The prototype, which tells nothing that the lists do not.
    decoder.emit([site, pointer](Batch& batch) { site.enter_by_address(batch, pointer); });
  } else {
    const Function& callee = decoder.scope().linker().program().functions[*symbol->function];
    const RuntimeFunction* runtime =
        callee.is_defined ? nullptr : find_runtime_function(callee.name);
    if (runtime != nullptr && runtime->arity == site.value_count()) {
      return decoder.emit([site, runtime](Batch& batch) { site.run_in_place(batch, *runtime); });
    }
    decoder.emit([site, &callee](Batch& batch) { site.enter(batch, batch.active().set, callee); });
  }
  decoder.emit([site](Batch& batch) { site.collect_results(batch); });
}

void return_to_caller(Decoder& decoder) {
  decoder.emit([](Batch& batch) { batch.calls.return_from_function(); });
}

void exit_thread(Decoder& decoder) {
  decoder.emit([](Batch& batch) { batch.exit(LaneSet(batch.active().set)); });
}

void trap(Decoder& decoder) {
  decoder.emit([cause = decoder.mnemonic()](Batch& batch) {
    fault_all(batch, batch.active().set, CUDA_ERROR_LAUNCH_FAILED, cause);
  });
}

void sleep(Decoder& decoder) {
  decoder.input(0);
  decoder.mark_synchronizing();
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"bra uni?", branch},
    {"brx idx uni?", branch_by_index},
    {"call uni?", call},
    {"ret uni?", return_to_caller},
    {"exit", exit_thread},
    {"trap|brkpt", trap},
    {"nanosleep u32", sleep},
    {"griddepcontrol wait|launch_dependents", no_effect},
    {"pmevent mask?", no_effect},
    {"setmaxnreg inc|dec sync aligned u32", no_effect},
});

}  // namespace

Forms control_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
