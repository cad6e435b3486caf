#pragma once

#include "halves.hpp"

using __half = kerndiff::shim::halves::Half<kerndiff::shim::Format::f16>;
using __half2 = kerndiff::shim::halves::Pair<kerndiff::shim::Format::f16>;
using __half_raw = kerndiff::shim::halves::RawHalf<kerndiff::shim::Format::f16>;
using __half2_raw = kerndiff::shim::halves::RawPair<kerndiff::shim::Format::f16>;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using half = __half;
using half2 = __half2;

KERNDIFF_HALF_CONVERSIONS(half, __half, __half2)
