#pragma once

#include <vector>

#include "tests/mutation/proof/range.hpp"
#include "tests/mutation/proof/registers.hpp"

namespace kerndiff::mutation {

/// The bits of the operand at `position`, 1 or 2, that `prmt` puts in the `used` bits of its
/// result.
Mask before_permutation(Mask selector, std::size_t position, Mask used);

/// For each register, the bits that can have any effect. The instruction at `changed` is taken to
/// use all of its sources, so what is known of them holds whatever it puts in the other bits.
std::vector<Mask> used_bits(const syntax::Function& function, const Registers& registers,
                            std::size_t changed);

}  // namespace kerndiff::mutation
