#pragma once

// Where a module came from. A compiler's stand-in stores that under the digest of the image that it
// made, and the recorder looks it up when the image is loaded, perhaps days later.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff::capture {

struct RecordedFile {
  /// Absolute for a file on disk. One that a program handed over in memory has the name that it was
  /// given, which for a header is what #include says.
  std::string path;
  std::string text;
};

/// The input of one compile, with all that it takes to repeat it on another release.
struct Unit {
  Language language = Language::cuda;
  CudaCompiler compiler = CudaCompiler::nvrtc;
  RecordedFile source;
  /// All that it read, but for the system's and the toolkit's.
  std::vector<RecordedFile> headers;
  /// Absolute, in the order of the search, and without the system's and the toolkit's.
  std::vector<Path> include_folders;
  /// Found by the same path as in `headers`.
  std::vector<std::string> pre_includes;
  /// As a manifest's `options`. They name no arch, no output and no path.
  std::vector<std::string> options;
  /// What NVRTC was asked to instantiate.
  std::vector<std::string> name_expressions;
};

/// One image, such as a fat binary, a cubin, LTO IR or PTX.
struct Code {
  std::vector<Unit> units;
  /// For nvJitLink, as a manifest's `link_options`.
  std::vector<std::string> link_options;
  /// Whether the units were optimised together, at link time.
  bool is_lto = false;
  /// Such as "sm_80".
  std::string arch;
  /// What the emulator runs in the image's place. Empty for an image that still must be linked.
  std::string ptx;
};

/// The bytes of what a program hands to the driver with no size: PTX without its closing null, an
/// ELF file, a fat binary, or the fat binary in the wrapper that nvcc's host code registers.
std::string_view image_at(const void* image);

/// The store is in the cache. Trailing nulls and blank lines, which clients strip from PTX, make no
/// difference to an image.
void store_code(std::string_view image, const Code& code);
std::optional<Code> find_code(std::string_view image);

/// For PTX that no stand-in has seen, which is then its own source.
Code code_of_ptx(std::string_view ptx);

}  // namespace kerndiff::capture
