#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/json_field.hpp"

namespace kerndiff {

/// An object of a manifest, seen through later objects that replace some of its keys. Each value
/// keeps its own place in the file, for messages.
class Overlay {
 public:
  explicit Overlay(const JsonField& base) : layers_{base} {}

  /// A key whose value there is null is taken away.
  void cover_with(const JsonField& layer) { layers_.push_back(layer); }

  /// The base first.
  const std::vector<JsonField>& layers() const { return layers_; }

  std::optional<JsonField> find(std::string_view key) const;
  JsonField at(std::string_view key) const;
  void allow_keys(const std::vector<std::string_view>& keys) const;
  [[noreturn]] void fail(std::string_view cause) const { layers_.back().fail(cause); }

 private:
  std::vector<JsonField> layers_;
};

}  // namespace kerndiff
