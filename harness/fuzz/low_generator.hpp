#pragma once

#include <cstdint>

#include "harness/fuzz/program.hpp"

namespace kerndiff {

/// For a family that is lowered. `turn` picks a row that the program is to use often.
Program generate_low_program(std::uint64_t seed, std::uint64_t turn, Family family);

}  // namespace kerndiff
