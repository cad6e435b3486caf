#pragma once

#include "reference/exact/expression.hpp"

namespace kerndiff {

/// The `sum` of one buffer, parsed.
struct ParsedTerms {
  std::size_t count = 0;
  Expression term;
  Expression into;
};

/// Throws ExpressionError, whose message starts with the key under `sum`.
ParsedTerms parse_terms(const SumTerms& terms, std::span<const BufferSpec> arguments);

/// The true sums of argument `position`, with its input if it has one, and their bounds. Throws as
/// parse_terms does.
ExpectedBuffer add_terms(std::span<const BufferSpec> arguments, std::span<const Buffer> inputs,
                         std::size_t position);

}  // namespace kerndiff
