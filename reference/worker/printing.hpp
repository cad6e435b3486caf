#pragma once

#include "harness/model/printout.hpp"

namespace kerndiff {

/// All that the kernel gave to the runtime's `print`.
ExpectedPrintout finish_printing();

}  // namespace kerndiff
