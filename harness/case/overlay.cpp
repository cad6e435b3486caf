#include "harness/case/overlay.hpp"

#include <fmt/core.h>

namespace kerndiff {

std::optional<JsonField> Overlay::find(std::string_view key) const {
  for (std::size_t index = layers_.size() - 1; index > 0; --index) {
    if (const auto field = layers_[index].find(key)) {
      return field->is_null() ? std::nullopt : field;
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

void Overlay::allow_keys(const std::vector<std::string_view>& keys) const {
  for (const JsonField& layer : layers_) {
    layer.allow_keys(keys);
  }
}

}  // namespace kerndiff
