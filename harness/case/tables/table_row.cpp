#include "harness/case/tables/table_row.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "harness/case/release_field.hpp"
#include "harness/case/tables/replay.hpp"
#include "harness/model/numeral.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_bounds = 16;
constexpr std::size_t most_hard_inputs = 1024;

std::vector<JsonField> items_up_to(const JsonField& field, std::size_t limit) {
  std::vector<JsonField> items = field.items();
  if (items.empty() || items.size() > limit) {
    field.fail(fmt::format("must list 1 to {} entries, not {}", limit, items.size()));
  }
  return items;
}

std::string read_identifier(const JsonField& field) {
  static const RE2 identifier(R"([A-Za-z]\w*)");
  if (!RE2::FullMatch(field.text(), identifier) || field.text().starts_with("kerndiff")) {
    field.fail("a name is letters, digits and underscores, and starts with a letter");
  }
  return field.text();
}

ScalarType type_or(const std::optional<JsonField>& field, ScalarType fallback) {
  return field ? read_table_type(*field) : fallback;
}

Operand read_operand(const JsonField& field, ScalarType type) {
  if (!field.is_object()) {
    return {read_identifier(field), type};
  }
  field.allow_keys({"name", "type", "range"});
  Operand operand{read_identifier(field.at("name")), type_or(field.find("type"), type)};
  if (const auto range = field.find("range")) {
    const std::vector<JsonField> ends = range->items();
    if (ends.size() != 2) {
      range->fail("must be [LOW, HIGH]");
    }
    operand.range = {read_numeral(ends[0], operand.type), read_numeral(ends[1], operand.type)};
    if (!is_ordered(operand.type, *operand.range) ||
        std::isinf(to_double(operand.type, operand.range->first)) ||
        std::isinf(to_double(operand.type, operand.range->last))) {
      range->fail("the two ends must be finite, and the low one first");
    }
  }
  return operand;
}

Tuple read_tuple(const JsonField& field, const std::vector<Operand>& operands) {
  const std::vector<JsonField> items = field.is_list() ? field.items() : std::vector{field};
  if (items.size() != operands.size()) {
    field.fail(
        fmt::format("must list {}, one for each operand", counted(operands.size(), "value")));
  }
  Tuple tuple;
  for (const JsonField& item : items) {
    tuple.push_back(read_numeral(item, operands[tuple.size()].type));
  }
  return tuple;
}

Formula read_formula(const JsonField& owner, const std::string& place, std::string_view key) {
  const JsonField field = owner.at(key);
  if (trim(field.numeral()).empty()) {
    field.fail("the expression is empty");
  }
  return {field.numeral(), fmt::format("{}.{}", place, key)};
}

Bound read_bound(const JsonField& field, const std::string& place) {
  Bound bound{.kind = Bound::Kind::none};
  for (const Bound::Kind kind : {Bound::Kind::ulp, Bound::Kind::absolute, Bound::Kind::relative}) {
    if (const auto limit = field.find(name_of(kind))) {
      if (bound.kind != Bound::Kind::none) {
        limit->fail("a bound has only one of ulp, abs and rel");
      }
      bound = {kind, read_formula(field, place, name_of(kind))};
    }
  }
  if (const auto undefined = field.find("undefined"); undefined && undefined->flag()) {
    if (bound.kind != Bound::Kind::none) {
      undefined->fail("an undefined result has no ulp, abs or rel");
    }
    bound.kind = Bound::Kind::undefined;
  }
  return bound;
}

bool names_mode(const JsonField& field, MathMode mode) {
  const std::vector<JsonField> items = field.is_list() ? field.items() : std::vector{field};
  return std::ranges::count(items, mode, &JsonField::named<MathMode>) > 0;
}

