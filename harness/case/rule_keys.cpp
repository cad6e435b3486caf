#include "harness/case/rule_keys.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "harness/model/numeral.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

double read_margin(const std::optional<JsonField>& field) {
  if (!field) {
    return 0;
  }
  const double margin = to_double(ScalarType::f64, read_numeral(*field, ScalarType::f64));
  if (!std::isfinite(margin) || margin < 0) {
    field->fail("must be finite and not negative");
  }
  return margin;
}

Tolerance read_tolerance(const JsonField& field) {
  field.allow_keys({"ulp", "abs", "rel"});
  const auto ulp = field.find("ulp");
  if (ulp.has_value() == (field.find("abs") || field.find("rel"))) {
    field.fail("a tolerance has either ulp, or one or both of abs and rel");
  }
  if (ulp) {
    return {.kind = Tolerance::Kind::ulp,
            .ulp = ulp->whole_number(0, std::numeric_limits<std::uint64_t>::max())};
  }
  return {.kind = Tolerance::Kind::absolute_relative,
          .absolute = read_margin(field.find("abs")),
          .relative = read_margin(field.find("rel"))};
}

std::string read_expression(const JsonField& field) {
  if (trim(field.text()).empty()) {
    field.fail("the expression is empty");
  }
  return field.text();
}

SumTerms read_terms(const JsonField& field, const BufferSpec& argument) {
  field.allow_keys({"of", "into", "terms"});
  SumTerms terms{.term = read_expression(field.at("of"))};
  if (const auto into = field.find("into")) {
    terms.into = read_expression(*into);
  } else if (argument.count > 1) {
    field.fail(fmt::format("the buffer has {} elements, so 'into' must say which gets each term",
                           argument.count));
  }
  if (const auto count = field.find("terms")) {
    terms.count = count->whole_number(1, term_count_limit);
  }
  return terms;
}

void read_sum(const JsonField& field, BufferSpec& argument) {
  if (!is_float(argument.type)) {
    field.fail("integers add up to the same in any order, so they need no such rule");
  }
  if (argument.states_result()) {
    field.fail("the terms give the sum, so the buffer has no 'expected' or 'reference'");
  }
  if (argument.tolerance.kind == Tolerance::Kind::absolute_relative) {
    field.fail("the terms give the bound; a 'tolerance' may only say how many ulp each is off");
  }
  argument.tolerance.kind = Tolerance::Kind::sum;
  if (field.is_object()) {
    argument.terms = read_terms(field, argument);
  } else {
    field.choice(std::to_array<std::string_view>({"atomic"}));
  }
}

void read_unordered(const JsonField& field, BufferSpec& argument) {
  if (field.is_object()) {
    field.allow_keys({"record"});
    argument.unordered_record = field.at("record").whole_number(1, argument.count);
  } else {
    argument.unordered_record = field.flag() ? 1 : 0;
  }
  const std::size_t record = argument.unordered_record;
  if (record != 0 && argument.tolerance.kind == Tolerance::Kind::sum) {
    field.fail("a buffer has 'sum' or 'unordered', not both");
  }
  const auto length_of = [](const auto& contents) { return contents.size(); };
  for (const std::size_t count :
       {argument.count, argument.expected ? std::visit(length_of, *argument.expected) : 0}) {
    if (record != 0 && count % record != 0) {
      field.fail(fmt::format("{} elements are no whole number of records of {}", count, record));
    }
  }
}

void read_range(const JsonField& field, std::size_t length, IgnoredPart& part) {
  const std::vector<JsonField> ends = field.is_list() ? field.items() : std::vector{field, field};
  if (ends.size() != 2) {
    field.fail("must be one place, or [FIRST, LAST]");
  }
  part.first = ends[0].whole_number(0, length - 1);
  part.last = ends[1].whole_number(part.first, length - 1);
}

