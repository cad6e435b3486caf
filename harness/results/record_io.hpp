#pragma once

// A struct of results.json lists its fields once, for both directions:
//
//   template <class Io>
//   void fields(Io& io, Of<Io, Rerun>& rerun) {
//     io.required("status", rerun.status);
//     io("reason", rerun.reason);
//   }
//
// A Writer appends them in that order. A Reader leaves a field as it is if its key is absent, so
// that every older file opens. Enums, optionals, lists and such structs nest freely.
//
// A third argument says how to store a value, or each value inside an optional or a list. It is a
// function that stands in for `fields`, a Conversion, or a WrittenAs.

#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "harness/support/error.hpp"
#include "harness/support/names.hpp"

namespace kerndiff::records {

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

/// The value that `fields` gets, which only a Reader may change.
template <class Io, class Value>
using Of = std::conditional_t<Io::is_reading, Value, const Value>;

/// For a value that is stored as another: `write` gives that one, and `read` takes its JSON.
template <class Write, class Read>
struct Conversion {
  Write write;
  Read read;
};
template <class Write, class Read>
Conversion(Write, Read) -> Conversion<Write, Read>;

/// For a value that is cut short or rounded on its way out, and read back as it stands.
template <class Write>
struct WrittenAs {
  Write write;
};
template <class Write>
WrittenAs(Write) -> WrittenAs<Write>;

/// Stores a struct by its `fields`, which take `context` as further arguments.
template <class... Context>
constexpr auto by_fields(Context... context) {
  return [context...](auto& io, auto& value) { fields(io, value, context...); };
}
using ByFields = decltype(by_fields());

template <class Value>
concept Nullable = requires(Value value) {
  *value;
  value.reset();
};

template <class Value>
concept List = std::is_same_v<Value, std::vector<typename Value::value_type>> ||
               std::is_same_v<Value, std::span<const typename Value::value_type>>;

/// A number, a string or a map of them, which the JSON library stores by itself.
template <class Value>
concept Plain = !Nullable<Value> && !List<Value> && std::is_constructible_v<OrderedJson, Value>;

inline std::string one_line(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

/// The library's message without its "[json.exception.ID]".
inline std::string cause_of(const std::exception& error) {
  const std::string text = error.what();
  return text.starts_with("[json.") ? text.substr(text.find("] ") + 2) : text;
}

/// Writes the fields of one object straight into text.
class Writer {
 public:
  static constexpr bool is_reading = false;

  enum class Layout {
    one_line,
    /// Each field has a line, and so has each record in a field's list.
    file,
  };

  /// The object whose fields `list(writer)` names.
  template <class ListFields>
  static std::string text_of(Layout layout, ListFields list) {
    std::string text = "{";
    Writer writer(text, layout);
    list(writer);
    text += layout == Layout::file ? "\n}\n" : "}";
    return text;
  }

  template <class Value, class How = ByFields>
  void operator()(std::string_view key, const Value& value, const How& how = by_fields()) {
    text_ += text_.ends_with('{') ? "" : ",";
    text_ += layout_ == Layout::file ? "\n  \"" : "\"";
    text_ += key;
    text_ += layout_ == Layout::file ? "\": " : "\":";
    put(value, how);
  }

  /// A field without which a Reader refuses the object.
  void required(std::string_view key, const auto& value, const auto&... how) {
    (*this)(key, value, how...);
  }

  /// A field that is null in the place of an empty or zero value.
  template <class Value>
  void or_null(std::string_view key, const Value& value, const auto&... how) {
    if (value == Value{}) {
      (*this)(key, nullptr);
    } else {
      (*this)(key, value, how...);
    }
  }

  /// A field that is left out in the place of an empty, zero or false value.
  template <class Value>
  void unless_empty(std::string_view key, const Value& value, const auto&... how) {
    if (value != Value{}) {
      (*this)(key, value, how...);
    }
  }

  /// A field for other readers of the file, which follows from the rest and is not read back.
  void derived(std::string_view key, const auto& compute) { (*this)(key, compute()); }

 private:
  Writer(std::string& text, Layout layout) : text_(text), layout_(layout) {}

  template <class Value, class How>
  void put(const Value& value, const How& how) {
    if constexpr (requires { how.write(value); }) {
      put(how.write(value), by_fields());
    } else if constexpr (Nullable<Value>) {
      if (value) {
        put(*value, how);
      } else {
        text_ += "null";
      }
    } else if constexpr (List<Value>) {
      put_list(value, how);
    } else if constexpr (std::is_enum_v<Value>) {
      put(name_of(value), how);
    } else if constexpr (std::is_integral_v<Value>) {
      text_ += fmt::format("{}", value);
    } else if constexpr (Plain<Value>) {
      text_ += one_line(value);
    } else {
      text_ += '{';
      Writer inner(text_, Layout::one_line);
      how(inner, value);
      text_ += '}';
    }
  }

  template <class Items, class How>
  void put_list(const Items& items, const How& how) {
    const bool has_lines =
        layout_ == Layout::file && !Plain<typename Items::value_type> && !items.empty();
    text_ += '[';
    for (const auto& item : items) {
      text_ += &item == items.data() ? "" : ",";
      text_ += has_lines ? "\n    " : "";
      put(item, how);
    }
    text_ += has_lines ? "\n  ]" : "]";
  }

  std::string& text_;
  Layout layout_;
};

/// Reads the fields of one object, and answers a Writer's calls. It throws "KEY: CAUSE", with a key
/// for each level.
class Reader {
 public:
  static constexpr bool is_reading = true;

  explicit Reader(const Json& object) : object_(object) {
    if (!object.is_object()) {
      throw Error("must be an object, not {}", object.type_name());
    }
  }

  /// Whether the key is there, be it with null.
  bool has(const char* key) const { return object_.contains(key); }

  /// Null empties an optional, and leaves anything else as it is. Says whether there was a value.
  template <class Value, class How = ByFields>
  bool operator()(const char* key, Value& value, const How& how = by_fields()) const {
    const auto found = object_.find(key);
    if (found == object_.end()) {
      return false;
    }
    if (found->is_null()) {
      if constexpr (Nullable<Value>) {
        value.reset();
      }
      return false;
    }
    try {
      get(*found, value, how);
    } catch (const std::exception& error) {
      throw Error("{}: {}", key, cause_of(error));
    }
    return true;
  }

  void required(const char* key, auto& value, const auto&... how) const {
    if (!(*this)(key, value, how...)) {
      throw Error("the key '{}' is missing", key);
    }
  }

  void or_null(const char* key, auto& value, const auto&... how) const {
    (*this)(key, value, how...);
  }

  void unless_empty(const char* key, auto& value, const auto&... how) const {
    (*this)(key, value, how...);
  }

  static void derived(const char* /*key*/, const auto& /*compute*/) {}

 private:
  template <class Value, class How>
  static void get(const Json& json, Value& value, const How& how) {
    if constexpr (requires { how.write(value), how.read(json); }) {
      value = how.read(json);
    } else if constexpr (requires { how.write(value); }) {
      get(json, value, by_fields());
    } else if constexpr (Nullable<Value>) {
      std::remove_cvref_t<decltype(*value)> inner{};
      get(json, inner, how);
      store(value, std::move(inner));
    } else if constexpr (List<Value>) {
      get_list(json, value, how);
    } else if constexpr (std::is_enum_v<Value>) {
      value = named<Value>(json);
    } else if constexpr (Plain<Value>) {
      value = json.get<Value>();
    } else {
      Reader inner(json);
      how(inner, value);
    }
  }

  template <class Item, class How>
  static void get_list(const Json& json, std::vector<Item>& items, const How& how) {
    if (!json.is_array()) {
      throw Error("type must be array, but is {}", json.type_name());
    }
    items.reserve(items.size() + json.size());
    for (const Json& item : json) {
      get(item, items.emplace_back(), how);
    }
  }

  template <class Enum>
  static Enum named(const Json& json) {
    const std::optional<Enum> value = from_name<Enum>(json.get<std::string>());
    if (!value) {
      throw Error("{} is unknown", json.dump().substr(0, 40));
    }
    return *value;
  }

  template <class Value>
  static void store(std::optional<Value>& place, Value value) {
    place = std::move(value);
  }

  template <class Value>
  static void store(std::shared_ptr<const Value>& place, Value value) {
    place = std::make_shared<const Value>(std::move(value));
  }

  const Json& object_;
};

}  // namespace kerndiff::records
