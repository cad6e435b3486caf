#pragma once

/// How `kerndiff capture` speaks to its parts inside the command. Without these variables the parts
/// still work: a program then runs on the emulator, and nothing is recorded.
namespace kerndiff::capture::variable {

/// The folder of the Recording.
inline constexpr const char* recording = "KERNDIFF_CAPTURE_RECORDING";
/// The absolute path of the driver that does the work, which may be the emulator.
inline constexpr const char* driver = "KERNDIFF_CAPTURE_DRIVER";
/// The device's arch, such as "sm_80".
inline constexpr const char* arch = "KERNDIFF_CAPTURE_ARCH";
/// Globs, one on each line. Only the kernels that match one are recorded.
inline constexpr const char* kernels = "KERNDIFF_CAPTURE_KERNELS";

}  // namespace kerndiff::capture::variable
