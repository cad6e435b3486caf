#include "harness/emulator/isa/fma_chain.hpp"

#include <cmath>
#include <span>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/machine/batch.hpp"
#include "harness/emulator/machine/computation.hpp"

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
  Source start;
  std::span<const Link<Source>> links;
};

/// Loads are the limit, and an operand that is the same in all lanes takes only one.
/// A NaN stays one through every link, so only the last needs to be made canonical.
template <bool same_factors, bool same_addends, std::size_t warps>
void evaluate_warps(const ChainRows rows, std::size_t first_warp) {
  std::array<std::array<float, warp_size>, warps> values;
  const auto for_each_value = [&](auto visit) {
#pragma GCC unroll 2
    for (std::size_t warp = 0; warp < warps; ++warp) {
      for_lanes_in_simd<warp_size>(
          [&](Lane lane) { visit(values[warp][lane], first_warp + warp, lane); });
    }
  };
  for_each_value([&](float& value, std::size_t warp, Lane lane) {
    value = from_bits<float>(rows.start.warp(warp)[lane]);
  });
  // With no way around the loop, the compiler keeps the values out of memory.
  auto next = rows.links.begin();
  do {
    const Link<Source>& link = *next;
    const Link<Word> same{link.factor.words[0], link.addend.words[0]};
    for_each_value([&](float& value, std::size_t warp, Lane lane) {
      const Word factor = same_factors ? same.factor : link.factor.warp(warp)[lane];
      const Word addend = same_addends ? same.addend : link.addend.warp(warp)[lane];
      value = std::fma(value, from_bits<float>(factor), from_bits<float>(addend));
    });
  } while (++next != rows.links.end());
  for_each_value([&](float value, std::size_t warp, Lane lane) {
    rows.result[warp * warp_size + lane] = to_bits(canonical(value));
  });
}

/// It takes two warps at a time to hide the latency of each link.
template <bool same_factors, bool same_addends>
void evaluate(const ChainRows& rows, const ActiveLanes& active) {
  std::size_t warp = active.first_warp;
  for (; warp + 2 <= active.end_warp; warp += 2) {
    evaluate_warps<same_factors, same_addends, 2>(rows, warp);
  }
  if (warp < active.end_warp) {
    evaluate_warps<same_factors, same_addends, 1>(rows, warp);
  }
}

constexpr std::array evaluators{
    std::array{simd_versions<evaluate<false, false>>, simd_versions<evaluate<false, true>>},
    std::array{simd_versions<evaluate<true, false>>, simd_versions<evaluate<true, true>>}};

bool is_same_in_all_lanes(const Program& program, Register which) {
  const Preset* preset = program.preset_of(which);
  return preset != nullptr && preset->varies == Preset::Varies::never;
}

float fused(float a, float b, float c) {
  return canonical(std::fma(a, b, c));
}

struct Chain {
  /// Quicker, while there is only one link.
  Computation first_link;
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
    if (links.size() == 1) {
      return first_link(batch);
    }
    RegisterFile& registers = batch.registers;
    std::array<Link<Source>, max_links> rows;
    for (std::size_t index = 0; index < links.size(); ++index) {
      rows[index] = {registers.source(links[index].factor), registers.source(links[index].addend)};
    }
    const Source first = registers.source(start);
    registers.write(result, batch.active(), [&](Word* row) {
      evaluators[same_factors][same_addends][batch.program().settings.simd_target](
          {row, first, {rows.data(), links.size()}}, batch.active());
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
    const Computation alone(program, operation<fused>, whole.slice(0, 1),
                            std::array{factors[0], factors[1], addend}, Rounding::nearest_even);
    decoder.emit(Chain{.first_link = alone, .start = factors[running]});
  }
  program.steps.back().target<Chain>()->extend(program, {factors[1 - running], addend},
                                               whole.slice(0, 1));
  decoder.extend(whole, 1, false);
}

}  // namespace kerndiff::emulator
