#pragma once

#include "harness/scaffold/fitting.hpp"

namespace kerndiff {

/// Makes a draft of a fit. If that runs, it finds out which buffers are read and which written,
/// takes the input from those that are only written, and makes the other inputs more telling.
/// With `keeps_inputs_small`, integers stay small.
Draft refine(Prober& prober, const Subject& subject, Fit fit, bool keeps_inputs_small);

}  // namespace kerndiff