std::vector<Bound> read_bounds(const JsonField& list, const std::string& place, MathMode mode) {
  std::vector<Bound> bounds;
  std::size_t index = 0;
  for (const JsonField& field : items_up_to(list, most_bounds)) {
    field.allow_keys(
        {"ulp", "abs", "rel", "undefined", "where", "with", "from", "before", "special_values"});
    const std::string own_place = fmt::format("{}.bounds[{}]", place, index++);
    Bound bound = read_bound(field, own_place);
    if (field.find("where")) {
      bound.where = read_formula(field, own_place, "where");
    }
    if (const auto special = field.find("special_values")) {
      bound.checks_special_values = special->flag();
    }
    bound.from = read_release(field.find("from"));
    bound.before = read_release(field.find("before"));
    if (!bound.before.empty() && bound.before <= bound.from) {
      field.at("before").fail("must be a later release than 'from'");
    }
    if (const auto with = field.find("with"); !with || names_mode(*with, mode)) {
      bounds.push_back(std::move(bound));
    }
  }
  return bounds;
}

/// A row with one output states it in its own keys. One with several may state there what they
/// share.
void read_rules(const JsonField& field, const std::string& place, MathMode mode,
                SweepOutput& output) {
  const Bound single = read_bound(field, place);
  if (single.kind != Bound::Kind::none) {
    output.bounds = {single};
  }
  if (const auto list = field.find("bounds")) {
    if (single.kind != Bound::Kind::none) {
      list->fail(fmt::format("give either 'bounds' or '{}'", name_of(single.kind)));
    }
    output.bounds = read_bounds(*list, place, mode);
  }
  if (const auto rounding = field.find("rounding")) {
    output.rounding = rounding->named<Direction>();
  }
}

}  // namespace

ScalarType read_table_type(const JsonField& field) {
  const auto type = field.named<ScalarType>();
  // A sweep's loops are written for IEEE formats of 16 bits and more.
  if (is_float(type) && (size_of(type) < 2 || !format_of(type).has_infinity)) {
    field.fail(
        fmt::format("a function table does not take {}; write an ordinary case with a 'reference'",
                    name_of(type)));
  }
  return type;
}

Sweep read_function(const TableRow& row) {
  const JsonField& field = row.field;
  Sweep sweep{.statement = (field.find("outputs") ? "" : "out = ") + field.at("call").text(),
              .operands = {{"x", row.type}},
              .from = read_release(field.find("from"))};
  if (const auto operands = field.find("operands")) {
    sweep.operands.clear();
    for (const JsonField& item : items_up_to(*operands, most_operands)) {
      Operand operand = read_operand(item, row.type);
      if (std::ranges::count(sweep.operands, operand.name, &Operand::name) > 0) {
        item.fail(fmt::format("an earlier operand is named '{}' too", operand.name));
      }
      sweep.operands.push_back(std::move(operand));
    }
  }
  if (const auto hard = field.find("hard")) {
    for (const JsonField& item : items_up_to(*hard, most_hard_inputs)) {
      sweep.hard.push_back(read_tuple(item, sweep.operands));
    }
  }
  if (const auto slow = field.find("slow")) {
    sweep.is_slow = slow->flag();
  }
  return sweep;
}

std::vector<SweepOutput> read_outputs(const TableRow& row, MathMode mode) {
  SweepOutput shared{.name = "out", .type = type_or(row.field.find("result"), row.type)};
  read_rules(row.field, row.place, mode, shared);
  const auto list = row.field.find("outputs");
  if (!list) {
    shared.reference = read_formula(row.field, row.place, "reference");
    return {shared};
  }
  if (const auto stray = row.field.find("reference")) {
    stray->fail("with 'outputs', each of them has its own reference");
  }
  std::vector<SweepOutput> outputs;
  for (const JsonField& field : items_up_to(*list, most_outputs)) {
    field.allow_keys({"name", "type", "reference", "rounding", "ulp", "abs", "rel", "bounds"});
    const std::string place = fmt::format("{}.outputs[{}]", row.place, outputs.size());
    SweepOutput output = shared;
    output.name = read_identifier(field.at("name"));
    if (std::ranges::count(outputs, output.name, &SweepOutput::name) > 0) {
      field.at("name").fail(fmt::format("an earlier output is named '{}' too", output.name));
    }
    output.type = type_or(field.find("type"), shared.type);
    output.reference = read_formula(field, place, "reference");
    read_rules(field, place, mode, output);
    outputs.push_back(std::move(output));
  }
  return outputs;
}

}  // namespace kerndiff
