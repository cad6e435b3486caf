#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/files.hpp"
#include "harness/support/names.hpp"

namespace kerndiff {

class JsonFile;

/// A value in a JSON file that people write. Each accessor throws "FILE: KEY: CAUSE" if the value
/// is not of the kind asked for. It is valid while its JsonFile lives.
class JsonField {
 public:
  JsonField(const JsonFile& file, const nlohmann::json& value) : file_(&file), value_(&value) {}

  [[noreturn]] void fail(std::string_view cause) const;

  bool is_null() const;
  bool is_list() const;
  bool is_object() const;

  std::string text() const;
  bool flag() const;
  double number() const;
  std::uint64_t whole_number(std::uint64_t low, std::uint64_t high) const;
  /// A string as it is, or a number spelled so that nothing of it is lost.
  std::string numeral() const;

  std::vector<JsonField> items() const;
  std::vector<std::string> texts() const;

  /// Those of an object, sorted.
  std::vector<std::string> keys() const;
  /// Refuses an object with any other key.
  void allow_keys(const std::vector<std::string_view>& keys) const;
  std::optional<JsonField> find(std::string_view key) const;
  JsonField at(std::string_view key) const;

  /// The position of this string among `choices`.
  std::size_t choice(std::span<const std::string_view> choices) const;
  template <class Enum>
  Enum named() const {
    return static_cast<Enum>(choice(names_of(Enum{})));
  }

  /// The same text whatever the file's layout and key order.
  std::string canonical() const;

 private:
  void require(bool holds, std::string_view kind) const;

  const JsonFile* file_;
  const nlohmann::json* value_;
};

/// A parsed JSON file. Comments are allowed; a key that stands twice is not.
class JsonFile {
 public:
  JsonFile(Path path, std::size_t size_limit);
  ~JsonFile();

  JsonField root() const { return {*this, *root_}; }

 private:
  friend class JsonField;

  Path path_;
  std::unique_ptr<nlohmann::json> root_;
};

/// `text` in quotes, with what JSON escapes.
std::string json_string(std::string_view text);

}  // namespace kerndiff
