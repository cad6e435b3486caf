#include <fmt/core.h>

#include "harness/case/suite.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

int list_command(const std::vector<std::string>& selectors) {
  std::vector<std::vector<Cell>> rows;
  for (const Case& test_case : select_cases(selectors, built_in_suite())) {
    rows.push_back({{test_case.name}, {test_case.description, Colour::faint}});
  }
  fmt::print("{}", format_table(rows, Terminal::detect(STDOUT_FILENO), ""));
  return 0;
}

}  // namespace

Action declare_list(CLI::App& command) {
  const auto selectors = std::make_shared<std::vector<std::string>>();
  command.add_option("cases", *selectors, selector_help)->type_name("");
  return [selectors] { return list_command(*selectors); };
}

}  // namespace kerndiff
