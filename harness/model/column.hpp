#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "harness/model/scalar.hpp"

namespace kerndiff {

/// Calls `visit` with a zero of the unsigned type that is as wide as `type`.
template <class Visit>
decltype(auto) with_word_of(ScalarType type, Visit&& visit) {
  switch (size_of(type)) {
    case 1:
      return visit(std::uint8_t{});
    case 2:
      return visit(std::uint16_t{});
    case 4:
      return visit(std::uint32_t{});
    default:
      return visit(std::uint64_t{});
  }
}

/// Elements of one type in aligned memory that something else owns.
struct Column {
  ScalarType type = ScalarType::u8;
  std::byte* data = nullptr;

  template <class Word>
  Word* as() const {
    return reinterpret_cast<Word*>(data);
  }

  Column from(std::size_t index) const { return {type, data + index * size_of(type)}; }

  Bits operator[](std::size_t index) const {
    return with_word_of(type, [&]<class Word>(Word) -> Bits { return as<Word>()[index]; });
  }

  void set(std::size_t index, Bits bits) const {
    with_word_of(type, [&]<class Word>(Word) { as<Word>()[index] = static_cast<Word>(bits); });
  }
};

}  // namespace kerndiff
