#include "reports/messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/model/diagnostic_limit.hpp"
#include "harness/results/changes.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

constexpr std::size_t errors_shown = 3;
constexpr std::size_t text_limit = 240;

void add_row(Table& table, const char* label, const std::string& text,
             Colour colour = Colour::plain) {
  table.push_back({{label, Colour::faint}, {text, colour}});
}

std::string with_count(const std::string& text, std::uint64_t count) {
  return shortened(text, text_limit) + (count == 1 ? "" : fmt::format(" ({} times)", count));
}

std::size_t count_listed(const Verdict& verdict, Severity severity) {
  return std::ranges::count(verdict.diagnostics, severity, &Diagnostic::severity);
}

/// The different messages that a results file only counts.
std::size_t count_unlisted(const Verdict& verdict, Severity severity) {
  const LogFacts facts = verdict.stored.value_or(LogFacts{});
  const std::size_t all =
      severity == Severity::error ? facts.different_errors : facts.different_warnings;
  return all - std::min(all, count_listed(verdict, severity));
}

/// A count is only a floor once the list of different messages is full, or was cut.
const char* and_more(const Verdict& verdict, Severity severity) {
  const bool is_whole =
      count_listed(verdict, severity) < diagnostic_limit && count_unlisted(verdict, severity) == 0;
  return is_whole ? "and " : "and at least ";
}

void add_errors(Table& table, const Verdict& verdict) {
  std::vector<std::string> errors;
  for (const Diagnostic& diagnostic : verdict.diagnostics) {
    if (diagnostic.severity == Severity::error && &diagnostic != verdict.diagnostics.data()) {
      errors.push_back(with_count(diagnostic.text, diagnostic.count));
    }
  }
  if (verdict.error && verdict.error->stage == Stage::execute) {
    errors = verdict.error->further_messages;
  }
  for (std::size_t index = 0; index < std::min(errors.size(), errors_shown); ++index) {
    add_row(table, index == 0 ? "further" : "", errors[index]);
  }
  if (errors.size() > errors_shown) {
    add_row(table, "",
            and_more(verdict, Severity::error) +
                counted(errors.size() - errors_shown + count_unlisted(verdict, Severity::error),
                        "other error"));
  }
}

void add_warnings(Table& table, const Verdict& verdict) {
  const Diagnostic* first = nullptr;
  std::uint64_t count = count_unlisted(verdict, Severity::warning);
  std::uint64_t in_headers = 0;
  for (const Diagnostic& diagnostic : verdict.diagnostics) {
    if (diagnostic.severity == Severity::warning && diagnostic.is_in_toolkit_header) {
      in_headers += diagnostic.count;
    } else if (diagnostic.severity == Severity::warning) {
      first = first == nullptr ? &diagnostic : first;
      count += diagnostic.count;
    }
  }
  if (first != nullptr) {
    add_row(
        table, "warning",
        with_count(first->text, first->count) +
            (count > first->count ? fmt::format(", {}{} more", and_more(verdict, Severity::warning),
                                                count - first->count)
                                  : ""));
  }
  if (in_headers > 0) {
    add_row(table, first == nullptr ? "warning" : "",
            describe_toolkit_warnings(in_headers + (first == nullptr ? count : 0)), Colour::faint);
  }
}

void add_printed(Table& table, const Printed& printed) {
  for (const WrongLine& line : printed.wrong_lines) {
    add_row(table, &line == printed.wrong_lines.data() ? "printed" : "",
            fmt::format("{} ({}, not {})", line.text, counted(line.got, "time"), line.want),
            line.got > line.want ? Colour::red : Colour::green);
  }
  if (!printed.wrong_lines.empty()) {
    return;
  }
  std::uint64_t left = printed.line_count;
  for (const PrintedLine& line : printed.lines) {
    add_row(table, &line == printed.lines.data() ? "printed" : "",
            with_count(line.text, line.count));
    left -= line.count;
  }
  if (left > 0) {
    add_row(table, "", "and " + counted(left, "more line"));
  }
}

}  // namespace

Table message_rows(const Verdict& verdict) {
  Table table;
  add_errors(table, verdict);
  add_warnings(table, verdict);
  if (verdict.printed) {
    add_printed(table, *verdict.printed);
  }
  return table;
}

}  // namespace kerndiff
