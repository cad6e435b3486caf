#include "harness/capture/recorder/origin.hpp"

#include <fmt/core.h>

#include <exception>

#include "harness/capture/recorder/driver.hpp"
#include "harness/support/files.hpp"

namespace kerndiff::capture {

std::optional<Code> origin_of(std::string_view image) {
  try {
    if (std::optional<Code> code = find_code(image)) {
      return code;
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A record that cannot be read is as none, and a GPU runs the image without it.
  }
  // The header of each binary format has null bytes, and text may only end in them.
  const std::string_view text = image.substr(0, image.find_last_not_of('\0') + 1);
  return text.find('\0') == std::string_view::npos ? std::optional(code_of_ptx(text))
                                                   : std::nullopt;
}

void require_ptx(const std::optional<Code>& code, std::string_view what) {
  if (!code) {
    stop(
        fmt::format("{} was given machine code whose source is not known, and the emulator runs "
                    "only PTX; build it again under `kerndiff capture`, with the same cache",
                    what));
  }
  if (code->ptx.empty()) {
    stop(
        fmt::format("{} was given code that has no PTX until nvcc or nvJitLink links it, and the "
                    "emulator runs only PTX",
                    what));
  }
}

std::optional<std::string> read_image(const char* file) {
  try {
    return read_file(file, 2048 * mebibyte);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace kerndiff::capture
