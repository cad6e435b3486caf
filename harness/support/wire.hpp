#pragma once

// Turns plain structs into messages between kerndiff's own processes. A struct needs no list of its
// fields. The encoding is private to one build. Include this in sources only.

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <concepts>
#include <filesystem>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

namespace cereal {

// Constrained, because a string converts to a path and would match too.
template <class Archive, std::same_as<std::filesystem::path> Path>
void save(Archive& archive, const Path& path) {
  archive(path.string());
}

template <class Archive>
void load(Archive& archive, std::filesystem::path& path) {
  std::string text;
  archive(text);
  path = text;
}

}  // namespace cereal

namespace kerndiff {

// Boost.PFR would find a struct's fields, but Debian 12's Boost is too old to have it.

struct AnyField {
  template <class Field>
  operator Field() const;
};

/// How many initialisers the struct takes.
template <class Struct, class... Fields>
consteval std::size_t field_count() {
  if constexpr (requires { Struct{Fields{}..., AnyField{}}; }) {
    return field_count<Struct, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

template <class Value>
concept PlainStruct = std::is_class_v<Value> && std::is_aggregate_v<Value> &&
                      !requires { std::tuple_size<Value>::value; };

#define KERNDIFF_FIELDS(unused, count, prefix)                                \
  template <class Archive, class Struct>                                      \
  void archive_fields(Archive& archive, Struct& value,                        \
                      std::integral_constant<std::size_t, (count)> /*tag*/) { \
    auto& [BOOST_PP_ENUM_PARAMS(count, prefix)] = value;                      \
    archive(BOOST_PP_ENUM_PARAMS(count, prefix));                             \
  }
BOOST_PP_REPEAT_FROM_TO(1, 33, KERNDIFF_FIELDS, field)
#undef KERNDIFF_FIELDS

template <class Archive, PlainStruct Struct>
void serialize(Archive& archive, Struct& value) {
  archive_fields(archive, value, std::integral_constant<std::size_t, field_count<Struct>()>{});
}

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
