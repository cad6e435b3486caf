#include "reports/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace kerndiff {

Colour colour_of(Status status) {
  switch (status) {
    case Status::pass:
      return Colour::green;
    case Status::skip:
      return Colour::faint;
    case Status::inconclusive:
      return Colour::yellow;
    default:
      return Colour::red;
  }
}

Terminal Terminal::detect(int descriptor) {
  Terminal terminal;
  terminal.interactive = isatty(descriptor) == 1 && environment("TERM") != "dumb";
  terminal.coloured = terminal.interactive && !environment("NO_COLOR");
  if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.width = size.ws_col;
  }
  return terminal;
}

std::string Terminal::paint(std::string_view text, Colour colour) const {
  constexpr std::array codes{0, 1, 2, 31, 32, 33};
  if (!coloured || colour == Colour::plain) {
    return printable(text);
  }
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(colour)], printable(text));
}

std::string format_table(const std::vector<std::vector<Cell>>& rows, const Terminal& terminal,
                         std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const std::vector<Cell>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    // A row's last cell may run on without pushing the other rows' columns apart.
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      widths[column] = std::max(widths[column], printable(row[column].text).size());
    }
  }
  std::string table;
  for (const std::vector<Cell>& row : rows) {
    std::string line(indent);
    for (std::size_t column = 0; column < row.size(); ++column) {
      const Cell& cell = row[column];
      line += cell.text.empty() ? "" : terminal.paint(cell.text, cell.colour);
      if (column + 1 < row.size()) {
        line.append(widths[column] - printable(cell.text).size() + 2, ' ');
      }
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

std::string command_line(std::span<const std::string> words) {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_word);
  return join(quoted, " ");
}

std::string describe_driver(const std::string& name, const std::string& version) {
  if (version.empty()) {
    return name;
  }
  return name == version ? "driver " + name : name.ends_with(version) ? name : name + ' ' + version;
}

std::string describe_setting(const ResultKey& key) {
  return fmt::format("{}, {}, {}{}{}", key.arch, name_of(key.route),
                     key.option_set == default_option_set ? "" : key.option_set + ", ",
                     describe_driver(key.driver, key.driver_version),
                     key.driver.starts_with("emulator") ? "" : " on " + key.device);
}

std::string describe_setting_without_driver(const ResultKey& key) {
  return fmt::format("{}, {}, {}toolkit {}", key.arch, name_of(key.route),
                     key.option_set == default_option_set ? "" : key.option_set + ", ",
                     key.toolkit);
}

}  // namespace kerndiff
