#pragma once

// nvcc's command line, as a project's build gives it.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/files.hpp"

namespace kerndiff {

/// As a shell splits and unquotes them, with nothing expanded.
std::vector<std::string> words_in(std::string_view command);

/// The value, if `words[index]` is this option in either spelling. It follows an equals sign, or is
/// the next word, to which `index` then moves.
std::optional<std::string> nvcc_value(std::span<const std::string> words, std::size_t& index,
                                      std::string_view short_name, std::string_view long_name);

/// Whether the word after this one is a file's name or another tool's option, whatever it reads.
bool takes_foreign_word(std::string_view word);

/// With the contents of each options file in its place, as CMake keeps the folders of headers.
std::vector<std::string> with_options_files(std::span<const std::string> words, const Path& folder);

/// The flags of a command that decide its device code, but for the archs. Paths are absolute.
struct DeviceFlags {
  /// Each is one word.
  std::vector<std::string> options;
  /// Without the system's and a CUDA toolkit's, since each release brings its own.
  std::vector<Path> include_folders;
  /// The system's and the toolkit's stay among the options.
  std::vector<Path> pre_includes;
};

/// `folder` is where the command runs.
DeviceFlags device_flags_in(std::vector<std::string> words, const Path& folder);

/// Whether a header or folder is among the headers of a CUDA toolkit.
bool is_in_toolkit(const Path& path);

}  // namespace kerndiff
