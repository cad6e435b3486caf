#include "harness/scaffold/roles.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// The first that matches decides.
constexpr auto integer_rules = std::to_array<NameRule>({
    {"seed", Role::constant, 12345},
    {R"(stride|pitch|^ld[a-z]?\b)", Role::stride},
    {R"(^inc[a-z]?\b|dilation|\bndim|\bgroups$|\bmult)", Role::constant, 1},
    {R"(offset|\bstart|\bbegin|\bfirst|^base$|^pad|flags)", Role::constant, 0},
    {R"(\bn?iter|\bn?steps\b|\brounds|\brep(eat|s))", Role::constant, 20},
    {R"(^block ?(size|dim)$|threads per block)", Role::constant, 256},
    {R"(radius|^[rs]$|shift|\bbits?\b|level|order|\b(kernel|filter|mask|window|k) ?(size|w|h))",
     Role::constant, 3},
    {R"(^(n|num|count|size|len|length|total|numel|end)$|el(em(ent)?)?s$|\bn?items)", Role::items},
    {R"(rows?\b|height|^[hm]$|batch|^ny$|tokens)", Role::rows},
    {R"(^n|^[bcdklmtw]$|num|count|size|len|total|col|width|depth|dim|channel|bins|shape|hidden)",
     Role::size},
    {R"(classes|features|heads|extent|capacity|vocab)", Role::size},
    {"", Role::unknown, 3},
});

constexpr auto float_rules = std::to_array<NameRule>({
    {R"(\beps|\btol)", Role::constant, 1e-3},
    {R"(^(dt|lr)$|\brate\b|step)", Role::constant, 0.01},
    {R"(\b(min|lo|low|lower)\b)", Role::constant, -0.6},
    {R"(thresh|cutoff|prob)", Role::constant, 0.3},
    {"", Role::unknown},
});

/// "num rows" for "p.numRows". A member such as "size.x" goes by its struct's name.
std::string words_of(const std::string& name) {
  static const RE2 axis(R"(\.[xyz]$)");
  static const RE2 hump(R"(([a-z])([A-Z\d]))");
  std::string words = name;
  RE2::Replace(&words, axis, "");
  words.erase(0, words.rfind('.') + 1);
  RE2::GlobalReplace(&words, hump, R"(\1 \2)");
  std::ranges::transform(words, words.begin(), [](unsigned char letter) {
    return static_cast<char>(letter == '_' ? ' ' : std::tolower(letter));
  });
  return std::string(trim(words));
}

}  // namespace

bool is_named(const Slot& slot, const char* pattern) {
  return RE2::PartialMatch(words_of(slot.name), pattern);
}

NameRule rule_for(const Slot& slot) {
  if (slot.is_buffer || slot.is_padding || slot.is_flag) {
    return {"", Role::constant, slot.is_flag ? 1.0 : 0.0};
  }
  const auto rules = is_float(slot.type) ? std::span<const NameRule>(float_rules) : integer_rules;
  const NameRule rule = *std::ranges::find_if(
      rules, [&](const NameRule& one) { return is_named(slot, one.pattern); });
  // Tensors' extents go by capitals, such as V and OC.
  static const RE2 capitals("[A-Z]{1,2}");
  if (rule.role == Role::unknown && !is_float(slot.type) && size_of(slot.type) > 1 &&
      RE2::FullMatch(slot.name, capitals)) {
    return {"", Role::size};
  }
  const bool is_byte = size_of(slot.type) == 1 && !is_float(slot.type);
  return is_byte && rule.role != Role::constant ? NameRule{"", Role::constant, 3} : rule;
}

}  // namespace kerndiff
