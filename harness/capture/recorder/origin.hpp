#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/capture/format/code.hpp"

namespace kerndiff::capture {

/// The stored code, or for other text that text as PTX. Nothing for unknown machine code.
std::optional<Code> origin_of(std::string_view image);

/// Stops the program unless there is PTX for the emulator. `what` starts the line.
void require_ptx(const std::optional<Code>& code, std::string_view what);

/// Nothing if the file cannot be read.
std::optional<std::string> read_image(const char* file);

}  // namespace kerndiff::capture
