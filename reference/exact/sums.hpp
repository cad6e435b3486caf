#pragma once

#include "reference/exact/expression.hpp"

namespace kerndiff {

/// Checks the terms that buffer `position` states, without evaluating them. Throws ExpressionError,
/// whose message starts with the key at fault, such as "sum.of: ".
void check_terms(std::span<const BufferSpec> buffers, std::size_t position);

/// The true sums of those terms, and their bounds. Throws as check_terms does.
ExpectedBuffer add_terms(std::span<const BufferSpec> buffers, std::span<const Buffer> inputs,
                         std::size_t position);

}  // namespace kerndiff
