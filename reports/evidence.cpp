#include "reports/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/judge/output.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/support/text.hpp"
#include "reports/messages.hpp"
#include "reports/plain_text.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

constexpr std::size_t most_rows = 40;
constexpr std::size_t row_limit = 1000;

std::string both_ways(const Buffer& values) {
  std::vector<std::string> decimal;
  std::vector<std::string> hex;
  for (std::size_t index = 0; index < values.size(); ++index) {
    decimal.push_back(to_decimal(values.type, values[index]));
    hex.push_back(to_hex(values.type, values[index]));
  }
  return fmt::format("{} ({})", join(decimal, " "), join(hex, " "));
}

void add_record(Table& table, const char* label, const Buffer& record, Colour colour) {
  if (!record.bytes.empty()) {
    table.push_back({{label, Colour::faint}, {both_ways(record), colour}});
  }
}

void add_output(Table& table, const Output& output) {
  const Element& worst = *output.worst;
  for (const InputExcerpt& input : output.inputs_of_worst) {
    table.push_back({{"input", Colour::faint}, {input.label + " = " + both_ways(input.values)}});
  }
  if (has_strays(output)) {
    add_record(table, "missing", output.missing, Colour::green);
    add_record(table, "surplus", output.surplus, Colour::red);
    table.push_back({{"rule", Colour::faint}, {describe_rule(output)}});
    return;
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

}  // namespace

Table evidence_rows(const Result& result) {
  const Verdict& verdict = result.verdict;
  Table table;
  if (!result.known_bug.empty()) {
    table.push_back({{"known bug", Colour::faint}, {result.known_bug, Colour::yellow}});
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
  if (!result.stale.empty() && is_failure(verdict.status)) {
    table.push_back(
        {{"note", Colour::faint}, {"this is not the failure known from " + result.stale}});
  }
  if (verdict.approximated) {
    table.push_back({{"note", Colour::faint},
                     {"an approximate instruction ran, for which a GPU may give other bits"}});
  }
  return table;
}

std::vector<std::string> replay_command(const Result& result) {
  const std::vector<Output>& outputs = result.verdict.outputs;
  const auto wrong = std::ranges::find_if(outputs, &Output::mismatches);
  if (wrong == outputs.end() || !wrong->accuracy || wrong->accuracy->inputs <= 1) {
    return {};
  }
  std::vector<std::string> words = result.repeat;
  std::erase_if(words, [](const std::string& word) { return word.starts_with("--input="); });
  words.push_back("--input=" + wrong->accuracy->input_of_worst);
  return words;
}

Table command_rows(const Result& result) {
  Table table{{{"repeat", Colour::faint}, {command_line(result.repeat)}}};
  if (const std::vector<std::string> words = replay_command(result); !words.empty()) {
    table.push_back({{"replay", Colour::faint}, {command_line(words)}});
  }
  return table;
}

std::string format_evidence(const Result& result) {
  Table table = evidence_rows(result);
  std::ranges::move(message_rows(result.verdict), std::back_inserter(table));
  table.resize(std::min(table.size(), most_rows));
  std::ranges::move(command_rows(result), std::back_inserter(table));
  for (std::vector<Cell>& row : table) {
    row[1].text = plain_text(row[1].text, row_limit);
  }
  return format_table(table, {}, "");
}

}  // namespace kerndiff
