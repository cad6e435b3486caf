#include "harness/emulator/decode/decoder.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/decode/special_registers.hpp"
#include "harness/emulator/error.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/machine/batch.hpp"
#include "harness/emulator/machine/computation.hpp"

namespace kerndiff::emulator {
namespace {

using Form = ptx::Operand::Form;

Word sign_word(std::int32_t value) {
  return value >> 31;
}

using Reading = std::function<U64(Batch&)>;

/// For a special register that is no preset. Null for any other name.
Reading find_reading(std::string_view name, bool clock_only_paces) {
  if (std::ranges::count(special::clocks, name) != 0) {
    return [clock_only_paces, shift = name.ends_with("_hi") ? 32 : 0](Batch& batch) {
      if (!clock_only_paces) {
        batch.note_unspecified("a read of the clock");
      }
      return batch.read_clock() >> shift;
    };
  }
  if (name == "%gridid") {
    // A GPU also counts the grids that its driver launches for itself.
    return [](Batch& batch) {
      batch.note_unspecified("a read of the grid's number");
      return batch.read_grid_number();
    };
  }
  return name == "%total_smem_size" ? Reading(&Batch::allocated_shared_bytes) : nullptr;
}

}  // namespace

bool Decoder::has(std::string_view modifier) const {
  return std::ranges::count(instruction_.modifiers, modifier) != 0;
}

Type Decoder::type(std::size_t index) const {
  for (const std::string_view modifier : modifiers()) {
    if (const auto found = ptx::find_type(modifier); found && index-- == 0) {
      return *found;
    }
  }
  refuse();
}

Space Decoder::space() const {
  for (const std::string_view modifier : modifiers()) {
    if (const auto found = ptx::find_space(modifier)) {
      return *found;
    }
  }
  return Space::generic;
}

Rounding Decoder::rounding() const {
  if (has("rz") || has("rzi")) {
    return Rounding::toward_zero;
  }
  if (has("rm") || has("rmi")) {
    return Rounding::down;
  }
  if (has("rp") || has("rpi")) {
    return Rounding::up;
  }
  return has("rna") ? Rounding::nearest_away : Rounding::nearest_even;
}

std::size_t Decoder::vector_length() const {
  if (has("v8")) {
    return 8;
  }
  if (has("v4")) {
    return 4;
  }
  return has("v2") ? 2 : 1;
}

std::string Decoder::mnemonic() const {
  std::string text(opcode());
  for (const std::string_view modifier : modifiers()) {
    text.append(".").append(modifier);
  }
  return text;
}

const ptx::Operand& Decoder::operand(std::size_t index) {
  if (index >= operand_count()) {
    reject("too few operands");
  }
  operands_used_ = std::max(operands_used_, index + 1);
  return instruction_.operands[index];
}

std::span<const ptx::Operand> Decoder::elements(std::size_t index, std::size_t count) {
  const ptx::Operand& whole = operand(index);
  if (whole.form != Form::vector && count != 1) {
    refuse();
  }
  if (whole.form == Form::vector && whole.parts.size() != count) {
    reject(fmt::format("expected a vector of {}", count));
  }
  return whole.form == Form::vector ? std::span(whole.parts) : std::span(&whole, 1);
}

Register Decoder::input(const ptx::Operand& operand, unsigned words) {
  switch (operand.form) {
    case Form::integer:
    case Form::float32:
    case Form::float64:
      return constant(operand.literal(words * sizeof(Word)), words);
    case Form::name:
      return named_input(operand, words);
    default:
      refuse();
  }
}

Register Decoder::named_input(const ptx::Operand& operand, unsigned words) {
  const auto plus = [&](Register base, std::uint64_t offset) {
    if (offset == 0) {
      return base;
    }
    const Operation& sum = words == 1 ? operation<add<Word>, Linearity::in_all> : address_sum;
    return computed(sum, {base, constant(offset, words)}).slice(0, words);
  };
  if (const auto found = scope_.find_register(operand.name)) {
    if (!operand.selector.empty()) {
      refuse();
    }
    const Register value = at_least(*found, words, operand.name).slice(0, words);
    return operand.negated ? negated(operand, value) : plus(value, operand.value);
  }
  if (const Symbol* symbol = scope_.find_symbol(operand.name)) {
    if (words > frame_pointer.words || operand.negated || !operand.selector.empty()) {
      refuse();
    }
    const Address address = symbol->address + operand.value;
    return symbol->in_frame ? plus(frame_pointer.slice(0, words), address)
                            : constant(address, words);
  }
  return special_input(operand, words);
}

Register Decoder::negated(const ptx::Operand& operand, Register value) {
  if (is_predicate(operand)) {
    return computed(operation<logical_not>, {value});
  }
  // Only fusion writes a negated number: see fusion.hpp.
  if (opcode() != "fma") {
    refuse();
  }
  const U64 top = U64{1} << (type().bits - 1);
  const U64 signs = type().is_pair() ? top | top >> (type().bits / 2) : top;
  return computed(value.words == 1 ? operation<bit_xor<U32>> : operation<bit_xor<U64>>,
                  {value, constant(signs, value.words)});
}

Register Decoder::special_input(const ptx::Operand& operand, unsigned words) {
  std::string name(operand.name);
  if (!operand.selector.empty()) {
    name.append(".").append(operand.selector);
  }
  if (operand.value == 0 && !operand.negated) {
    if (const auto found = scope_.linker().special_register(name)) {
      return at_least(*found, words, name);
    }
    if (const Reading read = find_reading(name, scope_.clock_only_paces())) {
      const Register value = temporary(words);
      emit([value, read](Batch& batch) {
        batch.registers.fill(value, read(batch), batch.active());
      });
      return value;
    }
  }
  const auto starts_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
  if (std::ranges::any_of(special::unmodelled, starts_name) || scope_.find_label(name)) {
    throw Unsupported("the value of " + name);
  }
  reject(name + " is not declared");
}

Register Decoder::output(const ptx::Operand& operand, unsigned words) {
  if (operand.form == Form::name && operand.name == "_") {
    return temporary(words);
  }
  if (operand.form == Form::vector || operand.form == Form::pair || !operand.selector.empty()) {
    refuse();
  }
  const auto found = scope_.find_register(operand.name);
  if (!found || operand.negated || operand.value != 0) {
    reject(operand.name.empty() || found
               ? "the result must go to a register"
               : fmt::format("{} is not a declared register", operand.name));
  }
  return at_least(*found, words, operand.name);
}

Register Decoder::at_least(Register found, unsigned words, std::string_view name) const {
  if (found.words < words) {
    reject(fmt::format("{} is too narrow", name));
  }
  return found;
}

MemoryOperand Decoder::memory(std::size_t index, Space space) {
  const ptx::Operand& whole = operand(index);
  if (whole.form != Form::address || whole.parts.size() != 1 || !whole.selector.empty()) {
    refuse();
  }
  return memory(whole.parts.front(), space);
}

MemoryOperand Decoder::memory(const ptx::Operand& address, Space space) {
  if (address.form == Form::integer) {
    return {space, constant(0, 2), address.value};
  }
  if (address.form != Form::name || address.negated || !address.selector.empty()) {
    refuse();
  }
  if (const auto base = scope_.find_register(address.name)) {
    return {space, *base, address.value};
  }
  const Symbol* symbol = scope_.find_symbol(address.name);
  if (symbol == nullptr) {
    reject(fmt::format("{} is not declared", address.name));
  }
  const Space home = symbol->in_frame ? Space::local : symbol->space;
  const Address window = space == Space::generic ? window_of(home) : 0;
  return {space, symbol->in_frame ? frame_pointer : constant(0, 2),
          window + symbol->address + address.value};
}

bool Decoder::is_predicate(const ptx::Operand& operand) const {
  return scope_.type_of(operand.name).name == "pred";
}

Label Decoder::label(const ptx::Operand& operand) const {
  const auto found = scope_.find_label(operand.name);
  if (!found) {
    reject(fmt::format("there is no label '{}'", operand.name));
  }
  return *found;
}

Register Decoder::constant(std::uint64_t value, unsigned words) {
  return scope_.linker().constant(words == 1 ? static_cast<Word>(value) : value, words);
}

Register Decoder::temporary(unsigned words) {
  temporary_words_ += words;
  if (temporary_words_ > temporaries.words) {
    refuse();
  }
  return (never_waits(opcode()) ? transient_temporaries : temporaries)
      .slice(temporary_words_ - words, words);
}

Register Decoder::lane_in_warp() {
  return *scope_.linker().special_register("%laneid");
}

const Settings& Decoder::settings() const {
  return scope_.linker().program().settings;
}

void Decoder::emit(Step step) {
  scope_.linker().program().steps.push_back(std::move(step));
}

void Decoder::copy(Register to, Register from) {
  if (to.words > from.words) {
    reject("the operands differ in width");
  }
  if (to != from) {
    emit([to, from](Batch& batch) { batch.registers.copy(to, from, batch.active()); });
  }
}

void Decoder::assign(Register from) {
  const Register to = output(0, from.words);
  if (!from.is_preset() || !scope_.try_alias(operand(0).name, from)) {
    copy(to, from);
  }
}

void Decoder::compute(const Operation& operation, Register result, std::span<const Register> inputs,
                      Rounding rounding) {
  const Signature& signature = operation.signature;
  emit(Computation(settings(), operation, result.slice(0, signature.result_words), inputs,
                   rounding));
  extend(result, signature.result_words, signature.result_is_signed);
}

void Decoder::extend(Register whole, unsigned words, bool is_signed) {
  for (unsigned word = words; word < whole.words; ++word) {
    if (is_signed) {
      compute(operation<sign_word, Linearity::within_half>, whole.slice(word, 1),
              {whole.slice(words - 1, 1)});
    } else {
      copy(whole.slice(word, 1), constant(0));
    }
  }
}

Register Decoder::computed(const Operation& operation, std::initializer_list<Register> inputs) {
  const Register result = temporary(operation.signature.result_words);
  compute(operation, result, inputs);
  return result;
}

void Decoder::compute_each(LaneFunction function, Register result, std::vector<Register> inputs) {
  inputs.resize(max_inputs);
  emit([function = std::move(function), result, inputs = std::move(inputs)](Batch& batch) {
    RegisterFile& registers = batch.registers;
    const RegisterView output = registers.view(result);
    const std::array views{registers.view(inputs[0]), registers.view(inputs[1]),
                           registers.view(inputs[2]), registers.view(inputs[3])};
    batch.active().for_each([&](Lane lane) {
      output.set(lane, function({views[0][lane], views[1][lane], views[2][lane], views[3][lane]}));
    });
  });
}

std::vector<Register> Decoder::inputs_for(const Signature& signature, std::size_t first) {
  std::vector<Register> inputs;
  inputs.reserve(signature.arity);
  for (std::size_t index = 0; index < signature.arity; ++index) {
    inputs.push_back(input(first + index, signature.input_words[index]));
  }
  return inputs;
}

void Decoder::mark_approximate() {
  emit([](Batch& batch) { batch.outcome.approximated = true; });
}

void Decoder::mark_synchronizing() {
  emit([](Batch& batch) { batch.scheduler.note_polling(); });
}

void Decoder::mark_polling(Space space) {
  scope_.linker().program().polls_global_memory |=
      space == Space::global || space == Space::generic;
}

void Decoder::mark_fence(Scope usual) {
  const bool is_narrow = has("cta") || has("cluster");
  const Scope unless_narrow = has("gpu") || has("sys") ? Scope::device : usual;
  // Code hands data to another block of its cluster with an mbarrier's usual scope too.
  emit([scope = is_narrow ? Scope::block : unless_narrow,
        is_for_cluster = !has("cta")](Batch& batch) {
    batch.observers.notify(
        &Observer::fenced, batch.active(),
        is_for_cluster && batch.blocks_per_cluster() > 1 ? Scope::device : scope);
  });
}

void Decoder::reject(const std::string& cause) const {
  throw InvalidPtx(instruction_.line, fmt::format("{}: {}", mnemonic(), cause));
}

void Decoder::refuse() const {
  throw Unsupported(mnemonic() + " with these operands");
}

}  // namespace kerndiff::emulator
