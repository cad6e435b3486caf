#pragma once

// All that NVRTC declares before a source's first line, for a host compiler. The shim is installed
// on its own, so its headers include each other by their bare names.

// Lets a case state in plain C++ what only a device can build.
#define KERNDIFF_HOST_BUILD 1

#include "atomics.hpp"
#include "clusters.hpp"
#include "conversions.hpp"
#include "integers.hpp"
#include "language.hpp"
#include "launcher.hpp"
#include "math.hpp"
#include "simd.hpp"
#include "textures.hpp"
#include "threads.hpp"
#include "vectors.hpp"
