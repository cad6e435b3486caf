#include "harness/support/json_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using nlohmann::json;

constexpr std::size_t depth_limit = 32;

/// A first pass, for what the tree cannot show: syntax errors with their place, and doubled keys.
class Checker : public nlohmann::json_sax<json> {
 public:
  explicit Checker(std::string_view source) : source_(source) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    return keys_.back().insert(name).second ||
           refuse(fmt::format("{}: the key stands twice", name));
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const json::exception& error) override {
    const std::string_view before = source_.substr(0, position - 1);
    const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    // The library's text is "[json.exception.ID] CAUSE" or "[...] ... while parsing X - CAUSE".
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    const std::string_view word = source_.substr(before.size());
    if (word.starts_with("NaN") || word.starts_with("Infinity")) {
      cause = R"(write it as a string: "nan", "inf" or "-inf")";
    }
    return refuse(fmt::format(
        "line {}, column {}: {}: {}", std::ranges::count(before, '\n') + 1, column,
        position > source_.size() ? "the file is cut short" : "not JSON", shortened(cause, 160)));
  }

  const std::string& problem() const { return problem_; }

 private:
  bool enter() {
    keys_.emplace_back();
    return keys_.size() <= depth_limit ||
           refuse(fmt::format("nested more than {} levels deep", depth_limit));
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }
  bool refuse(std::string problem) {
    problem_ = std::move(problem);
    return false;
  }

  std::string_view source_;
  std::vector<std::set<std::string>> keys_;
  std::string problem_;
};

/// Such as ".args[1].input". Worked out only on failure, so that fields cost nothing to make.
std::optional<std::string> path_to(const json& from, const json* target) {
  if (&from == target) {
    return "";
  }
  if (from.is_structured()) {
    for (const auto& entry : from.items()) {
      if (const auto rest = path_to(entry.value(), target)) {
        return (from.is_array() ? "[" + entry.key() + "]" : "." + entry.key()) + *rest;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

JsonFile::JsonFile(Path path, std::size_t size_limit) : path_(std::move(path)) {
  const std::string source = read_file(path_, size_limit);
  constexpr bool with_comments = true;
  Checker checker(source);
  if (!json::sax_parse(source, &checker, json::input_format_t::json, true, with_comments)) {
    throw Error("{}: {}", path_.string(), checker.problem());
  }
  root_ = std::make_unique<json>(json::parse(source, nullptr, true, with_comments));
}

JsonFile::~JsonFile() = default;

void JsonField::fail(std::string_view cause) const {
  std::string place = path_to(*file_->root_, value_).value_or("");
  if (place.starts_with('.')) {
    place.erase(0, 1);
  }
  throw Error("{}: {}{}{}", file_->path_.string(), shortened(place, 120), place.empty() ? "" : ": ",
              cause);
}

void JsonField::require(bool holds, std::string_view kind) const {
  if (!holds) {
    fail(fmt::format("must be {}, not {}", kind, shortened(value_->dump(), 40)));
  }
}

bool JsonField::is_null() const {
  return value_->is_null();
}

bool JsonField::is_list() const {
  return value_->is_array();
}

bool JsonField::is_object() const {
  return value_->is_object();
}

std::string JsonField::text() const {
  require(value_->is_string(), "a string");
  const auto& contents = value_->get_ref<const std::string&>();
  require(contents.find('\0') == std::string::npos, "free of null characters");
  return contents;
}

bool JsonField::flag() const {
  require(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double JsonField::number() const {
  require(value_->is_number(), "a number");
  return value_->get<double>();
}

std::uint64_t JsonField::whole_number(std::uint64_t low, std::uint64_t high) const {
  std::optional<std::uint64_t> whole;
  if (value_->is_number_unsigned()) {
    whole = value_->get<std::uint64_t>();
  } else if (value_->is_number()) {
    const double real = number();
    if (real >= 0 && real < 0x1p53 && real == std::floor(real)) {
      whole = static_cast<std::uint64_t>(real);
    }
  }
  require(whole && *whole >= low && *whole <= high,
          fmt::format("a whole number from {} to {}", low, high));
  return *whole;
}

std::string JsonField::numeral() const {
  if (value_->is_string()) {
    return text();
  }
  require(value_->is_number(), "a number");
  // The parser makes an integer signed only if it has a minus sign.
  const bool is_minus_zero = value_->type() == json::value_t::number_integer && *value_ == 0;
  return is_minus_zero ? "-0" : value_->dump();
}

std::vector<JsonField> JsonField::items() const {
  require(is_list(), "a list");
  std::vector<JsonField> fields;
  fields.reserve(value_->size());
  for (const json& item : *value_) {
    fields.emplace_back(*file_, item);
  }
  return fields;
}

std::vector<std::string> JsonField::texts() const {
  std::vector<std::string> all;
  for (const JsonField& item : items()) {
    all.push_back(item.text());
  }
  return all;
}

std::vector<std::string> JsonField::keys() const {
  require(is_object(), "an object");
  std::vector<std::string> all;
  for (const auto& entry : value_->items()) {
    all.push_back(entry.key());
  }
  return all;
}

void JsonField::allow_keys(const std::vector<std::string_view>& keys) const {
  require(is_object(), "an object");
  for (const auto& entry : value_->items()) {
    if (std::ranges::find(keys, entry.key()) == keys.end()) {
      JsonField(*file_, entry.value())
          .fail(fmt::format("unknown key; the keys here are {}", fmt::join(keys, ", ")));
    }
  }
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
  require(is_object(), "an object");
  const auto found = value_->find(key);
  return found == value_->end() ? std::nullopt : std::optional(JsonField(*file_, *found));
}

JsonField JsonField::at(std::string_view key) const {
  const std::optional<JsonField> field = find(key);
  if (!field) {
    fail(fmt::format("the key '{}' is missing", key));
  }
  return *field;
}

std::size_t JsonField::choice(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, text());
  require(found != choices.end(), fmt::format("one of {}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

std::string JsonField::canonical() const {
  return value_->dump();
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace kerndiff
