#pragma once

namespace kerndiff::emulator {

enum class Rounding { nearest_even, toward_zero, down, up, nearest_away };

}  // namespace kerndiff::emulator
