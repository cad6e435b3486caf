#include "tests/mutation/proof/operation.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace kerndiff::mutation {
namespace {

/// An operation's sources, cut to its type.
struct Inputs {
  const Operation& operation;
  Sources sources;

  unsigned width() const { return operation.type.bits; }
  bool is_signed() const { return operation.type.is_signed(); }
  Range operator[](std::size_t position) const { return sources[position].resized(width()); }
  Range widened(std::size_t position) const {
    return (*this)[position].resized(2 * width(), is_signed());
  }
  Interval numbers(std::size_t position) const { return (*this)[position].numbers(is_signed()); }
  /// A shift's, which PTX clamps to the width.
  Interval count() const {
    const Interval count = sources[1].resized(32).numbers(false);
    return {std::min<Wide>(count.low, width()), std::min<Wide>(count.high, width())};
  }
};

Range inverse(const Range& a) {
  const Interval x = a.numbers(true);
  return Range::within(a.width(), {~x.high, ~x.low})
      .and_also(Range::with_bits(a.width(), a.ones(), a.zeros()));
}

Range sum(const Range& a, const Range& b, Mask carry = 0) {
  const Interval x = a.numbers(true);
  const Interval y = b.numbers(true);
  // A bit is known if its own two are, and the least and the greatest sum agree in it.
  const Mask least = a.ones() + b.ones() + carry;
  const Mask open = (least ^ (least + a.unknown() + b.unknown())) | a.unknown() | b.unknown();
  return Range::within(a.width(), {x.low + y.low + carry, x.high + y.high + carry})
      .and_also(Range::with_bits(a.width(), ~least & ~open, least & ~open));
}

Range product(const Range& a, const Range& b) {
  const Interval x = a.numbers(true);
  const Interval y = b.numbers(true);
  const auto [low, high] =
      std::minmax({x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
  const Mask zeros = low_bits(std::countr_one(a.zeros()) + std::countr_one(b.zeros()));
  return Range::within(a.width(), {low, high}).and_also(Range::with_bits(a.width(), zeros, 0));
}

Range shifted_right(const Range& a, bool is_signed, Interval count) {
  const Interval x = a.numbers(is_signed);
  const Range range =
      Range::within(a.width(), {std::min(x.low >> count.low, x.low >> count.high),
                                std::max(x.high >> count.low, x.high >> count.high)});
  return count.low == count.high && count.low < a.width()
             ? range.and_also(
                   Range::with_bits(a.width(), a.zeros() >> count.low, a.ones() >> count.low))
             : range;
}

Range shifted_left(const Inputs& in) {
  const Interval count = in.count();
  if (count.high == in.width()) {
    return Range::any(in.width());
  }
  const Range factor = Range::within(in.width(), {Wide{1} << count.low, Wide{1} << count.high});
  const Range range = product(in[0], factor);
  return count.low == count.high
             ? range.and_also(Range::with_bits(in.width(), ~(~in[0].zeros() << count.low),
                                               in[0].ones() << count.low))
             : range;
}

Range high_half(const Inputs& in) {
  if (in.width() > 32) {
    return Range::any(in.width());
  }
  return shifted_right(product(in.widened(0), in.widened(1)), in.is_signed(),
                       {in.width(), in.width()})
      .resized(in.width());
}

template <bool is_remainder>
Range divided(const Inputs& in) {
  const Interval x = in.numbers(0);
  const Interval y = in.numbers(1);
  if (x.low < 0 || y.low <= 0) {
    return Range::any(in.width());
  }
  return Range::within(in.width(), is_remainder ? Interval{0, std::min(x.high, y.high - 1)}
                                                : Interval{x.low / y.high, x.high / y.low});
}

template <class Order>
Range extreme(const Inputs& in) {
  const Interval x = in.numbers(0);
  const Interval y = in.numbers(1);
  return Range::within(in.width(),
                       {std::min(x.low, y.low, Order()), std::min(x.high, y.high, Order())});
}

Range bit_field(const Inputs& in) {
  const Mask length = in.sources[2].value().value_or(64);
  const bool is_plain = !in.is_signed() && length < 64;
  return Range::with_bits(in.width(), is_plain ? ~low_bits(static_cast<unsigned>(length)) : 0, 0);
}

Range inserted(const Inputs& in) {
  const std::optional<Mask> field = field_of(in.sources[2].value(), in.sources[3].value());
  if (!field) {
    return Range::any(in.width());
  }
  const int start = std::countr_zero(*field);
  return Range::with_bits(in.width(), (in[0].zeros() << start & *field) | (in[1].zeros() & ~*field),
                          (in[0].ones() << start & *field) | (in[1].ones() & ~*field));
}

Range selected(const Inputs& in) {
  const std::optional<Mask> choice = in.sources[2].value();
  return choice ? in[*choice == 0 ? 1 : 0] : in[0].either(in[1]);
}

Range compared(const Inputs& in) {
  const auto can_be = [&](bool outcome) {
    return given_outcome(in.operation, in.sources, 0, outcome) &&
           given_outcome(in.operation, in.sources, 1, outcome);
  };
  return can_be(true) == can_be(false) ? Range::any(1) : Range::exactly(1, can_be(true) ? 1 : 0);
}

Range bit_count(const Inputs& in) {
  return Range::within(32, {0, in.width()});
}

using Rule = Range (*)(const Inputs&);

const std::map<std::string_view, Rule>& rules() {
  static const std::map<std::string_view, Rule> table{
      {"mov", [](const Inputs& in) { return in[0]; }},
      {"ld", [](const Inputs& in) { return Range::any(in.width()); }},
      {"cvt",
       [](const Inputs& in) {
         return in[0].resized(in.operation.result_type.bits, in.is_signed());
       }},
      {"add", [](const Inputs& in) { return sum(in[0], in[1]); }},
      {"sub", [](const Inputs& in) { return sum(in[0], inverse(in[1]), 1); }},
      {"neg", [](const Inputs& in) { return sum(Range::exactly(in.width(), 1), inverse(in[0])); }},
      {"mul.lo", [](const Inputs& in) { return product(in[0], in[1]); }},
      {"mul.wide", [](const Inputs& in) { return product(in.widened(0), in.widened(1)); }},
      {"mul.hi", high_half},
      {"mad.lo", [](const Inputs& in) { return sum(product(in[0], in[1]), in[2]); }},
      {"mad.wide",
       [](const Inputs& in) {
         return sum(product(in.widened(0), in.widened(1)), in.sources[2].resized(2 * in.width()));
       }},
      {"div", divided<false>},
      {"rem", divided<true>},
      {"min", extreme<std::less<>>},
      {"max", extreme<std::greater<>>},
      {"shl", shifted_left},
      {"shr", [](const Inputs& in) { return shifted_right(in[0], in.is_signed(), in.count()); }},
      {"not", [](const Inputs& in) { return inverse(in[0]); }},
      {"and",
       [](const Inputs& in) {
         return Range::with_bits(in.width(), in[0].zeros() | in[1].zeros(),
                                 in[0].ones() & in[1].ones());
       }},
      {"or",
       [](const Inputs& in) {
         return Range::with_bits(in.width(), in[0].zeros() & in[1].zeros(),
                                 in[0].ones() | in[1].ones());
       }},
      {"xor",
       [](const Inputs& in) {
         const Mask known = ~(in[0].unknown() | in[1].unknown());
         const Mask value = in[0].ones() ^ in[1].ones();
         return Range::with_bits(in.width(), ~value & known, value & known);
       }},
      {"bfe", bit_field},
      {"bfi", inserted},
      {"popc", bit_count},
      {"clz", bit_count},
      {"selp", selected},
  };
  return table;
}

bool is_plain_integer(const emulator::Type& type) {
  return type.bits <= 64 && !type.is_pair() &&
         (type.is_integer() || type.name == "pred" ||
          (type.name.starts_with('b') && !type.name.starts_with("bf")));
}

}  // namespace

std::optional<Mask> field_of(std::optional<Mask> start, std::optional<Mask> length) {
  return start && length && *start < 64 && *length > 0 && *length < 256
             ? std::optional(low_bits(static_cast<unsigned>(*length)) << *start)
             : std::nullopt;
}

Operation::Operation(const emulator::syntax::Instruction& instruction) : name(instruction.opcode) {
  for (const std::string_view modifier : instruction.modifiers) {
    if (const auto named = emulator::find_type(modifier)) {
      result_type = type.bits == 0 ? *named : result_type;
      type = *named;
    } else if (instruction.opcode != "ld") {
      name += '.';
      name += modifier;
    }
  }
}

bool Operation::is_on_integers() const {
  return is_plain_integer(type) && is_plain_integer(result_type);
}

Range result_of(const Operation& operation, Sources sources, unsigned width) {
  const auto rule = rules().find(operation.name);
  if (!operation.is_on_integers() || (rule == rules().end() && !operation.is_comparison())) {
    return Range::any(width);
  }
  const Inputs inputs{operation, sources};
  return (operation.is_comparison() ? compared(inputs) : rule->second(inputs))
      .resized(width, operation.result_type.is_signed());
}

std::optional<Range> given_outcome(const Operation& comparison, Sources sources,
                                   std::size_t position, bool outcome) {
  const Inputs in{comparison, sources};
  const std::string relation = comparison.name.substr(comparison.name.find('.') + 1);
  const auto allows = [&](std::string_view relations) {
    return (relations.find(relation) != std::string_view::npos) == outcome;
  };
  const bool first_may_be_less = allows("lt le lo ls ne");
  const bool first_may_be_more = allows("gt ge hi hs ne");
  const Interval own = in.numbers(position);
  const Interval other = in.numbers(1 - position);
  std::optional<Range> range = allows("eq le ge ls hs") ? in[0].both(in[1]) : std::nullopt;
  const auto add = [&](Interval numbers) {
    const auto part = numbers.low <= numbers.high
                          ? in[position].both(Range::within(in.width(), numbers))
                          : std::nullopt;
    if (part) {
      range = range ? range->either(*part) : part;
    }
  };
  if (position == 0 ? first_may_be_less : first_may_be_more) {
    add({own.low, std::min(own.high, other.high - 1)});
  }
  if (position == 0 ? first_may_be_more : first_may_be_less) {
    add({std::max(own.low, other.low + 1), own.high});
  }
  return range;
}

}  // namespace kerndiff::mutation
