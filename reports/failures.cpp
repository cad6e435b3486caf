#include "reports/failures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/judge/accuracy.hpp"
#include "harness/judge/output.hpp"
#include "harness/support/text.hpp"
#include "reports/findings.hpp"
#include "reports/messages.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

/// More than these would bury the rest of the report.
constexpr std::size_t most_passes_shown = 12;

std::string both_ways(const Buffer& values) {
  std::vector<std::string> decimal;
  std::vector<std::string> hex;
  for (std::size_t index = 0; index < values.size(); ++index) {
    decimal.push_back(to_decimal(values.type, values[index]));
    hex.push_back(to_hex(values.type, values[index]));
  }
  return fmt::format("{} ({})", join(decimal, " "), join(hex, " "));
}

void add_output(Table& table, const Output& output) {
  const Element& worst = *output.worst;
  for (const InputExcerpt& input : output.inputs_of_worst) {
    table.push_back({{"input", Colour::faint}, {input.label + " = " + both_ways(input.values)}});
  }
  const auto value = [&](Bits bits) {
    const std::string subscript = output.accuracy ? "" : fmt::format("[{}]", worst.index);
    return fmt::format("{}{} = {} ({})", output.name, subscript, to_decimal(output.type, bits),
                       to_hex(output.type, bits));
  };
  table.push_back({{"got", Colour::faint},
                   {value(worst.got) + (worst.never_written ? ", the poison" : ""), Colour::red}});
  table.push_back({{"want", Colour::faint}, {value(worst.want), Colour::green}});

  std::string rule = describe_rule(output);
  if (output.mismatches > 1) {
    std::vector<std::string> places;
    for (const Element& element : output.first_mismatches) {
      const Accuracy* accuracy = output.accuracy.get();
      places.push_back(accuracy == nullptr ? std::to_string(element.index)
                                           : accuracy->inputs_of_mismatches[places.size()]);
    }
    rule += fmt::format("; broken at {}{}", join(places, output.accuracy ? "  " : ", "),
                        output.mismatches > places.size() ? ", ..." : "");
  }
  table.push_back({{"rule", Colour::faint}, {rule}});
}

void add_commands(Table& table, const Result& result) {
  table.push_back({{"repeat", Colour::faint}, {command_line(result.repeat)}});
  const std::vector<Output>& outputs = result.verdict.outputs;
  const auto wrong = std::ranges::find_if(outputs, &Output::mismatches);
  if (wrong != outputs.end() && wrong->accuracy && wrong->accuracy->inputs > 1) {
    std::vector<std::string> words = result.repeat;
    std::erase_if(words, [](const std::string& word) { return word.starts_with("--input="); });
    words.push_back("--input=" + wrong->accuracy->input_of_worst);
    table.push_back({{"replay", Colour::faint}, {command_line(words)}});
  }
}

std::string format_finding(const Finding& finding, const Path& folder, const Terminal& terminal) {
  const Result& result = *finding.result;
  const Verdict& verdict = result.verdict;
  Table table{
      {{"on", Colour::faint}, {finding.toolkits + " (" + describe_setting(result.key) + ")"}}};
  if (!finding.alike.empty()) {
    std::vector<std::string> names;
    for (const Result* other : finding.alike) {
      names.push_back(other->key.case_name.substr(other->stem().size() + 1));
    }
    table.push_back({{"also", Colour::faint}, {name_some(names)}});
  }
  for (const Output& output : verdict.outputs) {
    if (output.mismatches > 0 && output.worst) {
      add_output(table, output);
    }
  }
  if (result.is_flaky()) {
    for (const Rerun& rerun : result.reruns) {
      table.push_back({{"then", Colour::faint},
                       {fmt::format("{}{}{}", name_of(rerun.status),
                                    rerun.reason.empty() ? "" : ": ", rerun.reason),
                        colour_of(rerun.status)}});
    }
  }
  if (!result.stale.empty() && is_fault(verdict.status)) {
    table.push_back(
        {{"note", Colour::faint}, {"this is not the failure known from " + result.stale}});
  }
  if (verdict.approximated) {
    table.push_back({{"note", Colour::faint},
                     {"an approximate instruction ran, for which a GPU may give other bits"}});
  }
  std::ranges::move(message_rows(verdict), std::back_inserter(table));
  for (const std::string& artifact : result.artifacts) {
    const Path path = folder / artifact;
    table.push_back({{path.extension().string().substr(1), Colour::faint}, {path.string()}});
  }
  if (needs_a_look(verdict.status)) {
    add_commands(table, result);
  }

  std::string status(result.is_flaky() ? "flaky" : name_of(verdict.status));
  std::ranges::transform(status, status.begin(), ::toupper);
  return fmt::format("{} {}{}{}\n{}\n", terminal.paint(status, colour_of(verdict.status)),
                     terminal.paint(result.key.case_name, Colour::bold),
                     verdict.reason.empty() ? "" : ": ", terminal.paint(verdict.reason),
                     format_table(table, terminal));
}

}  // namespace

std::string format_failures(std::span<const Result> results, const Path& folder,
                            const Terminal& terminal, bool (*is_wanted)(const Result&)) {
  std::string text;
  for (const Finding& finding : findings_in(results, is_wanted)) {
    text += format_finding(finding, folder, terminal);
  }
  return text;
}

std::string format_telling_passes(std::span<const Result> results, const Path& folder,
                                  const Terminal& terminal) {
  const std::vector<Finding> findings = findings_in(results, [](const Result& result) {
    const Verdict& verdict = result.verdict;
    return verdict.status == Status::pass && (verdict.error || verdict.printed);
  });
  if (findings.size() > most_passes_shown) {
    return {};
  }
  std::string text;
  for (const Finding& finding : findings) {
    text += format_finding(finding, folder, terminal);
  }
  return text;
}

}  // namespace kerndiff
