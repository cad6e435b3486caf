#pragma once

// Kernels rely on it for the 16-bit floats.

#include "../cuda_bf16.h"
