#pragma once

#include "tests/mutation/proof/operation.hpp"

namespace kerndiff::mutation {

/// An instruction as it is, or as a mutation leaves it.
struct Variant {
  Operation operation;
  std::vector<Range> sources;
};

/// The bits of a register of this width in which the two results may differ. The two read the same
/// registers, so their sources differ in a literal at most.
Mask differing_bits(const Variant& original, const Variant& mutant, unsigned width);

}  // namespace kerndiff::mutation
