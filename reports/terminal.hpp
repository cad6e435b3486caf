#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/result.hpp"

namespace kerndiff {

enum class Colour { plain, bold, faint, red, green, yellow };

Colour colour_of(Status status);

/// What an output stream can show. The default is a log.
struct Terminal {
  /// Whether a line may be redrawn.
  bool interactive = false;
  bool coloured = false;
  std::size_t width = 120;

  /// Respects NO_COLOR and TERM=dumb.
  static Terminal detect(int descriptor);

  /// The one way for text into a report: it is made harmless first.
  std::string paint(std::string_view text, Colour colour = Colour::plain) const;
};

struct Cell {
  std::string text;
  Colour colour = Colour::plain;
};

/// Lines of cells in aligned columns, each after `indent`.
std::string format_table(const std::vector<std::vector<Cell>>& rows, const Terminal& terminal,
                         std::string_view indent = "  ");

/// As the user may paste it into a shell.
std::string command_line(std::span<const std::string> words);

/// "emulator", "driver 590.48.01" or "system 580.65.06".
std::string describe_driver(const std::string& name, const std::string& version);

/// "sm_80, ptx, emulator": what sets a result apart besides its case and toolkit.
std::string describe_setting(const ResultKey& key);

/// "sm_80, ptx, toolkit 12.9.86": the same besides its case and driver.
std::string describe_setting_without_driver(const ResultKey& key);

}  // namespace kerndiff
