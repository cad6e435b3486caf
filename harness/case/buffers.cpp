#include "harness/case/buffers.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "harness/case/rule_keys.hpp"
#include "harness/case/tensor_map_keys.hpp"
#include "harness/case/texture_keys.hpp"
#include "harness/model/numeral.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t any_number = std::numeric_limits<std::uint64_t>::max();

Buffer read_elements(const std::vector<JsonField>& fields, ScalarType type) {
  Buffer buffer = Buffer::filled(type, fields.size());
  for (std::size_t index = 0; index < fields.size(); ++index) {
    buffer.set(index, read_numeral(fields[index], type));
  }
  return buffer;
}

/// Contents give the argument's length, or must agree with it.
template <class Contents>
Contents fitted(Contents buffer, const JsonField& field, BufferSpec& argument,
                bool may_be_shorter = false) {
  if (may_be_shorter && buffer.size() < argument.count) {
    return buffer;
  }
  if (argument.count != 0 && argument.count != buffer.size()) {
    field.fail(fmt::format("the {} has {}, but the buffer's length is {}",
                           field.is_list() ? "list" : "array", counted(buffer.size(), "element"),
                           argument.count));
  }
  argument.count = buffer.size();
  return buffer;
}

Buffer read_list(const JsonField& field, ScalarType type) {
  Buffer buffer = read_elements(field.items(), type);
  if (buffer.size() == 0) {
    field.fail("the list is empty");
  }
  return buffer;
}

bool names_file(const std::optional<JsonField>& field) {
  return field && field->is_object() && field->find("file");
}

/// Calls `read` with the name in a field such as {"file": "x.npy"}.
template <class Read>
auto from_file(const JsonField& field, Read read) {
  field.allow_keys({"file"});
  const std::string name = field.at("file").text();
  try {
    return read(name);
  } catch (const Error& error) {
    field.at("file").fail(error.what());
  }
}

/// A list, or an array in a file, as the variant that `Contents` is.
template <class Contents>
Contents read_contents(const JsonField& field, ArrayFolder& folder, BufferSpec& argument,
                       bool may_be_shorter = false) {
  if (!field.is_object()) {
    return fitted(read_list(field, argument.type), field, argument, may_be_shorter);
  }
  ArrayFile file = from_file(field, [&](const std::string& name) {
    return folder.open(name, argument.type, buffer_size_limit);
  });
  argument.shape = file.shape;
  argument.files_digest += file.digest + std::string(name_of(argument.type));
  return fitted(std::move(file), field, argument, may_be_shorter);
}

std::vector<JsonField> two_items(const JsonField& field, std::string_view shape) {
  if (!field.is_list() || field.items().size() != 2) {
    field.fail(fmt::format("must be {}", shape));
  }
  return field.items();
}

void read_uniform(const JsonField& field, ScalarType type, Generator& generator) {
  const Buffer ends = read_elements(two_items(field, "[LOW, HIGH]"), type);
  const double low = to_double(type, ends[0]);
  const double high = to_double(type, ends[1]);
  const bool ordered =
      is_float(type) ? low <= high : to_integer(type, ends[0]) <= to_integer(type, ends[1]);
  if (!ordered || !std::isfinite(low) || !std::isfinite(high)) {
    field.fail("the two ends must be finite, and the low one first");
  }
  generator.kind = Generator::Kind::uniform;
  generator.first = ends[0];
  generator.second = ends[1];
}

void read_whole(const JsonField& field, ScalarType type, Generator& generator) {
  read_uniform(field, type, generator);
  generator.kind = Generator::Kind::whole;
  if (!is_float(type)) {
    return;
  }
  const double largest = std::ldexp(1.0, format_of(type).fraction_bits + 1);
  for (const JsonField& end : field.items()) {
    const double value = to_double(type, read_numeral(end, type));
    if (value != std::trunc(value) || std::abs(value) > largest) {
      end.fail(fmt::format("must be a whole number from -{0} to {0}, which {1} holds without gaps",
                           largest, name_of(type)));
    }
  }
}

