#include "harness/triage/fault_match.hpp"

#include <re2/re2.h>
#include "harness/judge/signature.hpp"

namespace kerndiff {
namespace {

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

bool has_mismatch_in_common(const Verdict& one, const Verdict& other) {
  return std::ranges::any_of(one.outputs, [&](const Output& output) {
    const auto twin = std::ranges::find(other.outputs, output.name, &Output::name);
    return twin != other.outputs.end() &&
           std::ranges::any_of(output.first_mismatches, [&](const Element& element) {
             return may_be_wrong_at(*twin, element.index);
           });
  });
}

}  // namespace

bool shows_same_fault(const Verdict& one, const Verdict& other) {
  if (!is_failure(one.status) || fault_kind(one) != fault_kind(other)) {
    return false;
  }
  if (one.error && other.error) {
    return has_same_error(one, other) ||
           (one.status == Status::fail && is_for_one_line(one.error->cause, other.error->cause));
  }
  return !std::ranges::any_of(one.outputs, &Output::mismatches) ||
         has_mismatch_in_common(one, other) || has_mismatch_in_common(other, one);
}

bool fails_to_compile(const Verdict& verdict) {
  return is_failure(verdict.status) && verdict.error && verdict.error->stage <= Stage::link;
}

namespace {

std::string identity_without_place(const Failure& failure) {
  static const RE2 place(R"(^\S+:\d+:)");
  Verdict verdict{.error = failure};
  RE2::Replace(&verdict.error->message, place, "kernel:0:");
  if (verdict.error->cause) {
    verdict.error->cause->line = 0;
    verdict.error->cause->file.clear();
  }
  return error_identity(verdict);
}

bool is_wrong_alike(const Output& before, const Output& now) {
  const auto leaves_unwritten = [](const Output& output) {
    return output.worst->never_written ||
           std::ranges::any_of(output.first_mismatches, &Element::never_written);
  };
  return before.name == now.name && before.mismatches > 0 && now.mismatches > 0 &&
         (leaves_unwritten(before) || !leaves_unwritten(now));
}

}  // namespace

bool is_free_of(const Verdict& fault, const Verdict& verdict) {
  return verdict.status == Status::pass ||
         (fails_to_compile(fault) && verdict.status == Status::skip && verdict.verified);
}

bool keeps_fault(const Verdict& original, const Verdict& verdict) {
  if (!is_failure(verdict.status) || fault_kind(original) != fault_kind(verdict) ||
      (is_weak(verdict.reference) && !is_weak(original.reference) && original.reference)) {
    return false;
  }
  if (original.error) {
    return identity_without_place(*original.error) == identity_without_place(*verdict.error);
  }
  if (is_near_miss(verdict) && !is_near_miss(original)) {
    return false;
  }
  return !std::ranges::any_of(original.outputs, &Output::mismatches) ||
         std::ranges::any_of(verdict.outputs, [&](const Output& now) {
           return std::ranges::any_of(
               original.outputs, [&](const Output& before) { return is_wrong_alike(before, now); });
         });
}

bool is_near_miss(const Verdict& verdict) {
  return std::ranges::any_of(verdict.outputs, &Output::mismatches) &&
         std::ranges::all_of(verdict.outputs, [](const Output& output) {
           return output.mismatches == 0 ||
                  (is_float(output.type) && !output.suggestion.empty() && output.max_ulp != 0);
         });
}

}  // namespace kerndiff
