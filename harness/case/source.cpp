#include "harness/case/source.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/case/headers.hpp"
#include "harness/support/error.hpp"
#include "harness/support/file_digest.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

void append_headers(const std::string& text, const Path& folder,
                    std::span<const Path> include_folders, std::set<Path>& seen,
                    std::vector<Header>& headers) {
  static const RE2 include(R"re(#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>))re", RE2::Latin1);
  re2::StringPiece rest(text);
  for (std::string quoted, angled; RE2::FindAndConsume(&rest, include, &quoted, &angled);) {
    std::vector<Path> places(include_folders.begin(), include_folders.end());
    if (!quoted.empty()) {
      places.push_back(folder);
    }
    for (const Path& place : places) {
      std::error_code absent;
      const Path header = fs::canonical(place / (quoted + angled), absent);
      if (!absent && fs::is_regular_file(header) && seen.insert(header).second) {
        const std::string contents = read_file(header, source_size_limit);
        headers.push_back({quoted + angled, contents, place / (quoted + angled)});
        append_headers(contents, header.parent_path(), include_folders, seen, headers);
      }
    }
  }
}

}  // namespace

Source read_source(const Path& folder, const std::string& name) {
  const Path path = folder / name;
  Source source;
  if (path.extension() == ".ll") {
    source.language = Language::nvvm_ir;
  } else if (path.extension() == ".ptx") {
    source.language = Language::ptx;
  } else if (path.extension() != ".cu" && path.extension() != ".cuh") {
    throw Error("'{}' is not a .cu, .cuh, .ll or .ptx file", name);
  }
  source.text = read_file(path, source_size_limit);
  // The compilers take C strings, and would silently stop there.
  if (const std::size_t null = source.text.find('\0'); null != std::string::npos) {
    throw Error("{} has a null byte at offset {}; save it as UTF-8", path.string(), null);
  }
  if (source.text.starts_with("\xef\xbb\xbf")) {
    source.text.erase(0, 3);
  }
  source.path = fs::canonical(fs::absolute(path).parent_path()) / path.filename();
  return source;
}

bool uses(const Case& test_case, Language language) {
  return std::ranges::count(test_case.program.sources, language, &Source::language) > 0;
}

bool uses_only(const Case& test_case, Language language) {
  return std::ranges::all_of(test_case.program.sources,
                             [&](const Source& source) { return source.language == language; });
}

std::vector<Header> headers_of(const std::string& source, const Path& folder,
                               std::span<const Path> include_folders) {
  std::set<Path> seen;
  std::vector<Header> headers;
  append_headers(source, folder, include_folders, seen, headers);
  return headers;
}

std::string header_digest(const Path& header) {
  std::error_code absent;
  return fs::is_regular_file(header, absent) ? file_digest(header) : "";
}

std::string digest_headers(const std::string& source, const Path& folder,
                           std::span<const Path> include_folders) {
  std::string digests;
  for (const Header& header : headers_of(source, folder, include_folders)) {
    digests += digest(header.text);
  }
  return digests;
}

}  // namespace kerndiff
