#include "harness/case/suite.hpp"

#include <fnmatch.h>

#include <map>

#include "harness/case/manifest.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t problems_shown = 10;

struct Entry {
  std::string name;
  Path manifest;
  std::string selector;
};

/// Leaves out hidden files, which editors and archivers scatter, and the results of earlier runs.
std::vector<Entry> manifests_in(const Path& folder) {
  std::vector<Entry> entries;
  for (fs::recursive_directory_iterator item(folder), end; item != end; ++item) {
    const Path& path = item->path();
    if (path.filename().string().starts_with('.')) {
      item.disable_recursion_pending();
    } else if (path.extension() == ".json" && path.filename() != "results.json" &&
               !item->is_directory()) {
      const Path name = path.lexically_relative(folder).replace_extension();
      entries.push_back({name.string(), path, path.string()});
    }
  }
  return entries;
}

std::vector<Entry> match_in_suite(const std::string& pattern, const Path& suite) {
  const std::string group = pattern + (pattern.ends_with('/') ? "*" : "/*");
  std::vector<Entry> matches;
  for (Entry& entry : manifests_in(suite)) {
    if (fnmatch(pattern.c_str(), entry.name.c_str(), 0) == 0 ||
        fnmatch(group.c_str(), entry.name.c_str(), 0) == 0) {
      entry.selector = entry.name;
      matches.push_back(std::move(entry));
    }
  }
  return matches;
}

std::vector<Entry> resolve(const std::string& selector, const Path& suite) {
  const Path path = selector;
  const bool is_folder = fs::is_directory(path);
  if (!is_folder && path.extension() == ".json") {
    return {{path.stem().string(), path, selector}};
  }
  std::vector<Entry> entries = is_folder ? manifests_in(path) : std::vector<Entry>{};
  if (entries.empty()) {
    entries = match_in_suite(selector, suite);
  }
  if (!entries.empty()) {
    return entries;
  }
  if (is_folder) {
    throw Error("{}: the folder holds no manifest (*.json)", selector);
  }
  if (fs::exists(path)) {
    throw Error("{}: a case is given by its manifest (*.json), which names the source", selector);
  }
  const std::vector<Entry> alike = match_in_suite("*" + selector + "*", suite);
  throw Error("'{}' matches nothing: it is no file or folder, and no case has that name; {}",
              selector,
              alike.size() == 1 ? fmt::format("did you mean '{}'?", alike[0].name)
                                : "`kerndiff list` shows the names");
}

std::map<std::string, Entry> by_name(std::span<const std::string> selectors, const Path& suite) {
  std::map<std::string, Entry> named;
  for (const std::string& selector : selectors) {
    for (const Entry& entry : resolve(selector, suite)) {
      const Path& first = named.emplace(entry.name, entry).first->second.manifest;
      if (fs::weakly_canonical(first) != fs::weakly_canonical(entry.manifest)) {
        throw Error("{} and {} would both be named '{}'; give a folder above both instead",
                    first.string(), entry.manifest.string(), entry.name);
      }
    }
  }
  return named;
}

Case read_entry(const Entry& entry) {
  if (entry.name.find(',') != std::string::npos) {
    throw Error("{}: a case's name may hold no comma", entry.manifest.string());
  }
  Case test_case = read_case(entry.manifest);
  test_case.name = entry.name;
  test_case.selector = entry.selector;
  return test_case;
}

}  // namespace

Path built_in_suite() {
  return installed_path("share/kerndiff/cases");
}

std::vector<Case> select_cases(std::span<const std::string> selectors, const Path& suite) {
  const std::vector<std::string> everything{"*"};
  std::vector<Case> cases;
  std::vector<std::string> problems;
  for (const auto& [name, entry] : by_name(selectors.empty() ? everything : selectors, suite)) {
    try {
      cases.push_back(read_entry(entry));
    } catch (const Error& error) {
      problems.push_back(printable(error.what()));
    }
  }
  if (problems.size() > problems_shown) {
    const std::size_t hidden = problems.size() - problems_shown;
    problems.resize(problems_shown);
    problems.push_back("and " + counted(hidden, "more bad manifest"));
  }
  if (!problems.empty()) {
    throw Error("{}", join(problems, "\n"));
  }
  return cases;
}

}  // namespace kerndiff
