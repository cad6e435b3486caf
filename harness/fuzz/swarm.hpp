#pragma once

#include <cstdint>

#include "harness/fuzz/writer.hpp"

namespace kerndiff {

/// What a batch allows its programs.
struct Leanings {
  bool may_use_headers = false;
  bool uses_libraries = false;
  bool has_dormant_code = false;
};

/// The types and the constructs of one program in CUDA C++. `program_turn` is that of its Lineage.
Swarm choose_swarm(Dice& dice, const Leanings& leanings, std::uint64_t program_turn);

}  // namespace kerndiff
