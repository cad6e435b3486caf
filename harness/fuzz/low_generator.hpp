#pragma once

#include "harness/fuzz/lineage.hpp"

namespace kerndiff {

/// For a family that is lowered.
Program generate_low_program(const Lineage& lineage, Family family);

}  // namespace kerndiff
