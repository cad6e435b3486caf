#pragma once

#include "reference/exact/real.hpp"

namespace kerndiff {

/// CUDA's math functions that MPFR 4.1 lacks.
enum class Composite {
  sinpi,
  cospi,
  rcbrt,
  norm,
  rnorm,
  erfcx,
  erfinv,
  erfcinv,
  normcdf,
  normcdfinv,
  bessel_i0,
  bessel_i1,
};

/// Sets `result`, whose precision is one of `precisions`, to less than one unit in its last place
/// from the function's value.
void approximate(Composite function, mpfr_ptr result, Operands operands);

}  // namespace kerndiff
