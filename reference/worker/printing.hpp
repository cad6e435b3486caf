#pragma once

#include "harness/case/printout.hpp"

namespace kerndiff {

/// All that the kernel gave to the runtime's `print`.
ExpectedPrintout finish_printing();

}  // namespace kerndiff
