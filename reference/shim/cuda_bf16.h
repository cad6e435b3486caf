#pragma once

#include "cuda_fp16.h"
#include "halves.hpp"

using __nv_bfloat16 = kerndiff::shim::halves::Half<kerndiff::shim::Format::bf16>;
using __nv_bfloat162 = kerndiff::shim::halves::Pair<kerndiff::shim::Format::bf16>;
using __nv_bfloat16_raw = kerndiff::shim::halves::RawHalf<kerndiff::shim::Format::bf16>;
using __nv_bfloat162_raw = kerndiff::shim::halves::RawPair<kerndiff::shim::Format::bf16>;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

KERNDIFF_HALF_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)
