#include "reports/failures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/replay.hpp"
#include "harness/judge/accuracy.hpp"
#include "harness/judge/changes.hpp"
#include "harness/judge/output.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Row = std::vector<const Result*>;
using Table = std::vector<std::vector<Cell>>;

/// Says which toolkits of the row give the same status and reason as `result`, with runs of three
/// or more as ranges, and takes them out of `pending`.
std::string claim_toolkits(const Result& result, Row& pending) {
  const auto is_alike = [&](const Result* other) {
    return other != nullptr && other->verdict.status == result.verdict.status &&
           other->verdict.reason == result.verdict.reason;
  };
  std::vector<std::string> pieces;
  for (auto first = std::ranges::find_if(pending, is_alike); first != pending.end();
       first = std::ranges::find_if(pending, is_alike)) {
    const auto end = std::find_if_not(first, pending.end(), is_alike);
    pieces.push_back((*first)->key.toolkit);
    if (end - first > 1) {
      pieces.back() += (end - first > 2 ? ".." : ", ") + end[-1]->key.toolkit;
    }
    std::fill(first, end, nullptr);
  }
  return join(pieces, ", ");
}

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
      places.push_back(
          accuracy == nullptr
              ? std::to_string(element.index)
              : spell_input(accuracy->operands, accuracy->inputs_of_mismatches[places.size()]));
    }
    rule += fmt::format("; broken at {}{}", join(places, output.accuracy ? "  " : ", "),
                        output.mismatches > places.size() ? ", ..." : "");
  }
  table.push_back({{"rule", Colour::faint}, {rule}});
}

std::string command_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_word);
  return join(quoted, " ");
}

std::string format_failure(const Result& result, const std::string& toolkits, const Path& folder,
                           const Terminal& terminal) {
  const Verdict& verdict = result.verdict;
  Table table{{{"on", Colour::faint}, {toolkits + " (" + describe_setting(result.key) + ")"}}};
  for (const Output& output : verdict.outputs) {
    if (output.mismatches > 0) {
      add_output(table, output);
    }
  }
  if (verdict.approximated) {
    table.push_back({{"note", Colour::faint},
                     {"an approximate instruction ran, for which a GPU may give other bits"}});
  }
  for (const std::string& artifact : result.artifacts) {
    const Path path = folder / artifact;
    table.push_back({{path.extension().string().substr(1), Colour::faint}, {path.string()}});
  }
  table.push_back({{"repeat", Colour::faint}, {command_line(result.repeat)}});
  const auto wrong = std::ranges::find_if(verdict.outputs, &Output::mismatches);
  if (wrong != verdict.outputs.end() && wrong->accuracy && wrong->accuracy->inputs > 1) {
    std::vector<std::string> words = result.repeat;
    std::erase_if(words, [](const std::string& word) { return word.starts_with("--input="); });
    words.push_back("--input=" +
                    spell_input(wrong->accuracy->operands, wrong->accuracy->input_of_worst));
    table.push_back({{"replay", Colour::faint}, {command_line(words)}});
  }

  std::string status(name_of(verdict.status));
  std::ranges::transform(status, status.begin(), ::toupper);
  return fmt::format("{} {}: {}\n{}\n", terminal.paint(status, colour_of(verdict.status)),
                     terminal.paint(result.key.case_name, Colour::bold),
                     terminal.paint(verdict.reason), format_table(table, terminal));
}

}  // namespace

std::string format_failures(std::span<const Result> results, const Path& folder,
                            const Terminal& terminal) {
  std::string text;
  for (Row& pending : rows_by_toolkit(results)) {
    for (const Result* result : pending) {
      if (result != nullptr && needs_a_look(result->verdict.status)) {
        text += format_failure(*result, claim_toolkits(*result, pending), folder, terminal);
      }
    }
  }
  return text;
}

}  // namespace kerndiff
