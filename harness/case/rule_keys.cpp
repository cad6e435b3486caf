#include "harness/case/rule_keys.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>
#include <iterator>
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

Tolerance read_tolerance(const JsonField& field, const BufferSpec& /*buffer*/) {
  field.allow_keys({"ulp", "abs", "rel"});
  const auto ulp = field.find("ulp");
  if (ulp.has_value() == (field.find("abs") || field.find("rel"))) {
    field.fail("a tolerance has either ulp, or one or both of abs and rel");
  }
  if (ulp) {
    return Tolerance::in_ulp(ulp->whole_number(0, std::numeric_limits<std::uint64_t>::max()));
  }
  const double absolute = read_margin(field.find("abs"));
  return Tolerance::within(absolute, read_margin(field.find("rel")));
}

std::string write_tolerance(const Rule& rule) {
  const Tolerance& tolerance = rule.tolerance;
  if (tolerance.is_absolute_relative()) {
    return fmt::format(R"({{"abs": {}, "rel": {}}})", tolerance.absolute, tolerance.relative);
  }
  return tolerance.is_in_ulp() ? fmt::format(R"({{"ulp": {}}})", tolerance.ulp) : "";
}

/// What every kind of terms asks of its buffer.
void check_takes_terms(const JsonField& field, const BufferSpec& buffer) {
  if (!is_float(buffer.type)) {
    field.fail("integers add up to the same in any order, so they need no such rule");
  }
  if (buffer.rule.has_terms()) {
    field.fail(fmt::format("the buffer has '{}' already", key_of(buffer.rule.terms)));
  }
  if (buffer.states_result()) {
    field.fail("the terms give the sum, so the buffer has no 'expected' or 'reference'");
  }
  if (buffer.rule.tolerance.is_absolute_relative()) {
    field.fail("the terms give the bound; a 'tolerance' may only say how many ulp each is off");
  }
}

void refuse_beside_terms(const JsonField& field, std::string_view key, const Rule& rule) {
  if (rule.has_terms()) {
    field.fail(fmt::format("a buffer has '{}' or '{}', not both", key_of(rule.terms), key));
  }
}

std::string read_expression(const JsonField& field) {
  if (trim(field.text()).empty()) {
    field.fail("the expression is empty");
  }
  return field.text();
}

Sum read_sum(const JsonField& field, const BufferSpec& buffer) {
  check_takes_terms(field, buffer);
  if (!field.is_object()) {
    field.choice(std::to_array<std::string_view>({"atomic"}));
    return {};
  }
  field.allow_keys({"of", "into", "terms"});
  Sum sum{.term = read_expression(field.at("of"))};
  if (const auto into = field.find("into")) {
    sum.into = read_expression(*into);
  } else if (buffer.count > 1) {
    field.fail(fmt::format("the buffer has {} elements, so 'into' must say which gets each term",
                           buffer.count));
  }
  if (const auto count = field.find("terms")) {
    sum.count = count->whole_number(1, term_count_limit);
  }
  return sum;
}

std::string write_sum(const Rule& rule) {
  const Sum* sum = std::get_if<Sum>(&rule.terms);
  if (sum == nullptr || rule.has_atomic_terms()) {
    return sum == nullptr ? "" : R"("atomic")";
  }
  ArgumentKeys keys{{"of", json_string(sum->term)}};
  if (!sum->into.empty()) {
    keys.emplace_back("into", json_string(sum->into));
  }
  if (sum->count != 0) {
    keys.emplace_back("terms", std::to_string(sum->count));
  }
  return object_text(keys);
}

constexpr auto matrix_layouts = std::to_array<std::string_view>({"row-major", "column-major"});

