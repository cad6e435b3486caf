#include "harness/judge/fault.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/distance.hpp"
#include "harness/model/identity.hpp"
#include "harness/support/names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t signature_digits = 12;

bool are_of_one_kind(const Fault& one, const Fault& other) {
  return one.exists() && one.kind == other.kind;
}

/// Whether `holds` for some output that is wrong in both.
template <class Predicate>
bool for_some_shared_output(const Fault& one, const Fault& other, Predicate holds) {
  return std::ranges::any_of(one.wrong_outputs, [&](const Output& output) {
    const auto twin = std::ranges::find(other.wrong_outputs, output.name, &Output::name);
    return twin != other.wrong_outputs.end() && holds(output, *twin);
  });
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

bool is_for_one_line(const std::optional<Diagnostic>& one, const std::optional<Diagnostic>& other) {
  return one && other && one->tool == Tool::front_end && other->tool == Tool::front_end &&
         !one->file.empty() && one->file == other->file && one->line == other->line;
}

/// Only the first few mismatches are kept, so any element past those may be one.
bool may_be_wrong_at(const Output& output, std::size_t index) {
  const std::vector<Element>& kept = output.first_mismatches;
  return std::ranges::count(kept, index, &Element::index) > 0 ||
         (output.mismatches > kept.size() && (kept.empty() || index > kept.back().index));
}

bool may_share_wrong_element(const Output& one, const Output& other) {
  const auto has_one_of = [](const Output& output, const Output& listed) {
    return std::ranges::any_of(listed.first_mismatches, [&](const Element& element) {
      return may_be_wrong_at(output, element.index);
    });
  };
  return has_one_of(one, other) || has_one_of(other, one);
}

bool leaves_unwritten(const Output& output) {
  return (output.worst && output.worst->never_written) ||
         std::ranges::any_of(output.first_mismatches, &Element::never_written);
}

/// Steps grow only as the logarithm of a large error, so the relative error counts too.
bool is_much_further_off(const Output& newer, const Output& older) {
  constexpr double much = 8;
  if (!older.worst || !newer.worst || !older.worst->ulp) {
    return false;
  }
  const auto steps = [](const Output& one) { return static_cast<double>(*one.worst->ulp); };
  const auto relative = [](const Output& one) {
    return absolute_error(one.type, one.worst->got, one.worst->want) /
           std::fabs(to_double(one.type, one.worst->want));
  };
  return !newer.worst->ulp || steps(newer) > much * std::max(steps(older), 1.0) ||
         (steps(newer) > std::max(steps(older), much) && relative(newer) > much * relative(older));
}

}  // namespace

std::string_view FaultKind::name() const {
  return std::visit([](auto value) { return name_of(value); }, what);
}

std::string FaultKind::text() const {
  return fmt::format("{} {}", name_of(status), name());
}

bool Fault::is_near_miss() const {
  return !wrong_outputs.empty() && std::ranges::all_of(wrong_outputs, [](const Output& output) {
    return is_float(output.type) && !output.suggestion.empty() && output.max_ulp != 0;
  });
}

Fault fault_of(const Verdict& verdict) {
  Fault fault{.kind = {verdict.status},
              .error = verdict.error,
              .identity = error_identity(verdict),
              .has_identity = has_identities(verdict),
              .reason = verdict.reason,
              .reference = verdict.reference};
  if (!fault.exists()) {
    return fault;
  }
  std::ranges::copy_if(verdict.outputs, std::back_inserter(fault.wrong_outputs),
                       [](const Output& output) { return output.mismatches > 0; });
  if (verdict.printed && verdict.printed->is_wrong) {
    fault.wrong_printout = verdict.printed;
  }
  if (fault.error && verdict.status == Status::fail) {
    fault.kind.what = fault.error->error_class;
  } else if (fault.error) {
    fault.kind.what = fault.error->stage;
  } else if (!fault.wrong_outputs.empty()) {
    fault.kind.what = Wrong::values;
  } else if (fault.wrong_printout) {
    fault.kind.what = Wrong::printed;
  }
  return fault;
}

bool has_same_error(const Fault& one, const Fault& other) {
  if (one.error && other.error && !(one.has_identity && other.has_identity)) {
    return one.error->error_class == other.error->error_class &&
           one.error->code == other.error->code;
  }
  return one.identity == other.identity;
}

std::string signature_of(const Verdict& verdict) {
  if (!is_failure(verdict.status)) {
    return {};
  }
  const Fault fault = fault_of(verdict);
  std::string details = fault.identity;
  for (const Output& output : fault.wrong_outputs) {
    details += '\n' + output.name + ' ' + wrong_values(output);
  }
  if (const std::optional<Printed>& printed = fault.wrong_printout) {
    details += fmt::format("\n{} {}", printed->line_count, printed->digest);
  }
  const std::string whole = digest(details.empty() ? without_controls(fault.reason) : details);
  return fault.kind.text() + ' ' + whole.substr(0, signature_digits);
}

bool is_same_across_releases(const Fault& one, const Fault& other) {
  if (!are_of_one_kind(one, other)) {
    return false;
  }
  if (one.error) {
    return has_same_error(one, other) || (one.kind.status == Status::fail &&
                                          is_for_one_line(one.error->cause, other.error->cause));
  }
  return one.wrong_outputs.empty() || for_some_shared_output(one, other, may_share_wrong_element);
}

bool is_kept_after_edit(const Fault& original, const Fault& edited) {
  const bool has_weaker_reference =
      is_weak(edited.reference) && original.reference && !is_weak(original.reference);
  if (!are_of_one_kind(original, edited) || has_weaker_reference) {
    return false;
  }
  if (original.error) {
    return identity_of(*original.error, SourcePlace::ignored) ==
           identity_of(*edited.error, SourcePlace::ignored);
  }
  if (edited.is_near_miss() && !original.is_near_miss()) {
    return false;
  }
  return original.wrong_outputs.empty() ||
         for_some_shared_output(original, edited, [](const Output& before, const Output& now) {
           return leaves_unwritten(before) || !leaves_unwritten(now);
         });
}

bool is_no_worse_than(const Fault& newer, const Fault& older) {
  return are_of_one_kind(newer, older) &&
         std::ranges::all_of(newer.wrong_outputs, [&](const Output& output) {
           const auto before = std::ranges::find(older.wrong_outputs, output.name, &Output::name);
           return before != older.wrong_outputs.end() && output.mismatches <= before->mismatches &&
                  !is_much_further_off(output, *before);
         });
}

bool recurs(const Fault& first, const Fault& again) {
  return first.kind.status == again.kind.status && has_same_error(first, again);
}

std::string cause_of(const Fault& fault) {
  std::string cause = fault.identity;
  for (const Output& output : fault.wrong_outputs) {
    cause += output.name + ' ';
  }
  return cause.empty() ? fault.reason : cause;
}

std::string symptom_of(const Fault& fault) {
  const std::optional<Failure>& error = fault.error;
  const bool is_telling =
      error && error->stage != Stage::execute && error->kind != Failure::Kind::timeout;
  return fault.kind.text() + (is_telling ? ": " + with_numbers_masked(error->message) : "");
}

bool fails_to_compile(const Verdict& verdict) {
  return is_failure(verdict.status) && verdict.error && verdict.error->stage <= Stage::link;
}

bool is_free_of(const Verdict& failing, const Verdict& verdict) {
  return verdict.status == Status::pass ||
         (fails_to_compile(failing) && verdict.status == Status::skip && verdict.verified);
}

}  // namespace kerndiff
