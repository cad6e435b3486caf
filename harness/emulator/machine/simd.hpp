#pragma once

// Run-time dispatch. A loop is written once, in plain C++, and compiled for each instruction set.
// Every copy comes from the same scalar source, which is why all give the same bits.

#include <array>
#include <cstddef>
#include <type_traits>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

enum class SimdTarget { portable, avx2, avx512 };

/// Visits the lanes from 0 up to `count`. No visit may depend on another.
template <std::size_t count, class Visit>
void for_lanes_in_simd(Visit visit) {
#pragma omp simd simdlen(count)
  for (Lane lane = 0; lane < count; ++lane) {
    visit(lane);
  }
}

/// The same for every lane of some whole warps.
template <class Visit>
void for_each_lane_in_simd(std::size_t first_warp, std::size_t end_warp, Visit visit) {
  for (Lane first = first_warp * warp_size; first < end_warp * warp_size; first += warp_size) {
    for_lanes_in_simd<warp_size>([&](Lane lane) { visit(first + lane); });
  }
}

/// A table, since the portable target has no shift by a count that varies across a vector.
inline constexpr auto lane_bits = [] {
  std::array<Word, warp_size> bits{};
  for (std::size_t lane = 0; lane < warp_size; ++lane) {
    bits[lane] = Word{1} << lane;
  }
  return bits;
}();

/// The active lanes for which `holds` is true. It is asked about their whole warps.
template <class Predicate>
LaneSet lanes_where(const ActiveLanes& active, Predicate holds) {
  LaneSet set;
  Word* const words = set.warps.up_to(active.end_warp);
  active.for_each_warp([&](std::size_t warp, Word bits) {
    Word packed = 0;
    for (std::size_t lane = 0; lane < warp_size; ++lane) {
      packed |= lane_bits[lane] & (holds(warp * warp_size + lane) ? ~Word{0} : 0);
    }
    words[warp] = packed & bits;
  });
  return set;
}

template <class Signature>
struct SimdVersions {
  std::array<Signature*, 3> versions;

  Signature* operator[](SimdTarget target) const {
    return versions[static_cast<std::size_t>(target)];
  }
};

namespace detail {

template <auto function, class Signature = decltype(function)>
struct SimdCompiler;

template <auto function, class Result, class... Arguments>
struct SimdCompiler<function, Result (*)(Arguments...)> {
  using Versions = SimdVersions<Result(Arguments...)>;

  [[gnu::flatten]] static Result portable(Arguments... arguments) { return function(arguments...); }

#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma")]] static Result avx2(Arguments... arguments) {
    return function(arguments...);
  }

  [[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512vl,avx512dq,avx512bw")]] static Result avx512(
      Arguments... arguments) {
    return function(arguments...);
  }

  static constexpr Versions versions{{ portable, avx2, avx512 }};
#else
  static constexpr Versions versions{{portable, portable, portable}};
#endif
};

}  // namespace detail

/// `function` and all that it calls, compiled for each target.
template <auto function>
inline constexpr auto simd_versions = detail::SimdCompiler<function>::versions;

/// For what is too rare to be worth the time to compile it thrice.
template <auto function>
inline constexpr SimdVersions<std::remove_pointer_t<decltype(function)>> portable_version{
    {function, function, function}};

}  // namespace kerndiff::emulator
