#include "tests/mutation/proof/prover.hpp"

#include <algorithm>

#include "harness/emulator/ptx/parser.hpp"
#include "tests/mutation/proof/difference.hpp"
#include "tests/mutation/proof/used_bits.hpp"

namespace kerndiff::mutation {
namespace {

constexpr int any_ptx_version = 999;

}  // namespace

Prover::Prover(std::string ptx, const std::optional<Launch>& shape)
    : ptx_(std::move(ptx)), module_(emulator::parse_module(ptx_, any_ptx_version)) {
  for (const syntax::Function& function : module_.functions) {
    sources_.push_back(possible_sources(function, registers_.emplace_back(function), shape));
  }
}

std::optional<Proof> Prover::prove(const Mutation& mutation) const {
  const auto is_mutated = [&](const syntax::Instruction& instruction) {
    const auto offset = static_cast<std::size_t>(instruction.opcode.data() - ptx_.data());
    return offset >= mutation.offset && offset < mutation.offset + mutation.before.size();
  };
  for (std::size_t function = 0; function < module_.functions.size(); ++function) {
    const std::vector<syntax::Instruction>& code = module_.functions[function].instructions;
    if (const auto found = std::ranges::find_if(code, is_mutated); found != code.end()) {
      return prove_at(mutation, function, found - code.begin());
    }
  }
  return std::nullopt;
}

std::optional<Proof> Prover::prove_at(const Mutation& mutation, std::size_t function,
                                      std::size_t place) const {
  const std::optional<std::vector<Range>>& sources = sources_[function][place];
  if (!sources) {
    return Proof::unreachable;
  }
  const syntax::Instruction& before = module_.functions[function].instructions[place];
  const Registers& registers = registers_[function];
  const std::optional<std::size_t> result = registers.result_of(before);
  const Variant original{Operation(before), *sources};
  // The carry flag is a second result.
  if (mutation.after.empty() || !result || original.operation.name.ends_with(".cc")) {
    return std::nullopt;
  }
  const std::string text = mutated(ptx_, mutation);
  const syntax::Module module = emulator::parse_module(text, any_ptx_version);
  const syntax::Instruction& after = module.functions[function].instructions[place];
  Variant mutant{Operation(after), *sources};
  for (std::size_t position = 1; position < after.operands.size(); ++position) {
    if (after.operands[position].form == syntax::Operand::Form::integer) {
      mutant.sources[position - 1] = Range::exactly(64, after.operands[position].value);
    }
  }
  const Mask differing = differing_bits(original, mutant, registers.widths()[*result]);
  if (differing == 0) {
    return Proof::same_result;
  }
  const Mask used = used_bits(module_.functions[function], registers, place)[*result];
  return (differing & used) == 0 ? std::optional(Proof::unused_bits) : std::nullopt;
}

}  // namespace kerndiff::mutation
