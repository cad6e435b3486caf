#include "reference/exact/sums.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "harness/case/rule_keys.hpp"
#include "harness/model/sum_bound.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

template <class Step>
auto under_key(std::string_view key, Step step) {
  try {
    return step();
  } catch (const ExpressionError& error) {
    throw ExpressionError{fmt::format("{}: {}", key, error.message)};
  }
}

/// The length of the longest argument that the expressions name without a subscript.
std::size_t count_terms(const SumTerms& terms, std::span<const BufferSpec> arguments) {
  const std::string text = terms.term + ',' + terms.into;
  std::size_t count = 0;
  for (const BufferSpec& argument : arguments) {
    if (argument.count > std::max<std::size_t>(count, 1) &&
        RE2::PartialMatch(text, R"(\b)" + argument.name + R"(\b\s*(?:[^\s\[(]|$))")) {
      count = argument.count;
    }
  }
  if (count == 0) {
    throw ExpressionError{"terms: the key is missing, and no buffer without a subscript gives it"};
  }
  if (count > term_count_limit) {
    throw ExpressionError{
        fmt::format("terms: {} are past the limit of {}", count, term_count_limit)};
  }
  return count;
}

/// Each term's element and its own number, in the order of the elements.
std::vector<std::pair<Bits, std::size_t>> place_terms(const ParsedTerms& parsed,
                                                      std::span<const Buffer> inputs,
                                                      const BufferSpec& sums) {
  const Buffer places =
      evaluate_expression(parsed.into, inputs, ScalarType::i64, parsed.count).values;
  std::vector<std::pair<Bits, std::size_t>> placed;
  for (std::size_t term = 0; term < parsed.count; ++term) {
    if (places[term] >= sums.count) {
      throw ExpressionError{fmt::format("term {0} goes to {1}[{2}], but '{1}' has {3}", term,
                                        sums.name, to_decimal(places.type, places[term]),
                                        counted(sums.count, "element"))};
    }
    placed.emplace_back(places[term], term);
  }
  std::ranges::sort(placed);
  return placed;
}

}  // namespace

ParsedTerms parse_terms(const SumTerms& terms, std::span<const BufferSpec> arguments) {
  const std::size_t count = terms.count != 0 ? terms.count : count_terms(terms, arguments);
  const auto parse = [&](std::string_view key, std::string_view text) {
    return under_key(key, [&] { return parse_expression(text, arguments, count); });
  };
  return {count, parse("of", terms.term), parse("into", terms.into.empty() ? "0" : terms.into)};
}

ExpectedBuffer add_terms(std::span<const BufferSpec> arguments, std::span<const Buffer> inputs,
                         std::size_t position) {
  const BufferSpec& sums = arguments[position];
  const ScalarType type = sums.type;
  const ParsedTerms parsed = parse_terms(*sums.terms, arguments);
  const auto placed = under_key("into", [&] { return place_terms(parsed, inputs, sums); });
  const ExpectedBuffer terms =
      under_key("of", [&] { return evaluate_expression(parsed.term, inputs, type, parsed.count); });

  Buffer values = Buffer::filled(type, sums.count);
  SumBounds bounds;
  auto next = placed.begin();
  for (std::size_t index = 0; index < sums.count; ++index) {
    TermTally tally;
    tally.add(sums.has_input() ? to_double(type, inputs[position][index]) : 0);
    for (; next != placed.end() && next->first == index; ++next) {
      const ExactValue& exact = terms.exact[next->second];
      tally.add(to_double(type, terms.values[next->second]),
                std::ldexp(exact.offset, exact.ulp_exponent));
    }
    values.set(index, from_double(type, tally.total()));
    bounds.append(tally, type, sums.tolerance.ulp, values[index]);
  }
  return {.values = std::move(values),
          .is_output = true,
          .allowed = std::move(bounds.allowed),
          .coarse_sums = bounds.coarse_sums};
}

}  // namespace kerndiff
