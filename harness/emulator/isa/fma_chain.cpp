#include "harness/emulator/isa/fma_chain.hpp"

#include <cmath>
#include <span>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::size_t max_links = 64;

template <class Operand>
struct Link {
  Operand factor;
  Operand addend;
};

struct ChainRows {
  Word* result;
  const Word* start;
  std::span<const Link<const Word*>> links;
};

/// Loads are the limit, and an operand that is the same in all lanes takes only one.
/// A NaN stays one through every link, so only the last needs to be made canonical.
template <bool same_factors, bool same_addends, std::size_t count>
void evaluate_lanes(const ChainRows rows, Lane first) {
  std::array<float, count> values;
  for_lanes_in_simd<count>(
      [&](Lane lane) { values[lane] = from_bits<float>(rows.start[first + lane]); });
  for (const Link<const Word*> link : rows.links) {
    const Link<Word> same{link.factor[0], link.addend[0]};
    for_lanes_in_simd<count>([&](Lane lane) {
      const Word factor = same_factors ? same.factor : link.factor[first + lane];
      const Word addend = same_addends ? same.addend : link.addend[first + lane];
      values[lane] = std::fma(values[lane], from_bits<float>(factor), from_bits<float>(addend));
    });
  }
  for_lanes_in_simd<count>(
      [&](Lane lane) { rows.result[first + lane] = to_bits(canonical(values[lane])); });
}

/// It takes two warps at a time to hide the latency of each link.
template <bool same_factors, bool same_addends>
void evaluate(const ChainRows& rows, const ActiveLanes& active) {
  std::size_t warp = active.first_warp;
  for (; warp + 2 <= active.end_warp; warp += 2) {
    evaluate_lanes<same_factors, same_addends, 2 * warp_size>(rows, warp * warp_size);
  }
  if (warp < active.end_warp) {
    evaluate_lanes<same_factors, same_addends, warp_size>(rows, warp * warp_size);
  }
}

constexpr std::array evaluators{
    std::array{simd_versions<evaluate<false, false>>, simd_versions<evaluate<false, true>>},
    std::array{simd_versions<evaluate<true, false>>, simd_versions<evaluate<true, true>>}};

bool is_same_in_all_lanes(const Program& program, Register which) {
  const Preset* preset = program.preset_of(which);
  return preset != nullptr && preset->varies == Preset::Varies::never;
}

struct Chain {
  Register result;
  Register start;
  std::vector<Link<Register>> links;
  bool same_factors = true;
  bool same_addends = true;

  void extend(const Program& program, Link<Register> link, Register new_result) {
    links.push_back(link);
    same_factors &= is_same_in_all_lanes(program, link.factor);
    same_addends &= is_same_in_all_lanes(program, link.addend);
    result = new_result;
  }

  void operator()(Batch& batch) const {
    RegisterFile& registers = batch.registers;
    std::array<Link<const Word*>, max_links> rows;
    for (std::size_t index = 0; index < links.size(); ++index) {
      rows[index] = {registers.row(links[index].factor), registers.row(links[index].addend)};
    }
    registers.write(result, batch.active(), [&](Word* row) {
      evaluators[same_factors][same_addends][batch.program().settings.simd_target](
          {row, registers.row(start), {rows.data(), links.size()}}, batch.active());
    });
  }
};

}  // namespace

void decode_chained_fma(Decoder& decoder) {
  const std::array factors{decoder.input(1), decoder.input(2)};
  const Register addend = decoder.input(3);
  const Register whole = decoder.output(0);

  Program& program = decoder.scope().linker().program();
  const auto* const chain = program.steps.back().target<Chain>();
  const auto continues_with = [&](std::size_t index) {
    return chain != nullptr && chain->links.size() < max_links && factors[index] == chain->result &&
           factors[1 - index] != chain->result && addend != chain->result &&
           decoder.scope().is_handed_over(decoder.operand(index + 1).name);
  };
  const std::size_t running = continues_with(1) ? 1 : 0;
  if (!continues_with(running)) {
    decoder.emit(Chain{.start = factors[running]});
  }
  program.steps.back().target<Chain>()->extend(program, {factors[1 - running], addend},
                                               whole.slice(0, 1));
  decoder.extend(whole, 1, false);
}

}  // namespace kerndiff::emulator