MatrixProduct::Value read_number_or_name(const JsonField& field) {
  std::string text = field.numeral();
  if (!text.empty() && (std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_')) {
    return text;
  }
  const double number = to_double(ScalarType::f64, read_numeral(field, ScalarType::f64));
  if (!std::isfinite(number)) {
    field.fail("must be finite");
  }
  return number;
}

/// The names and shapes are checked with the reference, which sees the other buffers too.
MatrixProduct read_matmul(const JsonField& field, const BufferSpec& buffer) {
  using enum MatrixProduct::Parameter;
  check_takes_terms(field, buffer);
  field.allow_keys({"a", "b", "c", "m", "n", "k", "lda", "ldb", "ldc", "alpha", "beta", "batch",
                    "stride_a", "stride_b", "stride_c", "accumulator", "layout", "transpose_a",
                    "transpose_b"});
  const auto flag = [&](std::string_view key) { return field.find(key) && field.at(key).flag(); };
  MatrixProduct product{
      .a = field.at("a").text(),
      .b = field.at("b").text(),
      .c = field.find("c") ? field.at("c").text() : "",
      .is_column_major = field.find("layout") && field.at("layout").choice(matrix_layouts) == 1,
      .transposes_a = flag("transpose_a"),
      .transposes_b = flag("transpose_b")};
  for (const std::string_view key : names_of(m)) {
    const auto parameter = *from_name<MatrixProduct::Parameter>(key);
    if (parameter == m || parameter == n || parameter == k || field.find(key)) {
      product.parameters[parameter] = read_number_or_name(field.at(key));
    }
  }
  if (const auto accumulator = field.find("accumulator")) {
    product.accumulator = accumulator->named<ScalarType>();
  }
  return product;
}

std::string write_matmul(const Rule& rule) {
  const auto* product = std::get_if<MatrixProduct>(&rule.terms);
  if (product == nullptr) {
    return "";
  }
  ArgumentKeys keys{{"a", json_string(product->a)}, {"b", json_string(product->b)}};
  const auto add_if = [&](bool is_given, std::string_view key, const std::string& text) {
    if (is_given) {
      keys.emplace_back(key, text);
    }
  };
  add_if(!product->c.empty(), "c", json_string(product->c));
  for (const auto& [parameter, value] : product->parameters) {
    const auto* name = std::get_if<std::string>(&value);
    keys.emplace_back(name_of(parameter), name != nullptr
                                              ? json_string(*name)
                                              : fmt::format("{}", std::get<double>(value)));
  }
  if (product->accumulator) {
    keys.emplace_back("accumulator", json_string(name_of(*product->accumulator)));
  }
  add_if(product->is_column_major, "layout", json_string(matrix_layouts[1]));
  add_if(product->transposes_a, "transpose_a", "true");
  add_if(product->transposes_b, "transpose_b", "true");
  return object_text(keys);
}

std::size_t read_unordered(const JsonField& field, const BufferSpec& buffer) {
  std::size_t record = 1;
  if (field.is_object()) {
    field.allow_keys({"record"});
    record = field.at("record").whole_number(1, buffer.count);
  } else if (!field.flag()) {
    return 0;
  }
  refuse_beside_terms(field, "unordered", buffer.rule);
  const auto length_of = [](const auto& contents) { return contents.size(); };
  for (const std::size_t count :
       {buffer.count, buffer.expected ? std::visit(length_of, *buffer.expected) : 0}) {
    if (count % record != 0) {
      field.fail(fmt::format("{} elements are no whole number of records of {}", count, record));
    }
  }
  return record;
}

std::string write_unordered(const Rule& rule) {
  const std::size_t record = rule.unordered_record;
  return record == 0 ? "" : record == 1 ? "true" : fmt::format(R"({{"record": {}}})", record);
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
bool suits_records(const IgnoredPart& part, const BufferSpec& buffer, std::size_t length) {
  const std::size_t record = length / buffer.count * buffer.rule.unordered_record;
  const bool has_whole_records =
      part.first % record == 0 && (part.last + 1) % record == 0 && part.every % record == 0;
  return (has_whole_records &&
          (part.bits == IgnoredPart{}.bits || part.last - part.first + 1 == length)) ||
         (part.every != 0 && record % part.every == 0 && part.last < part.every);
}

IgnoredPart read_part(const JsonField& field, const BufferSpec& buffer) {
  field.allow_keys({"elements", "bytes", "every", "bits"});
  const auto bytes = field.find("bytes");
  const auto range = bytes ? bytes : field.find("elements");
  const auto bits = field.find("bits");
  if ((!range && !bits) || (bytes && field.find("elements"))) {
    field.fail("a part has either elements or bytes, or only bits");
  }
  const std::size_t length = buffer.count * (bytes ? size_of(buffer.type) : 1);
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
    const Bits highest = all_bits(bytes ? ScalarType::u8 : buffer.type);
    if (part.bits == 0 || part.bits > highest) {
      bits->fail(fmt::format("must be a mask from 0x1 to {:#x}", highest));
    }
  }
  if (buffer.rule.is_unordered() && !suits_records(part, buffer, length)) {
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

std::string write_parts(const std::vector<IgnoredPart>& parts) {
  std::vector<std::string> texts;
  for (const IgnoredPart& part : parts) {
    ArgumentKeys keys{
        {part.in_bytes ? "bytes" : "elements", fmt::format("[{}, {}]", part.first, part.last)}};
    if (part.every != 0) {
      keys.emplace_back("every", std::to_string(part.every));
    }
    if (part.bits != IgnoredPart{}.bits) {
      keys.emplace_back("bits", fmt::format(R"("{:#x}")", part.bits));
    }
    texts.push_back(object_text(keys));
  }
  return parts.empty() ? "" : '[' + join(texts, ", ") + ']';
}

std::vector<IgnoredPart> read_ignore(const JsonField& field, const BufferSpec& buffer) {
  std::vector<IgnoredPart> parts;
  if (field.is_list() || field.is_object()) {
    for (const JsonField& item : parts_in(field)) {
      parts.push_back(read_part(item, buffer));
    }
  } else if (field.flag()) {
    parts.push_back({.last = buffer.count - 1});
  }
  return parts;
}

std::string write_ignore(const Rule& rule) {
  return write_parts(rule.ignored);
}

std::vector<ElementRange> read_exact(const JsonField& field, const BufferSpec& buffer) {
  refuse_beside_terms(field, "exact", buffer.rule);
  std::vector<ElementRange> ranges;
  for (const JsonField& item : parts_in(field)) {
    item.allow_keys({"elements", "every"});
    IgnoredPart part;
    read_range(item.at("elements"), buffer.count, part);
    if (const auto every = item.find("every")) {
      part.every = every->whole_number(part.last - part.first + 1, buffer.count);
    }
    const std::size_t record = buffer.rule.unordered_record;
    if (record != 0 && (part.last >= part.every || record % part.every != 0)) {
      item.fail("in an unordered buffer, the same elements of every record must be exact");
    }
    ranges.push_back({part.first, part.last, part.every});
  }
  return ranges;
}

std::string write_exact(const Rule& rule) {
  std::vector<IgnoredPart> parts;
  for (const auto& [first, last, every] : rule.exact) {
    parts.push_back({.first = first, .last = last, .every = every});
  }
  return write_parts(parts);
}

/// One key of a buffer that belongs to its rule.
struct RuleKey {
  std::string_view name;
  void (*read)(const JsonField&, BufferSpec&);
  /// Gives the value's text, or nothing if the rule does without the key.
  std::string (*write)(const Rule&);
};

template <auto Member, auto Read>
void read_into(const JsonField& field, BufferSpec& buffer) {
  buffer.rule.*Member = Read(field, buffer);
}

/// Each may be checked against those before it.
constexpr auto rule_keys = std::to_array<RuleKey>({
    {"tolerance", read_into<&Rule::tolerance, read_tolerance>, write_tolerance},
    {Sum::key, read_into<&Rule::terms, read_sum>, write_sum},
    {MatrixProduct::key, read_into<&Rule::terms, read_matmul>, write_matmul},
    {"unordered", read_into<&Rule::unordered_record, read_unordered>, write_unordered},
    {"exact", read_into<&Rule::exact, read_exact>, write_exact},
    {"ignore", read_into<&Rule::ignored, read_ignore>, write_ignore},
});

}  // namespace

std::vector<std::string_view> with_rule_keys(std::vector<std::string_view> keys) {
  std::ranges::transform(rule_keys, std::back_inserter(keys), &RuleKey::name);
  return keys;
}

void read_rule_keys(const Overlay& field, BufferSpec& buffer) {
  for (const RuleKey& key : rule_keys) {
    if (const auto value = field.find(key.name)) {
      key.read(*value, buffer);
    }
  }
}

void write_rule_keys(const Rule& rule, ArgumentKeys& keys) {
  for (const RuleKey& key : rule_keys) {
    if (std::string text = key.write(rule); !text.empty()) {
      keys.emplace_back(key.name, std::move(text));
    }
  }
}

void refuse_rules_without_host(const Overlay& field, const Rule& rule, bool has_toolkit) {
  if (rule.has_atomic_terms()) {
    field.at(Sum::key).fail(fmt::format(
        "{}, so no host build finds the terms; give them in 'of'",
        has_toolkit ? "a toolkit is the reference" : "another buffer states its result"));
  }
  if (const auto key = field.find(rule.is_unordered() ? "unordered" : "tolerance");
      key && !has_toolkit) {
    key->fail(
        "another buffer states its result, so this one must stay as it was; "
        "give it 'expected' or 'reference' too");
  }
}

}  // namespace kerndiff
