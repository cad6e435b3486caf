#include <fmt/core.h>

#include "harness/case/suite.hpp"
#include "harness/cli/commands.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

void list_command(const std::vector<std::string>& selectors) {
  std::vector<std::vector<Cell>> rows;
  for (const Case& test_case : select_cases(selectors, built_in_suite())) {
    rows.push_back({{test_case.name}, {test_case.description, Colour::faint}});
  }
  fmt::print("{}", format_table(rows, Terminal::detect(STDOUT_FILENO), ""));
}

}  // namespace kerndiff
