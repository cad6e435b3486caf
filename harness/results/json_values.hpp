#pragma once

// What the writers and readers of results.json share.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/error.hpp"
#include "harness/support/names.hpp"

namespace kerndiff::records {

using Written = nlohmann::ordered_json;
using Read = nlohmann::json;

template <class Value, class Convert = std::identity>
Written or_null(const std::optional<Value>& value, Convert convert = {}) {
  return value ? Written(convert(*value)) : Written(nullptr);
}

inline Written or_null(const std::string& text) {
  return text.empty() ? Written(nullptr) : Written(text);
}

template <class Item, class Convert>
Written list_of(const std::vector<Item>& items, Convert convert) {
  Written list = Written::array();
  for (const Item& item : items) {
    list.push_back(convert(item));
  }
  return list;
}

inline std::string one_line(const Written& value) {
  return value.dump(-1, ' ', false, Written::error_handler_t::replace);
}

/// The library's message without its "[json.exception.ID]".
inline std::string cause_of(const std::exception& error) {
  const std::string text = error.what();
  return text.starts_with("[json.") ? text.substr(text.find("] ") + 2) : text;
}

template <class Value>
Value as(const Read& value) {
  if constexpr (std::is_enum_v<Value>) {
    const std::optional<Value> named = from_name<Value>(value.get<std::string>());
    if (!named) {
      throw Error("{} is unknown", value.dump().substr(0, 40));
    }
    return *named;
  } else {
    return value.get<Value>();
  }
}

/// Calls `use(value)` unless the field is absent or null. An error from it gains the key.
template <class Use>
void with(const Read& object, const char* key, Use use) {
  if (!object.is_object()) {
    throw Error("must be an object, not {}", object.type_name());
  }
  if (const auto found = object.find(key); found != object.end() && !found->is_null()) {
    try {
      use(*found);
    } catch (const std::exception& error) {
      throw Error("{}: {}", key, cause_of(error));
    }
  }
}

/// These leave `target` as it is if the field is absent, so that every older file opens.
template <class Value>
void take(const Read& object, const char* key, Value& target) {
  with(object, key, [&](const Read& value) { target = as<Value>(value); });
}

template <class Value>
void take(const Read& object, const char* key, std::optional<Value>& target) {
  target = object.contains(key) ? std::nullopt : target;
  with(object, key, [&](const Read& value) { target = as<Value>(value); });
}

template <class Item, class Convert>
void take_list(const Read& object, const char* key, std::vector<Item>& target, Convert convert) {
  with(object, key, [&](const Read& list) {
    for (const Read& item : list.get_ref<const Read::array_t&>()) {
      target.push_back(convert(item));
    }
  });
}

template <class Value>
Value need(const Read& object, const char* key) {
  std::optional<Value> value;
  take(object, key, value);
  if (!value) {
    throw Error("the key '{}' is missing", key);
  }
  return *value;
}

}  // namespace kerndiff::records
