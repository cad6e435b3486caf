#include "reference/host/sanitizer_report.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <span>

#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Lines = std::span<const std::string_view>;

re2::StringPiece piece(std::string_view text) {
  return {text.data(), text.size()};
}

/// "k.cu:3: ", from the first frame of the first stack that is in the case's own code.
std::string place_in(Lines lines, std::string_view shim_folder) {
  static const RE2 frame(R"(^\s+#\d+ .*? (?:.*/)?([^/ <]+):(\d+)(?::\d+)?$)", RE2::Latin1);
  for (const std::string_view line : lines) {
    std::string file;
    std::string number;
    if (line.empty()) {
      break;
    }
    if (line.find(shim_folder) == std::string_view::npos &&
        line.find("sanitizer") == std::string_view::npos &&
        line.find("/asan/") == std::string_view::npos &&
        RE2::PartialMatch(piece(line), frame, &file, &number)) {
      return fmt::format("{}:{}: ", file, number);
    }
  }
  return {};
}

/// What the first line that matches has in the pattern's group, or "".
std::string find_in(Lines lines, const RE2& pattern) {
  std::string found;
  for (const std::string_view line : lines) {
    if (RE2::PartialMatch(piece(line), pattern, &found)) {
      break;
    }
  }
  return found;
}

std::string describe_bad_access(const std::string& kind, Lines lines) {
  static const RE2 access(R"(^((?:READ|WRITE) of size \d+))");
  static const RE2 variable(R"(('[^']+')(?: .*<== Memory access| defined in))", RE2::Latin1);
  const std::string name = find_in(lines, variable);
  std::string what = find_in(lines, access);
  what = replaced(replaced(what, "READ", "a read"), "WRITE", "a write");
  // The slack around a buffer is all that the worker poisons.
  return kind == "use-after-poison" ? what + " outside a buffer"
                                    : fmt::format("{}{}{}{}{}", kind, what.empty() ? "" : ": ",
                                                  what, name.empty() ? "" : " near ", name);
}

std::string origin_in(Lines lines) {
  static const RE2 variable(R"(was created by an allocation of ('[^']+'))", RE2::Latin1);
  const std::string name = find_in(lines, variable);
  return name.empty() ? "" : ", from " + name;
}

std::string objection_at(Lines lines, std::string_view shim_folder) {
  static const RE2 undefined(R"(^(.*?):(\d+):\d+: runtime error: (.*))", RE2::Latin1);
  static const RE2 on_purpose(R"(overflow|negation|shift|outside the range)");
  static const RE2 bad_access(R"(ERROR: AddressSanitizer: (?:attempting )?([\w-]+))");
  static const RE2 stored(R"(^kerndiff: uninitialised: (.*), which has)", RE2::Latin1);
  const re2::StringPiece line = piece(lines[0]);
  std::string file;
  std::string number;
  std::string what;
  if (RE2::PartialMatch(line, undefined, &file, &number, &what)) {
    const bool is_excused = file.starts_with(shim_folder) && RE2::PartialMatch(what, on_purpose);
    return is_excused ? "" : fmt::format("{}:{}: {}", Path(file).filename().string(), number, what);
  }
  if (RE2::PartialMatch(line, bad_access, &what)) {
    return place_in(lines, shim_folder) + describe_bad_access(what, lines);
  }
  if (RE2::PartialMatch(line, stored, &what)) {
    return fmt::format("an uninitialised value{} ends up in {}",
                       origin_in(lines).empty() ? "" : origin_in(lines) + ",", what);
  }
  if (lines[0].find("MemorySanitizer: use-of-uninitialized-value") != std::string_view::npos) {
    return place_in(lines, shim_folder) + "use of an uninitialised value" + origin_in(lines);
  }
  return {};
}

}  // namespace

std::string first_objection(std::string_view printed, std::string_view shim_folder) {
  const std::vector<std::string_view> lines = split(printed, '\n');
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (const std::string objection = objection_at(Lines(lines).subspan(index), shim_folder);
        !objection.empty()) {
      return printable(shortened(objection, 300));
    }
  }
  return {};
}

}  // namespace kerndiff
