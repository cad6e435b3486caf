#include "harness/model/identity.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>

namespace kerndiff {
namespace {

struct Rewrite {
  RE2 pattern;
  const char* replacement;
};

std::string essence_of(std::string message) {
  static const std::array<Rewrite, 9> rewrites{{
      // The folders of a path: within quotes, where it may hold spaces, and outside them.
      {{R"((["'])/[^"']*/)", RE2::Latin1}, R"(\1)"},
      {{R"((^|[\s(=])/\S*/)", RE2::Latin1}, R"(\1)"},
      // Asides: "(previous definition at line 3)". A signature's bracket has no space before it.
      {{R"( \([^()]*(?:\([^()]*\)[^()]*)*\)([\s:;,.]|$))", RE2::Latin1}, R"(\1)"},
      {{R"((incomplete type) "[^"]*")", RE2::Latin1}, R"(\1)"},
      {{R"(; current version is .*|; looked in .*)", RE2::Latin1}, ""},
      {{R"(\bline \d+)", RE2::Latin1}, "line"},
      // The names that a compiler makes up.
      {{R"(\d*(_INTERNAL|_GLOBAL__N|__nv_static)_\w+)", RE2::Latin1}, R"(\1)"},
      {{R"(([%!][a-z]*)\d+)", RE2::Latin1}, R"(\1)"},
      {{R"(\(-[\w-]+\)|\s+|\.$)", RE2::Latin1}, ""},
  }};
  for (const Rewrite& rewrite : rewrites) {
    RE2::GlobalReplace(&message, rewrite.pattern, rewrite.replacement);
  }
  return message;
}

/// Only the front end always gives a line, and only in the case's own files does a line mean the
/// same in every release. The toolkit's headers have absolute paths, or are built in.
std::string place_of(const Diagnostic& diagnostic) {
  const bool is_own = !diagnostic.file.starts_with('/') && !diagnostic.file.starts_with("__nv");
  return diagnostic.tool == Tool::front_end && is_own
             ? fmt::format("{}:{}", Path(diagnostic.file).filename().string(), diagnostic.line)
             : "";
}

}  // namespace

std::string identity_of(const Diagnostic& diagnostic) {
  return fmt::format("{} {} {} {}", name_of(diagnostic.error_class), name_of(diagnostic.severity),
                     place_of(diagnostic), essence_of(diagnostic.message));
}

std::string identity_of(const Failure& failure) {
  const bool ended = failure.kind == Failure::Kind::crash || failure.kind == Failure::Kind::timeout;
  const std::string cause = failure.cause ? identity_of(*failure.cause)
                            : ended       ? ""
                                          : essence_of(failure.message);
  return fmt::format("{} {} {} {}", static_cast<int>(failure.kind), name_of(failure.error_class),
                     ended ? failure.code_name : "", cause);
}

std::set<std::string> warning_identities(std::span<const Diagnostic> diagnostics) {
  std::set<std::string> identities;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::warning) {
      identities.insert(identity_of(diagnostic));
    }
  }
  return identities;
}

}  // namespace kerndiff
