#include "reports/tools/bisect.hpp"

#include "harness/case/tables/replay.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/results/costs.hpp"
#include "harness/support/text.hpp"
#include "reports/findings.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

constexpr std::size_t longest_reason = 300;

std::string_view noun_of(const BisectedRow& row) {
  return row.is_over_drivers ? "driver" : "release";
}

std::string_view verb_of(ChangeKind kind) {
  switch (kind) {
    case ChangeKind::regressed:
      return "regressed";
    case ChangeKind::fixed:
      return "was fixed";
    case ChangeKind::error_changed:
      return "changed its error";
    case ChangeKind::drifted:
      return "drifted";
    case ChangeKind::costlier:
      return "became costlier";
    case ChangeKind::cheaper:
      return "became cheaper";
    default:
      return "changed its warnings";
  }
}

std::string describe_turn(const BisectedRow& row, const Evidence& evidence) {
  const Change& change = evidence.change;
  const std::size_t passed_over = evidence.turn.edge.after - evidence.turn.edge.before - 1;
  return fmt::format(
      "{} between {} and {}{}{}{}", verb_of(evidence.turn.kind), change.from, change.to,
      change.kind == ChangeKind::flaky ? " (flaky)" : "",
      passed_over == 0 ? ""
                       : fmt::format(" (with {} stepped over)", counted(passed_over, noun_of(row))),
      evidence.turn.measure ? ": " + change.reason : "");
}

/// "between 12.6.77 and 12.6.85", for each two neighbours that were tried. It may be empty.
std::string where_only_code_changes(const BisectedRow& row) {
  std::vector<std::string> places;
  const std::pair<const std::size_t, BisectStep>* previous = nullptr;
  for (const auto& entry : row.bisection.steps) {
    if (entry.second.result.code_digest.empty()) {
      continue;
    }
    if (previous != nullptr &&
        has_same_ptx_but_other_code(previous->second.result, entry.second.result)) {
      places.push_back(
          fmt::format("between {} and {}", row.names[previous->first], row.names[entry.first]));
    }
    previous = &entry;
  }
  return name_some(places);
}

std::string answer(const BisectedRow& row) {
  std::vector<std::string> parts;
  for (const Evidence& evidence : row.evidence) {
    parts.push_back(describe_turn(row, evidence));
  }
  if (!parts.empty()) {
    return join(parts, ", then ");
  }
  std::vector<std::size_t> tested;
  for (const auto& [index, step] : row.bisection.steps) {
    if (step.is_decided()) {
      tested.push_back(index);
    }
  }
  const std::string range =
      fmt::format("from {} to {}", row.names[tested.front()], row.names[tested.back()]);
  const BisectStep& first = row.bisection.steps.at(tested[0]);
  if (first.measure) {
    return fmt::format(
        "does not change in {} {}{}", traits_of(*first.measure).label, range,
        traits_of(*first.measure).is_exact ? "" : ", beyond what a busy machine explains");
  }
  const std::string status =
      fmt::format("`{}` on all {} that can be tested", name_of(first.result.verdict.status),
                  counted(tested.size(), noun_of(row)));
  const std::string other_code = where_only_code_changes(row);
  return other_code.empty()
             ? fmt::format("does not change {}: it is {}", range, status)
             : fmt::format(
                   "has the same PTX but other machine code {}; it is {}{}", other_code, status,
                   first.result.key.device == "emulator" ? ", but only a GPU runs that code" : "");
}

std::vector<Cell> step_cells(const std::string& name, const BisectStep& step) {
  const Verdict& verdict = step.result.verdict;
  std::string remark = shortened(verdict.reason, longest_reason);
  if (step.is_decided() && step.is_intermittent()) {
    remark = fmt::format("in {} of {} tries: {}", step.failures, step.tries, remark);
  }
  if (step.bits_vary) {
    remark += remark.empty() ? "its bits vary from run to run" : "; its bits vary from run to run";
  }
  std::vector<Cell> cells{
      {name}, {std::string(name_of(verdict.status)), colour_of(verdict.status)}, {remark}};
  if (step.measure) {
    const std::optional<double> value = step.result.measurements.find(*step.measure);
    cells.insert(cells.begin() + 1, {value ? describe(*step.measure, *value) : "not measured"});
  }
  return cells;
}

