#include "tests/hardware/probe.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "tests/hardware/operands.hpp"

namespace kerndiff::hardware {
namespace {

constexpr std::string_view tables_folder = "share/kerndiff/probes";

using Lists = std::map<std::string, std::string>;

/// An entry of a table, with some of its choices made.
struct Draft {
  /// Empty where the statements are short enough to name the probe.
  std::string title;
  std::string text;
};

/// Drops comments, and joins each indented line to the one before.
std::vector<std::string> entries_of(std::string_view table) {
  std::vector<std::string> entries;
  for (const std::string_view line : split(table, '\n')) {
    if (line.starts_with(' ') && !entries.empty()) {
      entries.back().append(" ").append(trim(line));
    } else if (!line.empty() && !line.starts_with('#')) {
      entries.emplace_back(line);
    }
  }
  return entries;
}

/// The drafts that come of making the first choice, or none if no choice is left.
std::vector<Draft> choose(const Draft& draft, const Lists& lists) {
  static const RE2 variable(R"(\$([a-z][a-z0-9_]*))");
  static const RE2 alternatives("<([^>]*)>");
  std::string name;
  std::string choices;
  if (RE2::PartialMatch(draft.text, variable, &name)) {
    if (!lists.contains(name)) {
      throw Error("no `let` defines ${} in: {}", name, draft.text);
    }
    choices = lists.at(name);
  } else if (!RE2::PartialMatch(draft.text, alternatives, &choices)) {
    return {};
  }
  const std::optional<RE2> uses =
      name.empty() ? std::nullopt : std::make_optional<RE2>(R"(\$)" + name + R"(\b)");
  std::vector<Draft> drafts;
  for (const std::string_view choice : split(choices, '|')) {
    Draft& chosen = drafts.emplace_back(draft);
    if (uses) {
      RE2::GlobalReplace(&chosen.text, *uses, std::string(choice));
    } else {
      RE2::Replace(&chosen.text, alternatives, std::string(choice));
    }
    if (!chosen.title.empty() && !choice.empty()) {
      chosen.title += fmt::format(" <{}>", choice);
    }
  }
  return drafts;
}

void apply_mark(Probe& probe, const std::string& mark) {
  static const RE2 limit(R"((ulp|rel|abs)=(2\^)?(-?[0-9.]+))");
  static const RE2 target(R"(target=(sm_\d{2,3}[af]?),(\d{1,2})\.(\d))");
  int major = 0;
  int minor = 0;
  std::string measure;
  std::string power;
  double figure = 0;
  if (mark == "open") {
    probe.rule.is_open = true;
  } else if (mark == "alone") {
    probe.runs_alone = true;
  } else if (RE2::FullMatch(mark, target, &probe.target.arch, &major, &minor)) {
    probe.target.ptx_version = 10 * major + minor;
  } else if (RE2::FullMatch(mark, limit, &measure, &power, &figure)) {
    Rule& rule = probe.rule;
    double& field = measure == "ulp" ? rule.ulps : measure == "rel" ? rule.relative : rule.absolute;
    field = power.empty() ? figure : std::exp2(figure);
  } else {
    throw Error("unknown mark '{}' on: {}", mark, probe.name);
  }
}

Probe finish(const Draft& draft) {
  const std::vector<std::string_view> parts = split(draft.text, '~');
  const std::string statements(trim(parts[0]));
  Probe probe{.name = draft.title.empty() ? statements : draft.title,
              .statements = statements,
              .inputs = make_operands(statements)};
  if (parts.size() > 1) {
    for (const std::string_view mark : split(trim(parts[1]), ' ')) {
      apply_mark(probe, std::string(mark));
    }
  }
  return probe;
}

void expand(const Draft& draft, const Lists& lists, std::vector<Probe>& probes) {
  const std::vector<Draft> drafts = choose(draft, lists);
  if (drafts.empty()) {
    probes.push_back(finish(draft));
  }
  for (const Draft& chosen : drafts) {
    expand(chosen, lists, probes);
  }
}

}  // namespace

std::vector<Probe> expand_table(std::string_view table) {
  static const RE2 definition(R"(let (\w+) = (.*))");
  static const RE2 titled(R"((?:([\w -]+): )?(.*))");
  Lists lists;
  std::vector<Probe> probes;
  for (const std::string& entry : entries_of(table)) {
    std::string name;
    std::string text;
    if (RE2::FullMatch(entry, definition, &name, &text)) {
      lists[name] = text;
    } else if (RE2::FullMatch(entry, titled, &name, &text)) {
      expand({name, text}, lists, probes);
    }
  }
  return probes;
}

std::vector<Probe> built_in_probes() {
  std::vector<Probe> probes;
  for (const Path& table : find_paths(installed_path(tables_folder), "*.probes")) {
    std::ranges::move(expand_table(read_file(table)), std::back_inserter(probes));
  }
  return probes;
}

std::string built_in_frame() {
  return read_file(installed_path(tables_folder) / "frame.ptx");
}

}  // namespace kerndiff::hardware
