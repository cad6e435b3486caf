#include "harness/triage/fault_match.hpp"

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

}  // namespace kerndiff
