#include "harness/judge/signature.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "harness/model/identity.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t signature_digits = 12;

bool lacks_identities(const Verdict& verdict) {
  return verdict.stored && !verdict.stored->warnings_identity;
}

/// A sweep's digest also covers millions of right results, which may drift.
std::string wrong_values(const Output& output) {
  if (!output.accuracy) {
    return output.digest;
  }
  std::string text = std::to_string(output.mismatches);
  for (const Element& element : output.first_mismatches) {
    text += fmt::format(" {}={}", element.index, element.got);
  }
  return output.worst ? fmt::format("{} {}={}", text, output.worst->index, output.worst->got)
                      : text;
}

bool prints_wrongly(const Verdict& verdict) {
  return verdict.printed && verdict.printed->is_wrong;
}

}  // namespace

std::string error_identity(const Verdict& verdict) {
  if (!verdict.error) {
    return {};
  }
  if (verdict.stored && verdict.stored->error_identity) {
    return *verdict.stored->error_identity;
  }
  Failure failure = *verdict.error;
  if (failure.stage == Stage::execute && failure.kind == Failure::Kind::reported) {
    // The thread, the address and the width of an access all hang on how the code is arranged.
    static const RE2 assertion(R"(([^/]*?:\d+): .* Assertion (`.*`) failed)", RE2::Latin1);
    std::string place;
    std::string expression;
    RE2::PartialMatch(failure.message, assertion, &place, &expression);
    failure.message = place + expression;
  }
  return digest(identity_of(failure));
}

std::string warnings_identity(const Verdict& verdict) {
  if (verdict.stored) {
    return verdict.stored->warnings_identity.value_or("");
  }
  const std::set<std::string> identities = warning_identities(verdict.diagnostics);
  return identities.empty() ? ""
                            : digest(join(std::vector(identities.begin(), identities.end()), "\n"));
}

bool has_same_error(const Verdict& one, const Verdict& other) {
  if (one.error && other.error && (lacks_identities(one) || lacks_identities(other))) {
    return one.error->error_class == other.error->error_class &&
           one.error->code == other.error->code;
  }
  return error_identity(one) == error_identity(other);
}

bool has_same_warnings(const Verdict& one, const Verdict& other) {
  return lacks_identities(one) || lacks_identities(other) ||
         warnings_identity(one) == warnings_identity(other);
}

std::string fault_kind(const Verdict& verdict) {
  if (!is_failure(verdict.status)) {
    return {};
  }
  std::string_view what = "outcome";
  if (verdict.error) {
    const bool is_reported = verdict.status == Status::fail;
    what = is_reported ? name_of(verdict.error->error_class) : name_of(verdict.error->stage);
  } else if (std::ranges::any_of(verdict.outputs, &Output::mismatches)) {
    what = "values";
  } else if (prints_wrongly(verdict)) {
    what = "printed";
  }
  return fmt::format("{} {}", name_of(verdict.status), what);
}

std::string signature_of(const Verdict& verdict) {
  if (!is_failure(verdict.status)) {
    return {};
  }
  std::string details = error_identity(verdict);
  for (const Output& output : verdict.outputs) {
    details += output.mismatches > 0 ? '\n' + output.name + ' ' + wrong_values(output) : "";
  }
  if (prints_wrongly(verdict)) {
    details += fmt::format("\n{} {}", verdict.printed->line_count, verdict.printed->digest);
  }
  return fmt::format("{} {}", fault_kind(verdict),
                     digest(details.empty() ? without_controls(verdict.reason) : details)
                         .substr(0, signature_digits));
}

}  // namespace kerndiff
