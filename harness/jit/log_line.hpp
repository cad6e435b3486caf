#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "harness/model/failure.hpp"

namespace kerndiff {

/// One line of a log, taken apart. The views point into it.
struct LogLine {
  enum class Kind {
    /// Echoed source, a note, a count of the errors above.
    chatter,
    warning,
    error,
    /// Says only that something failed, as "ERROR 9: finish" does.
    trailer,
    /// In no known form. Newer NVVM states a fatal error with no severity word at all.
    unmarked,
  };

  Kind kind = Kind::chatter;
  /// Nothing if the form does not tell.
  std::optional<Tool> tool;
  std::string_view code;
  std::string_view file;
  std::uint64_t line = 0;
  std::string_view message;
  bool is_about_linking = false;
  bool is_internal = false;
};

LogLine parse_log_line(std::string_view line);

}  // namespace kerndiff
