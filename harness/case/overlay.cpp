#include "harness/case/overlay.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace kerndiff {

std::optional<JsonField> Overlay::find(std::string_view key) const {
  for (std::size_t index = layers_.size() - 1; index > 0; --index) {
    if (const auto field = layers_[index].find(key)) {
      return is_null(*field) ? std::nullopt : field;
    }
  }
  return layers_[0].find(key);
}

JsonField Overlay::at(std::string_view key) const {
  const std::optional<JsonField> field = find(key);
  if (!field) {
    layers_[0].fail(fmt::format("the key '{}' is missing", key));
  }
  return *field;
}

void Overlay::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const JsonField& layer : layers_) {
    layer.allow_keys(keys);
  }
}

bool is_null(const JsonField& field) {
  return !field.is_list() && !field.is_object() && field.canonical() == "null";
}

std::vector<std::string> keys_of(const JsonField& object) {
  if (!object.is_object()) {
    object.fail("must be an object");
  }
  const auto copy = nlohmann::json::parse(object.canonical());
  std::vector<std::string> keys;
  for (const auto& entry : copy.items()) {
    keys.push_back(entry.key());
  }
  return keys;
}

}  // namespace kerndiff