Generator read_generator(const JsonField& field, const BufferSpec& argument) {
  field.allow_keys({"fill", "iota", "uniform", "whole", "random", "seed"});
  // The default seed is the argument's name: buffers differ, and moving a case changes nothing.
  Generator generator{.seed = short_digest(argument.name)};
  if (const auto seed = field.find("seed")) {
    generator.seed = seed->whole_number(0, any_number);
  }
  const auto is_given = [&](std::string_view key) { return field.find(key).has_value(); };
  if (std::ranges::count_if(std::array{"fill", "iota", "uniform", "whole", "random"}, is_given) !=
      1) {
    field.fail("a generator has exactly one of fill, iota, uniform, whole and random");
  }
  if (const auto fill = field.find("fill")) {
    generator.first = read_numeral(*fill, argument.type);
  } else if (const auto iota = field.find("iota")) {
    const std::vector<JsonField> items = two_items(*iota, "[START, STEP]");
    generator.kind = Generator::Kind::iota;
    generator.first = read_numeral(items[0], argument.type);
    generator.second = read_numeral(items[1], argument.type);
  } else if (const auto uniform = field.find("uniform")) {
    read_uniform(*uniform, argument.type, generator);
  } else if (const auto whole = field.find("whole")) {
    read_whole(*whole, argument.type, generator);
  } else {
    constexpr std::array<std::string_view, 2> kinds{"bits", "edges"};
    const bool is_bits = field.at("random").choice(kinds) == 0;
    generator.kind = is_bits ? Generator::Kind::bits : Generator::Kind::edges;
  }
  return generator;
}

void read_value(const Overlay& field, BufferSpec& argument) {
  for (const std::string_view key : with_rule_keys({"count", "input", "expected", "reference"})) {
    if (const auto stray = field.find(key)) {
      stray->fail("only a buffer has this key, and 'value' makes the argument no buffer");
    }
  }
  const JsonField value = field.at("value");
  argument.by_value = true;
  if (value.is_list()) {
    argument.input = fitted(read_list(value, argument.type), value, argument);
  } else {
    argument.input = read_elements({value}, argument.type);
    argument.count = 1;
  }
}

void read_buffer(const Overlay& field, ArrayFolder& folder, BufferSpec& argument) {
  const std::size_t longest = buffer_size_limit / size_of(argument.type);
  if (const auto count = field.find("count")) {
    if (count->number() > static_cast<double>(longest)) {
      count->fail(fmt::format("{} elements of {} are past the limit of {} MiB for a buffer",
                              count->numeral(), name_of(argument.type),
                              buffer_size_limit / mebibyte));
    }
    argument.count = count->whole_number(1, longest);
  }
  if (const auto input = field.find("input"); input && input->is_object() && !names_file(input)) {
    argument.input = read_generator(*input, argument);
  } else if (input) {
    argument.input = read_contents<decltype(argument.input)>(*input, folder, argument);
  }
  if (const auto expected = field.find("expected")) {
    const auto unordered = field.find("unordered");
    argument.expected = read_contents<std::variant<Buffer, ArrayFile>>(
        *expected, folder, argument, unordered && (unordered->is_object() || unordered->flag()));
  }
  if (const auto reference = field.find("reference")) {
    argument.reference = reference->text();
    if (argument.expected) {
      reference->fail("a buffer has 'expected' or 'reference', not both");
    }
    if (trim(argument.reference).empty()) {
      reference->fail("the expression is empty");
    }
  }
  if (argument.count == 0) {
    field.fail(
        "a buffer needs 'count', or a list in 'input' or 'expected'; a scalar needs 'value'");
  }
  read_rule_keys(field, argument);
}

ScalarType read_type(const Overlay& argument, const Combination& combination, ArrayFolder& folder) {
  for (const char* key : {"input", "expected"}) {
    if (const auto contents = argument.find(key); names_file(contents) && !argument.find("type")) {
      return from_file(*contents, [&](const std::string& name) { return folder.type_in(name); });
    }
  }
  const JsonField field = argument.at("type");
  if (!field.text().starts_with('$')) {
    return field.named<ScalarType>();
  }
  const auto found = combination.types.find(field.text());
  if (found == combination.types.end()) {
    field.fail(fmt::format("no axis of types is named '{}'", field.text().substr(1)));
  }
  return found->second;
}

}  // namespace

