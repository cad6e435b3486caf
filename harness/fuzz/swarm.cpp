#include "harness/fuzz/swarm.hpp"

#include <algorithm>
#include <array>

namespace kerndiff {
namespace {

std::vector<ValueType> choose_types(Dice& dice) {
  using enum ValueType;
  std::vector<ValueType> types{dice.pick(std::array{i32, u32}),
                               dice.pick(std::array{i8, u8, i16, u16})};
  for (int left = dice.between(1, 5); left > 0; --left) {
    types.push_back(dice.pick(std::array{i8, u8, i16, u16, i32, u32, i64, u64, i64, u64}));
  }
  if (dice.chance(8)) {
    types.push_back(dice.pick(std::array{i128, u128}));
  }
  for (int left = dice.pick(std::array{0, 0, 0, 2, 8}); left > 0; --left) {
    types.push_back(dice.pick(std::array{f32, f32, f64}));
  }
  return types;
}

void favour(const Production& row, Dice& dice, std::vector<const Production*>& rows, Swarm& swarm) {
  rows.insert(rows.end(), rows.size() / 6 + 1, &row);
  const TypeSet wanted = row.types & type_sets::numbers;
  while (!wanted.empty() &&
         std::ranges::none_of(swarm.types, [&](ValueType type) { return wanted.has(type); })) {
    if (const auto type = static_cast<ValueType>(dice.below(names_of(ValueType{}).size()));
        wanted.has(type)) {
      swarm.types.push_back(type);
    }
  }
}

}  // namespace

Swarm choose_swarm(Dice& dice, const Leanings& leanings, std::uint64_t program_turn) {
  Swarm swarm{.types = choose_types(dice)};
  std::array<int, feature_count> weights{};
  for (int& weight : weights) {
    weight = dice.pick(std::array{0, 0, 0, 1, 1, 4});
  }
  const auto weight_of = [&](Feature feature) -> int& {
    return weights[static_cast<std::size_t>(feature)];
  };
  weight_of(Feature::basics) = 1;
  if (type_sets::floats.has(swarm.types.back())) {
    weight_of(Feature::floats) += 2;
  }
  if (!leanings.may_use_headers) {
    weight_of(Feature::small_floats) = 0;
  }
  weight_of(Feature::libraries) = leanings.uses_libraries ? 3 : 0;
  for (const Production& production : value_productions()) {
    swarm.values.insert(swarm.values.end(), weight_of(production.feature), &production);
  }
  weight_of(Feature::basics) = 5;
  for (const Feature feature : {Feature::atomics, Feature::collectives}) {
    weight_of(feature) /= 3;
  }
  for (const Production& production : statement_productions()) {
    swarm.statements.insert(swarm.statements.end(), weight_of(production.feature), &production);
  }
  const std::size_t values = value_productions().size();
  const std::size_t turn = program_turn % (values + statement_productions().size());
  const Production& row =
      turn < values ? value_productions()[turn] : statement_productions()[turn - values];
  if (row.feature != Feature::libraries &&
      (leanings.may_use_headers || row.feature != Feature::small_floats)) {
    favour(row, dice, turn < values ? swarm.values : swarm.statements, swarm);
  }
  swarm.literal_share = dice.pick(std::array{10, 20, 35, 70});
  swarm.copy_share = dice.pick(std::array{0, 0, 20, 40, 60});
  swarm.expression_depth = dice.between(1, 3);
  if (leanings.has_dormant_code) {
    const std::span<const DormantRow> rows = dormant_rows();
    swarm.dormant = {&rows[program_turn % rows.size()]};
    for (int left = dice.between(0, 3); left > 0; --left) {
      swarm.dormant.push_back(&rows[dice.below(rows.size())]);
    }
    // ptxas has the most to simplify where operands are constants.
    swarm.literal_share = std::max(swarm.literal_share, 35);
    swarm.expression_depth = 1;
    swarm.copy_share = 0;
  }
  return swarm;
}

}  // namespace kerndiff
