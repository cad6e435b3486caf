#include "harness/capture/format/code.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "harness/ptx/interface.hpp"
#include "harness/support/stored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {

using kerndiff::serialize;  // NOLINT(misc-unused-using-decls): cereal finds it by the argument.

namespace {

template <class Value>
Value read_at(const char* bytes, std::size_t offset) {
  Value value;
  std::memcpy(static_cast<void*>(&value), bytes + offset, sizeof value);
  return value;
}

std::size_t elf_size(const char* bytes) {
  const auto header = read_at<Elf64_Ehdr>(bytes, 0);
  std::size_t size = std::max(header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize,
                              header.e_phoff + std::size_t{header.e_phnum} * header.e_phentsize);
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const auto section = read_at<Elf64_Shdr>(bytes, header.e_shoff + index * header.e_shentsize);
    if (section.sh_type == SHT_PROGBITS) {
      size = std::max(size, section.sh_offset + section.sh_size);
    }
  }
  return size;
}

Path stored_path(std::string_view image) {
  // The number rises when Code changes, since a build's objects outlive an upgrade of kerndiff.
  return cache_folder() / "capture/code-1" /
         digest(image.substr(0, image.find_last_not_of(std::string_view("\0\n ", 3)) + 1));
}

}  // namespace

std::string_view image_at(const void* image) {
  const char* const bytes = static_cast<const char*>(image);
  const auto starts_with = [&](const char* magic) { return std::strncmp(bytes, magic, 4) == 0; };
  if (starts_with("\xb1\x43\x62\x46")) {
    // The wrapper of fatbinary_section.h: a magic number, a version and a pointer.
    return image_at(read_at<const void*>(bytes, 8));
  }
  if (starts_with("\x50\xed\x55\xba")) {
    // A fat binary opens with the sizes of its header and of the rest, which is never looked into.
    return {bytes, read_at<std::uint16_t>(bytes, 6) + read_at<std::uint64_t>(bytes, 8)};
  }
  return starts_with(ELFMAG) ? std::string_view(bytes, elf_size(bytes)) : std::string_view(bytes);
}

void store_code(std::string_view image, const Code& code) {
  store_value(stored_path(image), code);
}

std::optional<Code> find_code(std::string_view image) {
  const Path path = stored_path(image);
  return std::filesystem::exists(path) ? std::optional(load_value<Code>(path)) : std::nullopt;
}

Code code_of_ptx(std::string_view ptx) {
  return {.units = {{.language = Language::ptx, .source = {"module.ptx", std::string(ptx)}}},
          .arch = target_of(ptx),
          .ptx = std::string(ptx)};
}

}  // namespace kerndiff::capture