std::vector<Overlay> entries_of(const Overlay& manifest, std::string_view key) {
  std::vector<Overlay> fields;
  for (const JsonField& layer : manifest.layers()) {
    const auto args = layer.find(key);
    if (args && args->is_object() && &layer != manifest.layers().data()) {
      for (const std::string& name : args->keys()) {
        const auto named = std::ranges::find_if(fields, [&](const Overlay& field) {
          return field.layers()[0].is_object() && field.find("name") &&
                 field.at("name").text() == name;
        });
        if (named == fields.end()) {
          args->at(name).fail(
              fmt::format("there is no {} of this name", key == "args" ? "argument" : "buffer"));
        }
        named->cover_with(args->at(name));
      }
    } else if (args) {
      const bool is_taken_away = &layer != manifest.layers().data() && args->is_null();
      const std::vector<JsonField> items = is_taken_away ? std::vector<JsonField>{} : args->items();
      fields = std::vector<Overlay>(items.begin(), items.end());
    }
  }
  return fields;
}

BufferSpec read_buffer_spec(const Overlay& field, const Combination& combination,
                            ArrayFolder& folder) {
  field.allow_keys(
      with_rule_keys({"name", "type", "value", "count", "input", "expected", "reference",
                      "variable", "pointers", "tensor_map", "texture", "surface"}));
  BufferSpec argument;
  argument.name = field.at("name").text();
  static const RE2 identifier(R"([A-Za-z_]\w*(\.[A-Za-z_]\w*)*)");
  if (!RE2::FullMatch(argument.name, identifier)) {
    field.at("name").fail(
        "a name is letters, digits and underscores, and starts with no digit; dots join those of a "
        "struct and its member");
  }
  argument.type = read_type(field, combination, folder);
  if (field.find("value")) {
    read_value(field, argument);
  } else {
    read_buffer(field, folder, argument);
  }
  if (const auto variable = field.find("variable")) {
    argument.variable = variable->text();
    argument.by_value = false;
    if (trim(argument.variable).empty()) {
      variable->fail("the name is empty");
    }
  }
  if (const auto map = field.find("tensor_map")) {
    argument.tensor_map = read_tensor_map(*map, argument);
  }
  for (const bool is_surface : {false, true}) {
    if (const auto texture = field.find(is_surface ? "surface" : "texture")) {
      argument.texture = read_texture(*texture, argument, is_surface);
    }
  }
  return argument;
}

Buffer read_typed_value(const Overlay& field, const Combination& combination, ArrayFolder& folder) {
  BufferSpec value{.type = read_type(field, combination, folder)};
  read_value(field, value);
  return std::get<Buffer>(std::move(value.input));
}

void check_together(std::span<const BufferSpec> buffers, std::span<const Overlay> fields,
                    const Overlay& manifest) {
  const bool has_toolkit = manifest.find("reference_toolkit").has_value();
  const bool any_stated = std::ranges::any_of(buffers, &BufferSpec::states_result);
  std::set<std::string> names;
  std::set<std::string> variables;
  std::size_t total_size = 0;
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const BufferSpec& buffer = buffers[index];
    const Overlay& field = fields[index];
    if (!names.insert(buffer.name).second) {
      field.at("name").fail(fmt::format("an earlier {} is named '{}' too",
                                        manifest.find("buffers") ? "buffer" : "argument",
                                        buffer.name));
    }
    if (!buffer.variable.empty() && !variables.insert(buffer.variable).second) {
      field.at("variable").fail("an earlier buffer is this variable too");
    }
    total_size += buffer.count * size_of(buffer.type);
    if (total_size > case_size_limit) {
      field.fail(fmt::format("the buffers so far are past the limit of {} MiB for a case",
                             case_size_limit / mebibyte));
    }
    if (!buffer.states_result() && (has_toolkit || any_stated)) {
      refuse_rules_without_host(field, buffer.rule, has_toolkit);
    }
  }
}

}  // namespace kerndiff
