#include "harness/case/suite.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <functional>
#include <map>

#include "harness/case/folder.hpp"
#include "harness/case/manifest.hpp"
#include "harness/case/tables/sweep_source.hpp"
#include "harness/case/tables/table.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t problems_shown = 10;

struct Entry {
  /// What the names of its cases start with.
  std::string name;
  Path manifest;
  bool is_in_suite = false;
};

std::vector<Entry> entries_in(const Path& folder) {
  std::vector<Entry> entries;
  for (const Path& path : manifests_in(folder)) {
    entries.push_back({path.lexically_relative(folder).replace_extension().string(), path});
  }
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}

/// Where the path ends in MANIFEST:GLOB, or npos.
std::size_t end_of_manifest(const std::string& selector) {
  std::size_t colon = selector.rfind(':');
  while (colon != std::string::npos && !is_json_name(selector.substr(0, colon))) {
    colon = colon == 0 ? std::string::npos : selector.rfind(':', colon - 1);
  }
  return colon;
}

/// What tells a case from the others of its manifest: "expf+ftz" for "f32/expf+ftz".
std::string own_part(const Entry& entry, const Case& test_case) {
  return test_case.name.substr(std::min(entry.name.size() + 1, test_case.name.size()));
}

std::vector<Case> read_entry(const Entry& entry) {
  if (entry.name.find(',') != std::string::npos) {
    throw Error("{}: a case's name may hold no comma", entry.manifest.string());
  }
  const JsonFile file(entry.manifest, manifest_size_limit);
  std::vector<Case> cases = is_table(file.root()) ? read_table(file.root(), entry.manifest)
                                                  : read_manifest(file.root(), entry.manifest);
  for (Case& test_case : cases) {
    test_case.name.replace(0, entry.manifest.stem().string().size(), entry.name);
    const std::string part = own_part(entry, test_case);
    test_case.selector = entry.is_in_suite
                             ? test_case.name
                             : entry.manifest.string() + (part.empty() ? "" : ":" + part);
  }
  return cases;
}

/// Gathers what selectors name, and the errors of invalid cases on the way.
class Gatherer {
 public:
  Gatherer(Path suite, std::span<const Path> other_files)
      : suite_(std::move(suite)), other_files_(other_files) {}

  std::vector<Case> resolve(const std::string& selector) {
    const std::size_t failures_before = failures_;
    std::vector<Case> cases = find(selector);
    if (cases.empty() && failures_ == failures_before) {
      refuse(selector);
    }
    return cases;
  }

  void throw_problems() const {
    std::vector<std::string> lines;
    for (const auto& [manifest, problem] : problems_) {
      lines.push_back(problem);
    }
    if (lines.size() > problems_shown) {
      lines.resize(problems_shown);
      lines.push_back("and " + counted(problems_.size() - problems_shown, "more bad manifest"));
    }
    if (!lines.empty()) {
      throw Error("{}", join(lines, "\n"));
    }
  }

 private:
  template <class Wanted>
  void take(const Entry& entry, std::vector<Case>& cases, const Wanted& wanted) {
    try {
      for (Case& test_case : read_entry(entry)) {
        if (wanted(test_case)) {
          cases.push_back(std::move(test_case));
        }
      }
    } catch (const Error& error) {
      problems_[entry.manifest] = printable(error.what());
      ++failures_;
    }
  }

  std::vector<Case> find(const std::string& selector) {
    const auto any = [](const Case& /*test_case*/) { return true; };
    const Path path = selector;
    const std::size_t colon = end_of_manifest(selector);
    std::vector<Case> cases;
    if (fs::is_directory(path)) {
      std::vector<Entry> entries = entries_in(path);
      for (const Path& other : other_files_) {
        std::erase_if(entries, [&](const Entry& entry) {
          return fs::weakly_canonical(entry.manifest) == fs::weakly_canonical(other);
        });
      }
      std::ranges::for_each(entries, [&](const Entry& entry) { take(entry, cases, any); });
      return entries.empty() ? match_in_suite(selector) : cases;
    }
    if (is_json_name(path)) {
      take({path.stem().string(), path}, cases, any);
    } else if (colon != std::string::npos) {
      const Path manifest = selector.substr(0, colon);
      const Entry entry{manifest.stem().string(), manifest};
      const std::string pattern = selector.substr(manifest.string().size() + 1);
      take(entry, cases, [&](const Case& one) { return matches(pattern, own_part(entry, one)); });
    } else {
      cases = match_in_suite(selector);
    }
    return cases;
  }

  std::vector<Case> match_in_suite(const std::string& pattern) {
    const std::string group = pattern + (pattern.ends_with('/') ? "*" : "/*");
    const std::string start = pattern.substr(0, pattern.find_first_of("*?[\\"));
    std::vector<Case> cases;
    for (Entry& entry : entries_in(suite_)) {
      entry.is_in_suite = true;
      if (entry.name.starts_with(start) || start.starts_with(entry.name)) {
        take(entry, cases, [&](const Case& one) {
          return matches(pattern, entry.name) || matches(pattern, one.name) ||
                 matches(group, one.name);
        });
      }
    }
    return cases;
  }

  [[noreturn]] void refuse(const std::string& selector) {
    if (fs::is_directory(selector)) {
      throw Error("{}: the folder holds no manifest (*.json)", selector);
    }
    if (fs::exists(selector)) {
      throw Error("{}: a case is given by its manifest (*.json), which names the source", selector);
    }
    std::vector<Case> alike = match_in_suite("*/" + selector);
    if (alike.size() != 1) {
      alike = match_in_suite("*" + selector + "*");
    }
    throw Error("'{}' matches nothing: it is no file or folder, and no case has that name; {}",
                selector,
                alike.size() == 1 ? fmt::format("did you mean '{}'?", alike[0].name)
                                  : "`kerndiff list` shows the names");
  }

  Path suite_;
  std::span<const Path> other_files_;
  std::map<Path, std::string> problems_;
  std::size_t failures_ = 0;
};

}  // namespace

bool matches(const std::string& pattern, const std::string& name) {
  return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

Path built_in_suite() {
  return installed_path("share/kerndiff/cases");
}

std::vector<Case> select_cases(std::span<const std::string> selectors, const Path& suite,
                               Variants variants, std::span<const Path> other_files) {
  const std::vector<std::string> everything{"*"};
  Gatherer gatherer(suite, other_files);
  std::map<std::string, Case> named;
  for (const std::string& selector : selectors.empty() ? everything : selectors) {
    std::vector<Case> found = gatherer.resolve(selector);
    const auto is_quick = [](const Case& one) { return !one.sweep || one.sweep->is_quick; };
    if (variants == Variants::quick &&
        Path(selector).filename().string().find('+') == std::string::npos &&
        std::ranges::any_of(found, is_quick)) {
      std::erase_if(found, std::not_fn(is_quick));
    }
    for (Case& test_case : found) {
      const std::string name = test_case.name;
      const Path manifest = test_case.manifest;
      const Path& first = named.try_emplace(name, std::move(test_case)).first->second.manifest;
      if (first != manifest && fs::weakly_canonical(first) != fs::weakly_canonical(manifest)) {
        throw Error("{} and {} would both be named '{}'; give a folder above both instead",
                    first.string(), manifest.string(), name);
      }
    }
  }
  gatherer.throw_problems();
  std::vector<Case> cases;
  for (auto& [name, test_case] : named) {
    if (test_case.sweep) {
      write_sweep_source(test_case);
    }
    cases.push_back(std::move(test_case));
  }
  return cases;
}

}  // namespace kerndiff
