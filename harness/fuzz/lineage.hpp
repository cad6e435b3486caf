#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/fuzz/dice.hpp"
#include "harness/fuzz/program.hpp"

namespace kerndiff {

/// What a program is drawn from. A relative has its parent's swarm, and uses the parent's
/// constructs more often, but is otherwise new.
struct Lineage {
  std::uint64_t swarm_seed = 0;
  /// Picks a row that the program is to use often, so that the ones that suit few types are not
  /// seldom seen.
  std::uint64_t turn = 0;
  /// Only of a relative.
  std::optional<std::uint64_t> own_seed;
  Names parents_constructs;

  /// For when the swarm has been drawn with `dice`.
  template <class AnySwarm>
  AnySwarm inherit(AnySwarm swarm, Dice& dice) const {
    constexpr std::size_t more_often = 7;
    for (auto* rows : {&swarm.values, &swarm.statements}) {
      for (const auto* row : std::vector(*rows)) {
        rows->insert(rows->end(), parents_constructs.contains(row->construct) ? more_often : 0,
                     row);
      }
    }
    dice = own_seed ? Dice(*own_seed) : dice;
    return swarm;
  }
};

}  // namespace kerndiff
