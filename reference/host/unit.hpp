#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

/// The file name that a unit gives its first lines, in quotes.
inline constexpr std::string_view unit_marker = "\"<kerndiff>\"";

/// One source of a case and its options for NVRTC or nvcc, as a host compiler takes them.
struct Unit {
  /// The shim, the options' macros and pre-includes, and then the source.
  std::string text;
  /// The -std flag.
  std::string standard;
  std::vector<std::string> search_flags;
  /// It then builds only after `device_code_of` has cut it down.
  bool is_for_nvcc = false;
};

/// Takes the options that name folders of headers, or headers to include first, out of a list.
struct HeaderOptions {
  std::vector<std::string> folders;
  std::vector<std::string> first_headers;
};

HeaderOptions take_header_options(ProgramSpec& program);

Unit make_unit(const Case& test_case, const Source& source, std::string_view arch,
               const Path& shim_folder);

}  // namespace kerndiff
