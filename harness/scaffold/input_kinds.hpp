#pragma once

// The values that each kind of inputs gives an argument. Pure functions.

#include "harness/scaffold/draft.hpp"

namespace kerndiff {

/// How far a kind of inputs goes, from the boldest to the mildest.
enum class Reach {
  /// Any bit pattern may come up.
  full,
  /// The same for the floats of structs, whose integers stay as they are.
  full_floats,
  large,
  moderate,
};

inline constexpr std::array all_reaches{Reach::full, Reach::full_floats, Reach::large,
                                        Reach::moderate};

using Input = decltype(BufferSpec::input);

/// What stands in for the ordinary input of `argument`. Nothing if that kind and reach have nothing
/// new for it. `kind` is `edges` or `wide`.
std::optional<Input> bolder_input(const Slot& slot, const BufferSpec& argument, InputKind kind,
                                  Reach reach, bool varies_floats);

/// Inputs that may send the kernel another way: at and around the constants that it compares with.
std::vector<Input> steering_inputs(const Slot& slot, const BufferSpec& argument,
                                   const std::set<double>& thresholds);

/// As bolder_input, with whole numbers in the place of floats.
std::optional<Input> whole_input(const Slot& slot, const BufferSpec& argument, int low, int high);

}  // namespace kerndiff
