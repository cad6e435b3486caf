#include "harness/triage/reduce/headers.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/case/source.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "reference/host/unit.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

class Inliner {
 public:
  explicit Inliner(std::vector<Path> folders) : folders_(std::move(folders)) {}

  /// `folder` is where quoted names are looked for first, or empty.
  std::string expand(const std::string& text, const Path& folder) {
    static const RE2 include(
        R"re(\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)\s*(?://.*|/\*.*\*/\s*)?)re", RE2::Latin1);
    static const RE2 once(R"(\s*#\s*pragma\s+once\s*)", RE2::Latin1);
    std::string expanded;
    for (const std::string_view piece : split(text, '\n')) {
      const std::string line(piece);
      std::string quoted;
      std::string angled;
      const Path header = RE2::FullMatch(line, include, &quoted, &angled)
                              ? find(quoted + angled, quoted.empty() ? Path() : folder)
                              : Path();
      if (!header.empty()) {
        expanded += contents_of(header);
      } else if (!RE2::FullMatch(line, once)) {
        expanded += line + '\n';
      }
    }
    return expanded;
  }

 private:
  Path find(const std::string& name, const Path& folder) const {
    std::vector<Path> places = folders_;
    places.insert(places.begin(), folder);
    for (const Path& place : places) {
      if (std::error_code absent; !place.empty() && fs::is_regular_file(place / name, absent)) {
        return fs::canonical(place / name);
      }
    }
    return {};
  }

  std::string contents_of(const Path& header) {
    static const RE2 guard(
        R"((?m)^\s*#\s*(pragma\s+once|if(ndef|\s*!\s*defined).*\n\s*#\s*define))", RE2::Latin1);
    if (!closed_.insert(header).second) {
      return {};
    }
    const std::string text = read_file(header, source_size_limit);
    // The name is counted too, so that empty headers cannot include each other without end.
    size_ += text.size() + header.native().size();
    if (size_ > source_size_limit) {
      throw Error("{}: with this header the source is past the limit of {} MiB", header.string(),
                  source_size_limit / mebibyte);
    }
    std::string expanded = expand(text, header.parent_path());
    if (!RE2::PartialMatch(text, guard)) {
      closed_.erase(header);
    }
    return expanded;
  }

  std::vector<Path> folders_;
  /// Those that are being expanded, and those with a guard that have been.
  std::set<Path> closed_;
  std::size_t size_ = 0;
};

void add_folder(std::vector<Path>& folders, const Path& folder) {
  if (fs::is_directory(folder) && std::ranges::count(folders, fs::canonical(folder)) == 0) {
    folders.push_back(fs::canonical(folder));
  }
}

}  // namespace

Case moved_to(Case test_case, const Path& manifest) {
  const HeaderOptions options = test_case.source().language == Language::cuda
                                    ? take_header_options(test_case.program)
                                    : HeaderOptions{};
  std::vector<Source> sources = test_case.program.sources;
  std::vector<Path> folders;
  std::set<Path> names;
  for (Source& source : sources) {
    if (source.language == Language::cuda) {
      add_folder(folders, source.path.parent_path());
      std::string first_lines;
      for (const std::string& header : options.first_headers) {
        first_lines += fmt::format("#include \"{}\"\n", header);
      }
      source.text.insert(0, first_lines);
    }
    Path name = source.path.filename();
    while (!names.insert(name).second) {
      name = "other_" + name.string();
    }
    source.path = manifest.parent_path() / name;
  }
  for (const std::string& folder : options.folders) {
    add_folder(folders, test_case.source().path.parent_path() / folder);
  }
  for (const Path& folder : test_case.program.include_folders) {
    add_folder(folders, folder);
  }
  test_case.program.include_folders = std::move(folders);
  test_case.program.sources = std::move(sources);
  test_case.manifest = manifest;
  return test_case;
}

Case with_headers_inlined(Case test_case) {
  for (Source& source : test_case.program.sources) {
    if (source.language == Language::cuda) {
      source.text = Inliner(test_case.program.include_folders).expand(source.text, {});
      source.text.pop_back();
    }
  }
  test_case.program.include_folders.clear();
  return test_case;
}

}  // namespace kerndiff
