#pragma once

// The most used of CUDA's constants.

#define CUDART_INF __builtin_inf()
#define CUDART_NAN (-__builtin_nan(""))
#define CUDART_ZERO 0.0
#define CUDART_NEG_ZERO (-0.0)
#define CUDART_ONE 1.0
#define CUDART_MIN_DENORM __DBL_DENORM_MIN__
#define CUDART_PI 3.141592653589793
#define CUDART_PIO2 (CUDART_PI / 2)
#define CUDART_PIO4 (CUDART_PI / 4)
#define CUDART_LN2 0.6931471805599453
#define CUDART_L2E 1.4426950408889634
#define CUDART_SQRT_TWO 1.4142135623730951
#define CUDART_SQRT_HALF (CUDART_SQRT_TWO / 2)

#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN_F __builtin_nanf("0x3fffff")
#define CUDART_ZERO_F 0.0F
#define CUDART_NEG_ZERO_F (-0.0F)
#define CUDART_ONE_F 1.0F
#define CUDART_MIN_DENORM_F __FLT_DENORM_MIN__
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_PI_F static_cast<float>(CUDART_PI)
#define CUDART_PIO2_F static_cast<float>(CUDART_PIO2)
#define CUDART_PIO4_F static_cast<float>(CUDART_PIO4)
#define CUDART_LN2_F static_cast<float>(CUDART_LN2)
#define CUDART_L2E_F static_cast<float>(CUDART_L2E)
#define CUDART_SQRT_TWO_F static_cast<float>(CUDART_SQRT_TWO)
#define CUDART_SQRT_HALF_F static_cast<float>(CUDART_SQRT_HALF)
