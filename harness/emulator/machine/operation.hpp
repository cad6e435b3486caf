#pragma once

// Turns a plain function of numbers into a loop over register rows. The function's signature says
// how wide each operand is and how its bits are read.

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "harness/emulator/machine/lanes.hpp"
#include "harness/emulator/machine/simd.hpp"

namespace kerndiff::emulator {

inline constexpr std::size_t max_inputs = 4;
inline constexpr std::size_t max_input_words = 2 * max_inputs;

/// The bits of one lane's inputs.
using Inputs = std::array<std::uint64_t, max_inputs>;

/// A 64-bit integer as its two rows hold it. An operation on these needs no shuffles to join them.
struct Halves {
  Word low;
  Word high;
};

template <class T>
inline constexpr unsigned words_in = sizeof(T) > sizeof(Word) ? 2 : 1;

template <class T>
using BitsOf = std::conditional_t<words_in<T> == 2, std::uint64_t, Word>;

template <class T>
constexpr T from_bits(BitsOf<T> bits) {
  if constexpr (!std::is_integral_v<T>) {
    return std::bit_cast<T>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

/// Extends a narrow integer by its sign.
template <class T>
constexpr BitsOf<T> to_bits(T value) {
  if constexpr (!std::is_integral_v<T>) {
    return std::bit_cast<BitsOf<T>>(value);
  } else {
    return static_cast<BitsOf<T>>(value);
  }
}

/// The result may be one of the inputs.
struct OperandRows {
  Word* result;
  /// One for each word of each input.
  std::array<Source, max_input_words> inputs;
  std::size_t row_length;
  std::span<const WarpNumber> warps;
};

/// Which inputs of an integer operation may be affine, for the result to be so but for overflow.
enum class Linearity {
  none,
  in_all,
  in_first,
  in_first_two,
  in_either_factor,  ///< Any but the first two together.
  /// Any whose values all have the same top bit.
  within_half,
  /// The same, if also the first two are in the same order in every lane.
  when_apart,
};

struct Signature {
  unsigned result_words;
  bool result_is_signed;
  std::size_t arity;
  std::array<unsigned, max_inputs> input_words;
};

/// Runs on whole warps, inactive lanes too, so its function must be defined for any bits.
struct Operation {
  Signature signature;
  SimdVersions<void(const OperandRows&)> loop;
  Linearity linearity;
};

namespace detail {

template <auto function, class Pointer = decltype(function)>
struct Lifted;

template <auto function, class Result, class... Inputs>
struct Lifted<function, Result (*)(Inputs...)> {
  static constexpr Signature signature{words_in<Result>,
                                       std::is_integral_v<Result>&& std::is_signed_v<Result>,
                                       sizeof...(Inputs),
                                       {words_in<Inputs>...}};

  static constexpr std::size_t first_word_of(std::size_t input) {
    return input == 0 ? 0 : first_word_of(input - 1) + signature.input_words[input - 1];
  }

  template <class T>
  static T read(const Word* low, const Word* high, Lane lane) {
    if constexpr (std::is_same_v<T, Halves>) {
      return {low[lane], high[lane]};
    } else if constexpr (words_in<T> == 2) {
      return from_bits<T>(low[lane] | std::uint64_t{high[lane]} << 32);
    } else {
      return from_bits<T>(low[lane]);
    }
  }

  static void write(Word* row, std::size_t row_length, Lane lane, Result result) {
    if constexpr (std::is_same_v<Result, Halves>) {
      row[lane] = result.low;
      row[row_length + lane] = result.high;
    } else {
      row[lane] = static_cast<Word>(to_bits(result));
      if constexpr (words_in<Result> == 2) {
        row[row_length + lane] = static_cast<Word>(to_bits(result) >> 32);
      }
    }
  }

  template <std::size_t... index>
  static void over_rows(const OperandRows& rows, std::index_sequence<index...>) {
    const std::array<Source, sizeof...(index)> lows{rows.inputs[first_word_of(index)]...};
    const std::array<Source, sizeof...(index)> highs{rows.inputs[first_word_of(index + 1) - 1]...};
    Word* const result = rows.result;
    const std::size_t row_length = rows.row_length;
    for (const std::size_t warp : rows.warps) {
      for_lanes_in_simd<warp_size>([&](Lane lane) {
        write(result, row_length, warp * warp_size + lane,
              function(read<Inputs>(lows[index].warp(warp), highs[index].warp(warp), lane)...));
      });
    }
  }

  static void loop(const OperandRows& rows) {
    over_rows(rows, std::index_sequence_for<Inputs...>{});
  }
};

}  // namespace detail

template <auto function>
inline constexpr Signature signature_of = detail::Lifted<function>::signature;

template <auto function, Linearity linearity = Linearity::none>
inline constexpr Operation operation{signature_of<function>,
                                     simd_versions<&detail::Lifted<function>::loop>, linearity};

template <auto function>
inline constexpr Operation portable_operation{
    signature_of<function>, portable_version<&detail::Lifted<function>::loop>, Linearity::none};

}  // namespace kerndiff::emulator