std::string format_steps(const BisectedRow& row, const Terminal& terminal) {
  const std::map<std::size_t, BisectStep>& steps = row.bisection.steps;
  Table table;
  for (const auto& [index, step] : steps) {
    table.push_back(step_cells(row.names[index], step));
  }
  const ResultKey& key = steps.begin()->second.result.key;
  const std::string setting =
      row.is_over_drivers ? describe_setting_without_driver(key) : describe_setting(key);
  return terminal.paint(fmt::format("Tried {} of {} ({})", steps.size(),
                                    counted(row.names.size(), noun_of(row)), setting)) +
         '\n' + format_table(table, terminal) +
         (row.bisection.has_other_changes ? "It changes elsewhere too; --all lists every change.\n"
                                          : "");
}

class EvidenceTable {
 public:
  EvidenceTable(const BisectedRow& row, const Evidence& evidence)
      : row_(row), evidence_(evidence), change_(evidence.change) {
    add_stepped_over();
    add_messages();
    add_values();
    const Turn& turn = evidence.turn;
    const std::size_t shown = turn.kind == ChangeKind::fixed ? turn.edge.before : turn.edge.after;
    add("repeat", command_line(row.bisection.steps.at(shown).result.repeat));
    if (!row.is_over_drivers && evidence.ptx_diff.value_or("").empty()) {
      add("ptx", evidence.ptx_diff ? "the same on both sides" : "no diff, as a side made none");
    }
    if (has_same_ptx_but_other_code(row.bisection.steps.at(turn.edge.before).result,
                                    row.bisection.steps.at(turn.edge.after).result)) {
      add("code", "same PTX, other machine code");
    }
  }

  Table rows;

 private:
  void add(const std::string& label, const std::string& text) {
    rows.push_back({{label, Colour::faint}, {text}});
  }

  void add_stepped_over() {
    const Edge edge = evidence_.turn.edge;
    for (std::size_t index = edge.before + 1; index < edge.after; ++index) {
      const BisectStep& step = row_.bisection.steps.at(index);
      add("stepped over",
          fmt::format("{}, which {}: {}", row_.names[index],
                      step.is_decided() ? "fails in another way" : "cannot be tested",
                      shortened(step.result.verdict.reason, longest_reason)));
    }
    if (edge.after - edge.before > 1) {
      const auto names = std::span(row_.names).subspan(edge.before + 1, edge.after - edge.before);
      add("so", "the change came with one of " + join(names, ", "));
    }
  }

  void add_messages() {
    for (const std::string& message : change_.from_messages) {
      add(change_.from, message);
    }
    for (const std::string& message : change_.to_messages) {
      add(change_.to, message);
    }
    if (evidence_.turn.kind <= ChangeKind::drifted && change_.to_messages.empty()) {
      add("what", change_.reason);
    }
    for (const CostChange& cost : change_.costs) {
      add("cost", describe(cost));
    }
  }

  void add_values() {
    if (const std::optional<Difference>& difference = evidence_.difference) {
      for (const std::string& input : difference->inputs) {
        add("input", input);
      }
      const bool is_drift = evidence_.turn.kind == ChangeKind::drifted;
      add(is_drift ? change_.from : "got", difference->element + " = " + difference->first_value);
      add(is_drift ? change_.to : "want", difference->element + " = " + difference->second_value);
    }
    for (const Output& output : change_.drifted) {
      const Accuracy& figures = *output.accuracy;
      const Drift& drift = *figures.drift;
      add("changed", fmt::format("{} for {} of {}: {} closer to the exact value, {} further",
                                 output.name, drift.changed, counted(figures.inputs, "input"),
                                 drift.closer, drift.further));
      add("most", fmt::format("{}: {} -> {}", describe_input(figures, drift.input),
                              spell_value(output.type, drift.before),
                              spell_value(output.type, drift.after)));
    }
  }

