#include "harness/fuzz/steering.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "harness/fuzz/dice.hpp"
#include "harness/fuzz/generator.hpp"
#include "harness/ptx/statements.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr int steered_percent = 40;
constexpr std::uint64_t least_lag = 20 * programs_per_batch;
/// A relative's number holds its place, and any JSON tool keeps it whole.
constexpr std::uint64_t end_of_steering = (std::uint64_t{1} << 53) / first_relative;

std::uint64_t campaign_place_of(std::uint64_t number) {
  return number < first_relative ? number : number / first_relative;
}

/// Program N's functions are in the namespace pN, or have names that start with "pN_".
std::optional<std::size_t> program_with(std::string_view head) {
  static const RE2 mark(R"(_ZN2p(\d)|_ZN3p(\d\d)|\bp(\d+)_)", RE2::Latin1);
  std::string one_digit;
  std::string two_digits;
  std::string prefix;
  if (!RE2::PartialMatch(head, mark, &one_digit, &two_digits, &prefix)) {
    return std::nullopt;
  }
  return std::stoul(one_digit + two_digits + prefix);
}

std::string form_of(const ptx::Statement& instruction) {
  std::string form = instruction.mnemonic;
  // The operands of a call are its arguments.
  if (instruction.opcode() == "call") {
    return form;
  }
  for (char separator = ' '; const std::string_view operand : instruction.operands()) {
    const bool is_literal = operand.find_first_of("-0123456789") == 0;
    form += {std::exchange(separator, ','), is_literal ? '#' : '_'};
  }
  return form;
}

}  // namespace

void add_forms(std::string_view ptx, std::span<Names> forms) {
  std::size_t program = forms.size();
  for (const ptx::Statement& statement : ptx::StatementReader(ptx)) {
    if (statement.kind == ptx::Statement::Kind::instruction && program < forms.size()) {
      forms[program].insert(form_of(statement));
    } else if (statement.kind == ptx::Statement::Kind::directive &&
               (ptx::has_word(statement.text, ".func") ||
                ptx::has_word(statement.text, ".entry"))) {
      program = program_with(statement.text).value_or(forms.size());
    }
  }
}

void note_forms(FormSightings& sightings, std::uint64_t number, const Names& forms) {
  for (const std::string& form : forms) {
    if (std::vector<std::uint64_t>& programs = sightings[form];
        programs.size() < enough_sightings) {
      programs.push_back(number);
    }
  }
}

std::uint64_t steering_horizon(std::uint64_t place, std::uint64_t shards) {
  const std::uint64_t first = place / programs_per_batch * programs_per_batch;
  return first - std::min(first, least_lag * shards + first / 8);
}

std::vector<std::uint64_t> choose_programs(const FormSightings& sightings, std::uint64_t seed,
                                           std::uint64_t first, std::uint64_t end,
                                           std::uint64_t shards) {
  std::vector<std::uint64_t> parents;
  for (const auto& [form, programs] : sightings) {
    const auto known =
        std::ranges::lower_bound(programs, steering_horizon(first, shards), {}, campaign_place_of);
    if (known != programs.begin() && known - programs.begin() < std::ptrdiff_t{enough_sightings}) {
      parents.push_back(parent_of(*std::prev(known)));
    }
  }
  std::vector<std::uint64_t> chosen;
  for (std::uint64_t place = first; place < end; ++place) {
    Dice dice(short_digest(fmt::format("steering {} {}", seed, place)));
    const bool is_steered =
        !parents.empty() && place < end_of_steering && dice.chance(steered_percent);
    chosen.push_back(is_steered ? place * first_relative + dice.pick(parents) : place);
  }
  return chosen;
}

}  // namespace kerndiff
