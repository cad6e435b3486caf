#include "harness/cli/matrix_file.hpp"

#include <fmt/core.h>

#include <cstring>

#include "harness/case/arch.hpp"
#include "harness/cli/judging.hpp"
#include "harness/device/driver_names.hpp"
#include "harness/results/scope_field.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t matrix_format = 1;

class MatrixReader {
 public:
  explicit MatrixReader(RunFlags& flags)
      : flags_(flags), file_(flags.matrix_file, 16 * mebibyte), root_(file_.root()) {}

  void read_all() {
    if (const auto format = root_.find("format"); format && format->number() != matrix_format) {
      format->fail(fmt::format("it is in format {}, and this kerndiff reads format {}",
                               format->numeral(), matrix_format));
    }
    root_.allow_keys({"format",
                      "description",
                      "cases",
                      "toolkits",
                      "drivers",
                      "devices",
                      "archs",
                      "routes",
                      "option_sets",
                      "depth",
                      "exclude",
                      "timeout_s",
                      "compile_memory_mib",
                      "retries",
                      "keep_code",
                      "known",
                      "baseline",
                      "fail_on",
                      "max_inconclusive",
                      "allow_no_launch"});
    read_axes();
    read_option_sets();
    read_limits();
    read_judging();
    if (const auto field = root_.find("exclude")) {
      for (const JsonField& item : field->items()) {
        flags_.exclusions.push_back({read_scope(item, {"reason"}), read_reason(item)});
      }
    }
  }

 private:
  template <class Value, class Read>
  void take(const char* key, Value& flag, Read read) {
    if (const std::optional<JsonField> field = root_.find(key)) {
      Value value = read(*field);
      if (flag == Value{}) {
        flag = std::move(value);
        flags_.keys_from_file.insert(key);
      }
    }
  }

  template <class Read>
  void take_each(const char* key, std::vector<std::string>& flag, Read read) {
    take(key, flag, [&](const JsonField& field) {
      std::vector<std::string> items;
      std::ranges::transform(one_or_more(field), std::back_inserter(items), read);
      return items;
    });
  }

  static std::string text_of(const JsonField& field) {
    if (trim(field.text()).empty()) {
      field.fail("the value is empty");
    }
    return field.text();
  }

  /// Paths start from the file's folder.
  std::string path_of(const JsonField& field) const {
    return (Path(flags_.matrix_file).parent_path() / text_of(field)).lexically_normal();
  }

  std::string path_or_name(const JsonField& field, bool is_path) const {
    return is_path || std::filesystem::exists(path_of(field)) ? path_of(field) : text_of(field);
  }

  /// A toolkit or a driver is a path only if it has a slash.
  std::string library_named(std::string_view name) const {
    const Path path = (Path(flags_.matrix_file).parent_path() / name).lexically_normal();
    const bool is_path = name.find('/') != std::string::npos;
    return !is_path ? Path(name) : path.has_parent_path() ? path : "." / path;
  }

  void read_axes() {
    take_each("cases", flags_.selectors, [&](const JsonField& field) {
      return path_or_name(field, strcasestr(field.text().c_str(), ".json") != nullptr);
    });
    take_each("toolkits", flags_.toolkits,
              [&](const JsonField& field) { return library_named(text_of(field)); });
    take_each("drivers", flags_.execution.drivers, [&](const JsonField& field) {
      const std::string name = text_of(field);
      const std::string_view rest = without_jit_prefix(name);
      return name.substr(0, name.size() - rest.size()) + library_named(rest);
    });
    if (flags_.keys_from_file.contains("drivers")) {
      flags_.execution.place_of_drivers = flags_.matrix_file + ": drivers: ";
    }
    take_each("devices", flags_.execution.devices, [](const JsonField& field) {
      return field.numeral() == "all" ? "all" : std::to_string(field.whole_number(0, 4095));
    });
    take_each("archs", flags_.archs, read_arch);
    take_each("routes", flags_.routes,
              [](const JsonField& field) { return std::string(name_of(field.named<Route>())); });
    take("depth", flags_.depth,
         [](const JsonField& field) { return std::string(name_of(field.named<Depth>())); });
  }

  void read_option_sets() {
    take("option_sets", flags_.option_sets, [&](const JsonField& field) {
      if (field.keys().empty()) {
        field.fail("it is empty; leave the key out instead");
      }
      for (const std::string& name : field.keys()) {
        const OptionSet& set = flags_.defined_sets.emplace_back(name, field.at(name).texts());
        if (const std::string problem = problem_with(set); !problem.empty()) {
          field.at(name).fail(problem);
        }
      }
      return field.keys();
    });
  }

  static double number_in(const JsonField& field, double low, double high) {
    if (field.number() < low || field.number() > high) {
      field.fail(fmt::format("must be from {} to {}", low, high));
    }
    return field.number();
  }

  void read_limits() {
    take("timeout_s", flags_.timeout_seconds,
         [](const JsonField& field) { return number_in(field, 0.001, 1e6); });
    take("compile_memory_mib", flags_.compile_mebibytes,
         [](const JsonField& field) { return field.whole_number(1, 1 << 24); });
    take("retries", flags_.execution.retries,
         [](const JsonField& field) { return static_cast<unsigned>(field.whole_number(0, 100)); });
    take("keep_code", flags_.execution.keep_code, [](const JsonField& one) { return one.flag(); });
  }

  void read_judging() {
    JudgingFlags& judging = flags_.execution.judging;
    take_each("known", judging.known, [&](const JsonField& field) {
      return field.text() == built_in_name ? field.text() : path_of(field);
    });
    take("baseline", judging.baseline, [&](const JsonField& field) { return path_of(field); });
    take_each("fail_on", judging.fail_on, [](const JsonField& field) {
      return std::string(fail_on_names[field.choice(fail_on_names)]);
    });
    take("max_inconclusive", judging.inconclusive_limit,
         [](const JsonField& field) { return number_in(field, 0, 100); });
    take("allow_no_launch", judging.allows_no_launch,
         [](const JsonField& one) { return one.flag(); });
  }

  RunFlags& flags_;
  JsonFile file_;
  JsonField root_;
};

}  // namespace

void apply_matrix_file(RunFlags& flags) {
  if (!flags.matrix_file.empty()) {
    MatrixReader(flags).read_all();
  }
}

}  // namespace kerndiff
