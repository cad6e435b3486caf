#pragma once

#include "harness/support/files.hpp"

namespace kerndiff {

/// Copies into `folder` the parts of this installation that finish a compiled run, with every
/// shared library that they need but the C library, which must be the one that the GPU's driver
/// uses.
void pack_program(const Path& folder);

}  // namespace kerndiff
