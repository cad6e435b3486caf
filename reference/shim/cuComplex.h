#pragma once

// Without the quotient and the modulus, whose rounding only NVIDIA's own formulas define.

#include "traits.hpp"
#include "vectors.hpp"

#define KERNDIFF_COMPLEX(Complex, Pair, Float, f)                              \
  using Complex = Pair;                                                        \
  KERNDIFF_IS(Complex make_##Complex(Float x, Float y), {x, y})                \
  KERNDIFF_IS(Float cuCreal##f(Complex a), a.x)                                \
  KERNDIFF_IS(Float cuCimag##f(Complex a), a.y)                                \
  KERNDIFF_IS(Complex cuConj##f(Complex a), {a.x, -a.y})                       \
  KERNDIFF_IS(Complex cuCadd##f(Complex a, Complex b), {a.x + b.x, a.y + b.y}) \
  KERNDIFF_IS(Complex cuCsub##f(Complex a, Complex b), {a.x - b.x, a.y - b.y}) \
  KERNDIFF_IS(Complex cuCmul##f(Complex a, Complex b),                         \
              {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x})

KERNDIFF_COMPLEX(cuFloatComplex, float2, float, f)
KERNDIFF_COMPLEX(cuDoubleComplex, double2, double, )

using cuComplex = cuFloatComplex;

KERNDIFF_IS(cuComplex make_cuComplex(float x, float y), {x, y})
KERNDIFF_IS(cuDoubleComplex cuComplexFloatToDouble(cuComplex a), {a.x, a.y})
KERNDIFF_IS(cuComplex cuComplexDoubleToFloat(cuDoubleComplex a),
            {static_cast<float>(a.x), static_cast<float>(a.y)})