  const BisectedRow& row_;
  const Evidence& evidence_;
  const Change& change_;
};

std::string format_diff(const Evidence& evidence, const Terminal& terminal, std::size_t limit) {
  if (evidence.ptx_diff.value_or("").empty()) {
    return {};
  }
  std::vector<std::string_view> lines = split(*evidence.ptx_diff, '\n');
  lines.pop_back();
  const std::size_t shown = limit == 0 ? lines.size() : std::min(limit, lines.size());
  std::string text = fmt::format("\n--- {}\n+++ {}\n", evidence.change.from, evidence.change.to);
  for (const std::string_view line : std::span(lines).first(shown)) {
    const Colour colour = line[0] == '-'   ? Colour::red
                          : line[0] == '+' ? Colour::green
                          : line[0] == '@' ? Colour::faint
                                           : Colour::plain;
    text += terminal.paint(limit == 0 ? line : shortened(line, longest_reason), colour) + '\n';
  }
  if (shown < lines.size()) {
    text += fmt::format("... and {}; --diff-lines 0 shows all\n",
                        counted(lines.size() - shown, "more line"));
  }
  return text;
}

}  // namespace

std::string describe_undecided(const BisectedRow& row) {
  const std::map<std::size_t, BisectStep>& steps = row.bisection.steps;
  if (const std::optional<Edge> edge = row.bisection.undecided_edge()) {
    const Result& before = steps.at(edge->before).result;
    const Verdict& after = steps.at(edge->after).result.verdict;
    return fmt::format(
        "{} goes from `{}` to `{}` between {} and {}: {}", before.key.case_name,
        name_of(before.verdict.status), name_of(after.status), row.names[edge->before],
        row.names[edge->after],
        shortened((steps.at(edge->after).is_decided() ? before.verdict : after).reason,
                  longest_reason));
  }
  const auto is_tested = [](const auto& entry) { return entry.second.is_decided(); };
  const auto tested = std::ranges::find_if(steps, is_tested);
  const auto& [index, step] = *std::ranges::find_if_not(steps, is_tested);
  const std::string& reason = step.result.verdict.reason;
  const std::string other_code = where_only_code_changes(row);
  return fmt::format(
      "{} cannot be bisected, as {} could be tested; on {}: {}{}", step.result.key.case_name,
      tested == steps.end() ? fmt::format("no {} that was tried", noun_of(row))
                            : "only " + row.names[tested->first],
      row.names[index],
      step.measure && reason.empty() ? fmt::format("nothing gives its {}", name_of(*step.measure))
                                     : shortened(reason, longest_reason),
      other_code.empty() ? "" : "; it has the same PTX but other machine code " + other_code);
}

std::string format_bisection(const BisectedRow& row, const Terminal& terminal,
                             std::size_t diff_lines) {
  const std::string& name = row.bisection.steps.begin()->second.result.key.case_name;
  const std::string headline =
      row.bisection.is_decided() ? name + ' ' + answer(row) : describe_undecided(row);
  std::string text = terminal.paint(headline, Colour::bold) + "\n\n" + format_steps(row, terminal);
  for (const Evidence& evidence : row.evidence) {
    const Change& change = evidence.change;
    text += fmt::format("\n{} {}\n{}{}", terminal.paint(name_of(change.kind), Colour::yellow),
                        terminal.paint(change.from + " -> " + change.to, Colour::bold),
                        format_table(EvidenceTable(row, evidence).rows, terminal),
                        format_diff(evidence, terminal, diff_lines));
  }
  return text;
}

}  // namespace kerndiff
