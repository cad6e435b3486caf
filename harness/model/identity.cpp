#include "harness/model/identity.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>

#include "harness/support/text.hpp"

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

bool has_ended_abruptly(const Failure& failure) {
  return failure.kind == Failure::Kind::crash || failure.kind == Failure::Kind::timeout;
}

std::string root_cause_of(const Failure& failure, SourcePlace place) {
  const bool has_place = place == SourcePlace::counts;
  if (std::optional<Diagnostic> cause = failure.cause) {
    if (!has_place) {
      cause->file.clear();
      cause->line = 0;
    }
    return identity_of(*cause);
  }
  if (const std::optional<FailedAssertion>& failed = failure.assertion) {
    const std::string line = has_place ? fmt::format("{}:{}", failed->file, failed->line) : "";
    return essence_of(fmt::format("{}`{}`", line, failed->expression));
  }
  // The thread, the address and the width of a bad access depend on how the code is arranged.
  const bool is_device_fault =
      failure.stage == Stage::execute && failure.kind == Failure::Kind::reported;
  return is_device_fault || has_ended_abruptly(failure) ? "" : essence_of(failure.message);
}

}  // namespace

std::string identity_of(const Diagnostic& diagnostic) {
  return fmt::format("{} {} {} {}", name_of(diagnostic.error_class), name_of(diagnostic.severity),
                     place_of(diagnostic), essence_of(diagnostic.message));
}

std::string identity_of(const Failure& failure, SourcePlace place) {
  return fmt::format("{} {} {} {}", static_cast<int>(failure.kind), name_of(failure.error_class),
                     has_ended_abruptly(failure) ? failure.code_name : "",
                     root_cause_of(failure, place));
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

std::string error_identity(const Verdict& verdict) {
  if (!verdict.error) {
    return {};
  }
  return verdict.stored && verdict.stored->error_identity ? *verdict.stored->error_identity
                                                          : digest(identity_of(*verdict.error));
}

std::string warnings_identity(const Verdict& verdict) {
  if (verdict.stored) {
    return verdict.stored->warnings_identity.value_or("");
  }
  const std::set<std::string> identities = warning_identities(verdict.diagnostics);
  return identities.empty() ? ""
                            : digest(join(std::vector(identities.begin(), identities.end()), "\n"));
}

bool has_identities(const Verdict& verdict) {
  return !verdict.stored || verdict.stored->warnings_identity;
}

bool has_same_warnings(const Verdict& one, const Verdict& other) {
  return !has_identities(one) || !has_identities(other) ||
         warnings_identity(one) == warnings_identity(other);
}

std::string with_numbers_masked(std::string message) {
  static const RE2 numbered(R"(\S*\d\S*)", RE2::Latin1);
  RE2::GlobalReplace(&message, numbered, "_");
  return shortened(printable(message), 200);
}

}  // namespace kerndiff
