#include "harness/jit/log_line.hpp"

#include <re2/re2.h>

#include <array>
#include <charconv>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// What stands before a message. Its four groups are the file, the line, the severity and the code,
/// and one that the form lacks is empty. Without a severity the line is an error.
struct Head {
  Head(const std::string& text, std::optional<Tool> speaker)
      : pattern(replaced(text, "SEVERITY",
                         R"((?:catastrophic |internal )?((?i:error|fatal|warning|note|remark)))"
                         R"((?: #([-\w]+))?)"),
                RE2::Latin1),
        tool(speaker) {}

  RE2 pattern;
  std::optional<Tool> tool;
};

std::string_view view_of(re2::StringPiece piece) {
  return {piece.data(), piece.size()};
}

bool matches(std::string_view line, const RE2& pattern) {
  return RE2::PartialMatch({line.data(), line.size()}, pattern);
}

/// Moves the head's parts from the message to their fields.
bool take(const Head& head, LogLine& parsed) {
  re2::StringPiece rest(parsed.message.data(), parsed.message.size());
  re2::StringPiece file;
  re2::StringPiece line;
  re2::StringPiece severity;
  re2::StringPiece code;
  if (!RE2::Consume(&rest, head.pattern, &file, &line, &severity, &code)) {
    return false;
  }
  parsed.message = view_of(rest);
  if (!file.empty() || !line.empty()) {
    parsed.file = view_of(file);
    std::from_chars(line.data(), line.data() + line.size(), parsed.line);
  }
  if (parsed.kind == LogLine::Kind::unmarked) {
    const int letter = severity.empty() ? 'e' : std::tolower(severity[0]);
    parsed.kind = letter == 'w'                    ? LogLine::Kind::warning
                  : letter == 'e' || letter == 'f' ? LogLine::Kind::error
                                                   : LogLine::Kind::chatter;
    parsed.code = view_of(code);
    parsed.tool = head.tool;
  }
  return true;
}

bool take_head(LogLine& parsed) {
  // NVVM nests them: "Warning: k.cu(3): Warning: ", "warning: k.cu:3:1: ", "error: Error: ".
  static const Head bare(R"(()()SEVERITY: *)", std::nullopt);
  static const std::array<Head, 2> places{{
      {R"((\S.*?)\((\d+)\): (Error|Warning)(): *)", Tool::nvvm},
      {R"((\S+?):(\d+):\d+: ()())", Tool::nvvm},
  }};
  if (take(bare, parsed)) {
    while (take(bare, parsed) || take(places[0], parsed) || take(places[1], parsed)) {
    }
    return true;
  }
  static const std::array<Head, 15> heads{{
      {R"(nvcc ()()(error|fatal|warning)() *: *)", Tool::front_end},
      {R"((?:<command-line>|(\S.*?):(\d+):\d+): fatal (error)(): *)", Tool::front_end},
      {R"((?:nvrtc: |Command-line )()()SEVERITY: *)", Tool::front_end},
      {R"((?:libnvvm : |LLVM )()()SEVERITY: *)", Tool::nvvm},
      {R"(ptxas (?:(?:application ptx input|(.*?)), line (\d+); )?(error|fatal|warning|info)() *: *)",
       Tool::ptxas},
      {R"((?:@\w@|nvlink )?()()(error|fatal|warning|info)() +: *)", std::nullopt},
      {R"((\S[^:]*?)\((\d+)\): (Error|Warning)(): *)", Tool::nvvm},
      {R"((\S.*?)\((\d+)\): SEVERITY: *)", Tool::front_end},
      {R"((\S+?):(\d+):\d+: SEVERITY: *)", Tool::nvvm},
      {R"((\S.*?) \((\d+), \d+\): ()())", Tool::nvvm},
      {R"((\S.*?)(): link (error|warning)(): (?:error: |warning: )?)", Tool::nvvm},
      {R"((\S.*?\.(?:ll|bc))(): SEVERITY: *)", Tool::nvvm},
      {R"(line ()(\d+): ()())", Tool::driver},
      {R"(()()()()\b(?:unrecognized option: ))", Tool::nvjitlink},
      {R"(()()()()\bIR version )", Tool::nvvm},
  }};
  const std::string_view whole = parsed.message;
  for (const Head& head : heads) {
    if (take(head, parsed)) {
      // The last two are known by the start of their message.
      parsed.message = &head >= &heads[heads.size() - 2] ? whole : parsed.message;
      return true;
    }
  }
  return false;
}

/// ptxas tells of lost performance in lines such as "ptxas info : (C7514) Potential ...".
void promote_numbered_note(LogLine& parsed) {
  static const RE2 numbered(R"(\((C\d+)\) *)", RE2::Latin1);
  re2::StringPiece rest(parsed.message.data(), parsed.message.size());
  if (re2::StringPiece code; parsed.kind == LogLine::Kind::chatter && parsed.tool == Tool::ptxas &&
                             RE2::Consume(&rest, numbered, &code)) {
    parsed.kind = LogLine::Kind::warning;
    parsed.code = view_of(code);
    parsed.message = view_of(rest);
  }
}

}  // namespace

LogLine parse_log_line(std::string_view line) {
  static const RE2 trailer(R"(^(ERROR\b| Error: unsupported operation))"
                           R"(|^\S.*: error: incompatible IR detected)",
                           RE2::Latin1);
  static const RE2 chatter(
      R"(^(\s|$|\d+ (catastrophic )?errors? |Error limit reached|Compilation (terminated|aborted))"
      R"(|ptxas fatal +: Ptx assembly aborted|ptxas +\. ))",
      RE2::Latin1);
  static const RE2 harmless(R"((?i:\b(warning|note|remark|info)\b[^:]*:))", RE2::Latin1);
  static const RE2 linking(R"(^(Unresolved extern |Undefined reference |Multiple definition ))"
                           R"(|^Linking globals named )",
                           RE2::Latin1);
  static const RE2 internal(R"(^(\(C\d+\) )?Internal [Cc]ompiler [Ee]rror)", RE2::Latin1);
  // Echoed source is indented, and so is never taken for an error even if it holds the word.
  if (line.starts_with("  ")) {
    return {};
  }
  if (matches(line, trailer)) {
    return {.kind = LogLine::Kind::trailer, .message = trim(line)};
  }
  if (matches(line, chatter)) {
    return {};
  }
  LogLine parsed{.kind = LogLine::Kind::unmarked, .message = trim(line)};
  if (!take_head(parsed) && matches(line, harmless)) {
    return {};
  }
  promote_numbered_note(parsed);
  parsed.is_about_linking = matches(parsed.message, linking);
  const std::string_view head = line.substr(0, parsed.message.data() - line.data());
  parsed.is_internal =
      matches(parsed.message, internal) || head.find(": internal error") != std::string_view::npos;
  return parsed;
}

}  // namespace kerndiff
