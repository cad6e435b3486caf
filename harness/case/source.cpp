#include "harness/case/source.hpp"

#include <re2/re2.h>

#include <set>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

void append_digests(const std::string& text, const Path& folder, std::set<Path>& seen,
                    std::string& digests) {
  static const RE2 include(R"re(#[ \t]*include[ \t]*"([^"\n]+)")re", RE2::Latin1);
  re2::StringPiece rest(text);
  for (std::string name; RE2::FindAndConsume(&rest, include, &name);) {
    std::error_code absent;
    const Path header = fs::canonical(folder / name, absent);
    if (!absent && fs::is_regular_file(header) && seen.insert(header).second) {
      const std::string contents = read_file(header, source_size_limit);
      digests += digest(contents);
      append_digests(contents, header.parent_path(), seen, digests);
    }
  }
}

}  // namespace

std::string digest_headers(const std::string& source, const Path& folder) {
  std::set<Path> seen;
  std::string digests;
  append_digests(source, folder, seen, digests);
  return digests;
}

}  // namespace kerndiff
