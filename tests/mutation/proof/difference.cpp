#include "tests/mutation/proof/difference.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "tests/mutation/proof/used_bits.hpp"

namespace kerndiff::mutation {
namespace {

constexpr Mask all = ~Mask{0};

Range source(const Variant& variant, std::size_t position) {
  return variant.sources.at(position).resized(variant.operation.type.bits);
}

/// Those that are not known to be the same in both results.
Mask open_bits(const Variant& original, const Variant& mutant, unsigned width) {
  return result_of(original.operation, original.sources, width)
      .either(result_of(mutant.operation, mutant.sources, width))
      .unknown();
}

/// From an integer that the float holds exactly, so that there is nothing to round.
bool is_exact_conversion(const Variant& variant) {
  static const std::map<std::string_view, unsigned> digits{
      {"bf16", 8}, {"f16", 11}, {"f32", 24}, {"f64", 53}};
  const Operation& operation = variant.operation;
  const auto found = digits.find(operation.result_type.name);
  if (!operation.name.starts_with("cvt.") || !operation.type.is_integer() ||
      found == digits.end()) {
    return false;
  }
  const Interval numbers = source(variant, 0).numbers(operation.type.is_signed());
  return std::max(-numbers.low, numbers.high) <= Wide{1} << found->second;
}

Mask by_sign(const Variant& original) {
  static const std::set<std::string_view> on_two_numbers{"mul.wide", "mul.hi", "mad.wide", "div",
                                                         "rem",      "min",    "max"};
  const Operation& operation = original.operation;
  const unsigned width = operation.type.bits;
  if (operation.name == "ld") {
    return ~low_bits(width);
  }
  if (operation.name == "cvt" || operation.name.starts_with("cvt.r")) {
    const Mask extension = operation.name == "cvt" ? ~low_bits(width) : all;
    return source(original, 0).is_never_negative() ? 0 : extension;
  }
  if (operation.name == "shr") {
    const Wide count = std::min<Wide>(original.sources[1].resized(32).numbers(false).high, width);
    return source(original, 0).is_never_negative()
               ? 0
               : ~low_bits(width - static_cast<unsigned>(count));
  }
  if (operation.name == "bfe") {
    const Mask start = original.sources[1].value().value_or(width);
    const Mask length = original.sources[2].value().value_or(width);
    return start < width && length < width - start ? ~low_bits(static_cast<unsigned>(length)) : all;
  }
  if (!operation.is_comparison() && !on_two_numbers.contains(operation.name)) {
    return all;
  }
  if (source(original, 0).is_never_negative() && source(original, 1).is_never_negative()) {
    return 0;
  }
  return operation.name.ends_with(".wide") ? ~low_bits(width) : all;
}

/// Two comparisons of one value agree if no outcome of the one leaves the other open.
Mask by_comparison(const Variant& original, const Variant& mutant) {
  const bool agree = std::ranges::all_of(std::array{false, true}, [&](bool outcome) {
    std::vector<Range> sources = mutant.sources;
    for (const std::size_t side : {0U, 1U}) {
      const auto value = given_outcome(original.operation, original.sources, side, outcome);
      if (!value) {
        return true;
      }
      sources[side] = original.sources[side] == sources[side] ? *value : sources[side];
    }
    return result_of(mutant.operation, sources, 1).value() == Mask{outcome};
  });
  return agree ? 0 : all;
}

Mask by_literal(const Variant& original, const Variant& mutant) {
  const std::string& name = original.operation.name;
  const auto position = static_cast<std::size_t>(
      std::ranges::mismatch(original.sources, mutant.sources).in1 - original.sources.begin());
  if (name == "bfi" && position == 3) {
    const auto one = field_of(original.sources[2].value(), original.sources[3].value());
    const auto other = field_of(mutant.sources[2].value(), mutant.sources[3].value());
    return one && other ? *one ^ *other : all;
  }
  if (name == "prmt" && position < 2 && original.sources[2].value()) {
    const Mask needed = before_permutation(original.sources[2].ones(), position + 1, all);
    return ((original.sources[position].ones() ^ mutant.sources[position].ones()) & needed) == 0 &&
                   original.sources[position].value()
               ? 0
               : all;
  }
  if (position > 1 || position == original.sources.size()) {
    return all;
  }
  const Mask flipped = original.sources[position].ones() ^ mutant.sources[position].ones();
  if (name == "mov" || name == "xor" || name == "selp") {
    return original.operation.type.bits == 1 ? all : flipped;
  }
  if (name == "and" || name == "or") {
    const Range other = source(original, 1 - position);
    return flipped & ~(name == "and" ? other.zeros() : other.ones());
  }
  return name == "add" && flipped == 1 && (source(original, 1 - position).zeros() & 1) != 0 ? 1
                                                                                            : all;
}

Mask by_operator(const Variant& original, const Variant& mutant) {
  const std::set names{original.operation.name, mutant.operation.name};
  const auto are = [&](std::string one, std::string other) {
    return names == std::set{std::move(one), std::move(other)};
  };
  if (are("or", "xor")) {
    return ~(source(original, 0).zeros() | source(original, 1).zeros());
  }
  if (are("add", "sub")) {
    return ~low_bits(std::countr_one(source(original, 1).zeros()) + 1);
  }
  return all;
}

/// Tries each value of the one source that varies, if it has few.
Mask by_trying_all(Variant original, Variant mutant, unsigned width) {
  constexpr Wide few = 4096;
  const auto varies = [](const Range& range) { return !range.value(); };
  const auto found = std::ranges::find_if(original.sources, varies);
  if (std::ranges::count_if(original.sources, varies) != 1 ||
      found->numbers(true).high - found->numbers(true).low >= few) {
    return all;
  }
  const Range range = *found;
  Mask bits = 0;
  for (Wide number = range.numbers(true).low; number <= range.numbers(true).high; ++number) {
    if (const auto value = range.both(Range::within(range.width(), {number, number}))) {
      *found = mutant.sources[found - original.sources.begin()] = *value;
      bits |= open_bits(original, mutant, width);
    }
  }
  return bits;
}

}  // namespace

Mask differing_bits(const Variant& original, const Variant& mutant, unsigned width) {
  const Operation& before = original.operation;
  const Operation& after = mutant.operation;
  if (is_exact_conversion(original) && before.type.name == after.type.name &&
      original.sources == mutant.sources) {
    return 0;
  }
  Mask bits = all;
  if (before.name == after.name && before.type.is_integer() &&
      before.type.name != after.type.name) {
    bits = by_sign(original);
  } else if (before.is_on_integers() && before.is_comparison()) {
    bits = by_comparison(original, mutant);
  } else if (before.is_on_integers()) {
    bits = before.name == after.name ? by_literal(original, mutant) : by_operator(original, mutant);
  }
  return bits & open_bits(original, mutant, width) & by_trying_all(original, mutant, width);
}

}  // namespace kerndiff::mutation
