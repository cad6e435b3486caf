#pragma once

#include <string>
#include <string_view>

namespace kerndiff {

/// One Zstandard frame with a checksum. Levels run from 1, the quickest, to 19, the smallest.
std::string compress(std::string_view bytes, int level = 3);

/// Throws with the cause if the bytes are cut short or damaged.
std::string decompress(std::string_view frame);

}  // namespace kerndiff