/// Records change places, so all of them must have the same parts ignored, unless they drop out.
bool suits_records(const IgnoredPart& part, const BufferSpec& argument, std::size_t length) {
  const std::size_t record = length / argument.count * argument.unordered_record;
  const bool has_whole_records =
      part.first % record == 0 && (part.last + 1) % record == 0 && part.every % record == 0;
  return (has_whole_records &&
          (part.bits == IgnoredPart{}.bits || part.last - part.first + 1 == length)) ||
         (part.every != 0 && record % part.every == 0 && part.last < part.every);
}

IgnoredPart read_part(const JsonField& field, const BufferSpec& argument) {
  field.allow_keys({"elements", "bytes", "every", "bits"});
  const auto bytes = field.find("bytes");
  const auto range = bytes ? bytes : field.find("elements");
  const auto bits = field.find("bits");
  if ((!range && !bits) || (bytes && field.find("elements"))) {
    field.fail("a part has either elements or bytes, or only bits");
  }
  const std::size_t length = argument.count * (bytes ? size_of(argument.type) : 1);
  IgnoredPart part{.in_bytes = bytes.has_value(), .last = length - 1};
  if (range) {
    read_range(*range, length, part);
  }
  if (const auto every = field.find("every")) {
    if (!range) {
      every->fail("only elements or bytes can repeat");
    }
    part.every = every->whole_number(part.last - part.first + 1, length);
  }
  if (bits) {
    part.bits = read_numeral(*bits, ScalarType::u64);
    const Bits highest = all_bits(bytes ? ScalarType::u8 : argument.type);
    if (part.bits == 0 || part.bits > highest) {
      bits->fail(fmt::format("must be a mask from 0x1 to {:#x}", highest));
    }
  }
  if (argument.unordered_record != 0 && !suits_records(part, argument, length)) {
    field.fail("in an unordered buffer, ignore whole records, or the same part of every record");
  }
  return part;
}

std::vector<JsonField> parts_in(const JsonField& field) {
  std::vector<JsonField> items = field.is_list() ? field.items() : std::vector{field};
  if (items.size() > ignored_part_limit) {
    field.fail(fmt::format("has more than {} parts; 'every' repeats one", ignored_part_limit));
  }
  return items;
}

void read_ignore(const JsonField& field, BufferSpec& argument) {
  if (!field.is_list() && !field.is_object()) {
    argument.ignored.assign(field.flag() ? 1 : 0, {.last = argument.count - 1});
    return;
  }
  for (const JsonField& item : parts_in(field)) {
    argument.ignored.push_back(read_part(item, argument));
  }
}

void read_exact(const JsonField& field, BufferSpec& argument) {
  if (argument.tolerance.kind == Tolerance::Kind::sum) {
    field.fail("a buffer has 'sum' or 'exact', not both");
  }
  for (const JsonField& item : parts_in(field)) {
    item.allow_keys({"elements", "every"});
    IgnoredPart part;
    read_range(item.at("elements"), argument.count, part);
    if (const auto every = item.find("every")) {
      part.every = every->whole_number(part.last - part.first + 1, argument.count);
    }
    const std::size_t record = argument.unordered_record;
    if (record != 0 && (part.last >= part.every || record % part.every != 0)) {
      item.fail("in an unordered buffer, the same elements of every record must be exact");
    }
    argument.tolerance.exact.push_back({part.first, part.last, part.every});
  }
}

}  // namespace

void read_rule_keys(const Overlay& field, BufferSpec& argument) {
  if (const auto tolerance = field.find("tolerance")) {
    argument.tolerance = read_tolerance(*tolerance);
  }
  if (const auto sum = field.find("sum")) {
    read_sum(*sum, argument);
  }
  if (const auto unordered = field.find("unordered")) {
    read_unordered(*unordered, argument);
  }
  if (const auto ignore = field.find("ignore")) {
    read_ignore(*ignore, argument);
  }
  if (const auto exact = field.find("exact")) {
    read_exact(*exact, argument);
  }
}

}  // namespace kerndiff
