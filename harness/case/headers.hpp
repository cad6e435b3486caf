#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/support/files.hpp"

namespace kerndiff {

struct Header {
  /// As the first directive that reaches it spells it.
  std::string name;
  std::string text;
  /// Where that directive found it, with links left in.
  Path path;
};

/// The headers that `source` includes, and theirs, each once: in quotes from `folder`, and in any
/// way from `include_folders`.
std::vector<Header> headers_of(const std::string& source, const Path& folder,
                               std::span<const Path> include_folders);

/// Of the file's contents, or "" if there is no such file.
std::string header_digest(const Path& header);

}  // namespace kerndiff
