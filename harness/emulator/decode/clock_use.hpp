#pragma once

#include "harness/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// Whether a function reads the clock as libcu++'s waits do: the time decides how long it sleeps,
/// and no number made from the time is stored, used as an address or passed on.
bool reads_clock_to_back_off(const ptx::Function& function);

}  // namespace kerndiff::emulator
