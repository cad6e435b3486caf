#include "reference/exact/sums.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "harness/case/rule_keys.hpp"
#include "harness/model/sum_bound.hpp"
#include "harness/support/text.hpp"
#include "reference/exact/gemm.hpp"

namespace kerndiff {
namespace {

/// A Sum, with its expressions parsed.
struct ParsedTerms {
  std::size_t count = 0;
  Expression term;
  Expression into;
};

template <class Step>
auto under_key(std::string_view key, Step step) {
  try {
    return step();
  } catch (const ExpressionError& error) {
    throw ExpressionError{fmt::format("{}: {}", key, error.message)};
  }
}

/// The length of the longest argument that the expressions name without a subscript.
std::size_t count_terms(const Sum& terms, std::span<const BufferSpec> arguments) {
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

ParsedTerms resolve(const Sum& terms, std::span<const BufferSpec> arguments,
                    std::size_t /*position*/) {
  const std::size_t count = terms.count != 0 ? terms.count : count_terms(terms, arguments);
  const auto parse = [&](std::string_view key, std::string_view text) {
    return under_key(key, [&] { return parse_expression(text, arguments, count); });
  };
  return {count, parse("of", terms.term), parse("into", terms.into.empty() ? "0" : terms.into)};
}

/// A buffer's input is one more term of each sum.
ExpectedBuffer add_up(const ParsedTerms& parsed, const BufferSpec& sums,
                      std::span<const Buffer> inputs, std::size_t position) {
  const ScalarType type = sums.type;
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
    bounds.append(tally, type, sums.rule.tolerance.ulp, values[index]);
  }
  return {.values = std::move(values),
          .is_output = true,
          .allowed = std::move(bounds.allowed),
          .coarse_sums = bounds.coarse_sums};
}

/// Calls `use` with the buffer's terms, once their names are resolved and their sizes checked.
template <class Use>
void with_terms(std::span<const BufferSpec> buffers, std::size_t position, Use use) {
  const auto visit = [&]<class Kind>(const Kind& terms) {
    if constexpr (!std::is_same_v<Kind, std::monostate>) {
      try {
        use(resolve(terms, buffers, position));
      } catch (const ExpressionError& error) {
        throw ExpressionError{fmt::format("{}.{}", Kind::key, error.message)};
      }
    }
  };
  std::visit(visit, buffers[position].rule.terms);
}

}  // namespace

void check_terms(std::span<const BufferSpec> buffers, std::size_t position) {
  with_terms(buffers, position, [](const auto& /*terms*/) {});
}

ExpectedBuffer add_terms(std::span<const BufferSpec> buffers, std::span<const Buffer> inputs,
                         std::size_t position) {
  ExpectedBuffer sums;
  with_terms(buffers, position,
             [&](const auto& terms) { sums = add_up(terms, buffers[position], inputs, position); });
  return sums;
}

}  // namespace kerndiff
