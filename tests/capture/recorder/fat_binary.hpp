#pragma once

// Machine code for the queueing GPU: the header of a fat binary, and then PTX.

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace kerndiff::capture {

inline constexpr std::string_view fat_magic{"\x50\xed\x55\xba\x01\x00\x10\x00", 8};
inline constexpr std::size_t fat_header_bytes = 16;

inline std::string fat_binary_of(const std::string& ptx) {
  const std::uint64_t size = ptx.size() + 1;
  std::string image(fat_magic);
  image.append(reinterpret_cast<const char*>(&size), sizeof size);
  return image + ptx + '\0';
}

inline const char* ptx_in(const void* image) {
  const char* const bytes = static_cast<const char*>(image);
  return std::string_view(bytes).starts_with(fat_magic.substr(0, 4)) ? bytes + fat_header_bytes
                                                                     : bytes;
}

}  // namespace kerndiff::capture
