#pragma once

#include <cstddef>

// sleef.cpp is compiled for AVX2 as a whole, because SLEEF's header requires it. It must share no
// inline function with the rest of the program, so this interface has only plain pointers.

namespace kerndiff::fast {

/// Needs Instructions::avx2, and is right to 3.5 last places.
using SleefRoutine = void (*)(const double* const* operands, std::size_t count, double* values);

struct SleefRow {
  const char* name;
  SleefRoutine routine;
};

/// Ends with a row of nulls.
extern const SleefRow sleef_rows[];

}  // namespace kerndiff::fast
