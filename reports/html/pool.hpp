#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <unordered_map>

namespace kerndiff {

using PageValue = nlohmann::json;

/// JSON that can stand inside a script element, with every string made plain text.
std::string to_page_text(PageValue value);

/// A list in which each different value stands once. It keeps them as text.
class Pool {
 public:
  /// The value's position.
  std::size_t add(PageValue value);

  std::size_t size_in_bytes() const { return text_.size(); }
  void append_to(std::string& text) const { text.append("[").append(text_).append("]"); }

 private:
  std::string text_;
  /// By the digest of each value's text.
  std::unordered_map<std::string, std::size_t> positions_;
};

}  // namespace kerndiff
