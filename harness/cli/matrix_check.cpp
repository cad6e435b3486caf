#include "harness/cli/matrix_check.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/case/suite.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/device/driver_names.hpp"
#include "harness/run/plan_record.hpp"
#include "harness/toolkit/catalogue.hpp"

namespace kerndiff {
namespace {

class MatrixCheck {
 public:
  MatrixCheck(std::span<const StoredRun> runs, const RunFlags& flags)
      : runs_(runs),
        flags_(flags),
        matrix_(read_matrix_without_toolkits(flags)),
        plan_(plan_of(matrix_)),
        is_of_this_release_(runs[0].record.kerndiff == KERNDIFF_VERSION) {}

  std::vector<std::string> problems() && {
    if (states("cases")) {
      check_cases();
    }
    if (states("toolkits")) {
      check_toolkits();
    }
    if (states("drivers")) {
      check_drivers();
    }
    check_plans();
    return std::move(problems_);
  }

 private:
  using Names = std::set<std::string>;

  bool states(const char* key) const { return flags_.keys_from_file.contains(key); }

  void complain(std::string_view key, std::string_view what, const Names& names) {
    if (!names.empty()) {
      problems_.push_back(fmt::format("{}: {}: {} {}", flags_.matrix_file, key, what,
                                      shortened(fmt::to_string(fmt::join(names, ", ")), 200)));
    }
  }

  static Names without(Names names, const Names& others) {
    std::erase_if(names, [&](const std::string& name) { return others.contains(name); });
    return names;
  }

  void compare(std::string_view key, const Names& wanted, const Names& run) {
    complain(key, "the results lack", without(wanted, run));
    complain(key, "the results also have", without(run, wanted));
  }

  /// Another release of kerndiff had another built-in suite.
  bool is_comparable(const Case& test_case) const {
    return is_of_this_release_ ||
           !std::filesystem::weakly_canonical(test_case.manifest).string().starts_with(suite_);
  }

  void check_cases() {
    Names selected;
    Names due;
    std::map<std::pair<std::string, std::string>, std::string> hashes;
    for (const Case& test_case : matrix_.cases) {
      selected.insert(test_case.name);
      const auto holds = [&](const StoredRun& run) {
        return run.record.shard.holds(test_case.name);
      };
      if (is_comparable(test_case) && std::ranges::any_of(runs_, holds)) {
        due.insert(test_case.name);
        for (const OptionSet& set : matrix_.sets_to_run()) {
          hashes[{test_case.name, set.name}] = hash_with(test_case, set);
        }
      }
    }
    Names found;
    Names edited;
    for (const StoredRun& run : runs_) {
      for (const Result& result : run.record.results) {
        const std::string& name = *found.insert(result.key.case_name).first;
        const auto hash = hashes.find({name, result.key.option_set});
        if (hash != hashes.end() && hash->second != result.case_hash) {
          edited.insert(name);
        }
      }
    }
    complain("cases", "the results lack", without(due, found));
    complain("cases", "the results also have", without(found, selected));
    complain("cases", "the results are for other contents of", edited);
  }

  void check_toolkits() {
    Names found;
    std::vector<Version> known =
        is_of_this_release_ ? versions_in(built_in_catalogue()) : std::vector<Version>{};
    for (const StoredRun& run : runs_) {
      for (const ToolkitRecord& toolkit : run.record.toolkits) {
        found.insert(toolkit.version);
        known.push_back(Version::parse(toolkit.version).value_or(Version{}));
      }
    }
    std::ranges::sort(known);
    Names wanted;
    Names paths;
    for (const std::string& item : items_of(flags_.toolkits)) {
      if (item.find_first_not_of("0123456789.") != std::string::npos) {
        paths.insert(item);
        continue;
      }
      try {
        std::ranges::transform(expand_versions(item, known), std::inserter(wanted, wanted.end()),
                               &Version::text);
      } catch (const Error&) {
        wanted.insert(item);
      }
    }
    // Only the machine that ran it knows which release was at a path.
    const Names others = without(found, wanted);
    wanted.merge(others.size() == paths.size() ? Names(others) : paths);
    compare("toolkits", wanted, found);
  }

  /// A relative path starts from the file's folder, wherever each machine has that.
  bool is_same_driver(const std::string& wanted, const std::string& name) const {
    const Path folder = std::filesystem::absolute(flags_.matrix_file).parent_path();
    std::string tail;
    for (const Path& part : std::filesystem::absolute(wanted).lexically_normal().lexically_relative(
             folder.lexically_normal())) {
      tail += part == ".." ? "" : "/" + part.string();
    }
    return name == wanted || (wanted.find('/') != std::string::npos && name.ends_with(tail));
  }

  void check_drivers() {
    const std::vector<std::string> wanted = driver_names_in(join(flags_.execution.drivers, ","));
    Names found;
    for (const StoredRun& run : runs_) {
      for (const DriverRecord& driver : run.record.drivers) {
        const auto same = std::ranges::find_if(
            wanted, [&](const std::string& one) { return is_same_driver(one, driver.name); });
        found.insert(same == wanted.end() ? driver.name : *same);
      }
    }
    compare("drivers", {wanted.begin(), wanted.end()}, found);
  }

  /// Whole runs may each have some of a list.
  void check_part(const char* key, const std::string& part, bool is_list) {
    const auto add = [&](Names& names, const std::string& text) {
      const std::string shown = text.empty() ? "none" : text;
      const std::vector<std::string> items = is_list ? items_of({shown}) : std::vector{shown};
      names.insert(items.begin(), items.end());
    };
    Names wanted;
    add(wanted, plan_.at(part));
    Names found;
    for (const StoredRun& run : runs_) {
      const auto text = run.record.plan.find(part);
      add(found, text == run.record.plan.end() ? plan_.at(part) : text->second);
    }
    if (found != wanted) {
      complain(key, fmt::format("it asks for {}, and the results have", plan_.at(part)), found);
    }
  }

  void check_plans() {
    struct Part {
      const char* key;
      const char* name;
      bool is_list;
    };
    for (const auto& [key, name, is_list] : {Part{"archs", "archs", true},
                                             {"routes", "routes", true},
                                             {"option_sets", "option sets", true},
                                             {"depth", "depth", false},
                                             {"timeout_s", "limits", false},
                                             {"compile_memory_mib", "limits", false}}) {
      if (states(key)) {
        check_part(key, name, is_list);
      }
    }
    if (!matrix_.exclusions.empty()) {
      check_part("exclude", "exclusions", false);
    }
  }

  std::span<const StoredRun> runs_;
  const RunFlags& flags_;
  Matrix matrix_;
  std::map<std::string, std::string> plan_;
  bool is_of_this_release_;
  std::string suite_ = std::filesystem::weakly_canonical(built_in_suite()) / "";
  std::vector<std::string> problems_;
};

}  // namespace

void hold_to_matrix(std::span<const StoredRun> runs, RunFlags flags) {
  // The depth decides which variants of a math function a selector takes.
  const std::map<std::string, std::string>& plan = runs[0].record.plan;
  if (flags.depth.empty() && plan.contains("depth")) {
    flags.depth = plan.at("depth");
  }
  const std::vector<std::string> problems = MatrixCheck(runs, flags).problems();
  if (!problems.empty()) {
    throw Error(
        "{}\n  These are not the results of that matrix. If flags overrode it, give merge "
        "--known and its like in place of --matrix.",
        join(problems, "\n"));
  }
}

}  // namespace kerndiff
