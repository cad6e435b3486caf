#pragma once

// Turns plain structs into messages between kerndiff's own processes. A struct lists its fields
// with `template <class Archive> void serialize(Archive& archive) { archive(a, b); }`.
// The encoding is private to one build and is never stored. Include this in sources only.

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>
#include <utility>

namespace kerndiff {

template <class Value>
std::string to_wire(const Value& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

template <class Value>
Value from_wire(std::string message) {
  std::istringstream stream(std::move(message));
  Value value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace kerndiff
