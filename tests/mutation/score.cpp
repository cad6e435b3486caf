#include "tests/mutation/score.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <map>

#include "harness/support/names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::mutation {
namespace {

using Counts = std::map<std::string, std::size_t>;
using Scores = std::map<std::string, Score>;

std::string one_line(std::string instruction) {
  RE2::GlobalReplace(&instruction, R"(\s+)", " ");
  return instruction;
}

std::string listed(const Counts& counts) {
  std::vector<std::string> items;
  for (const auto& [name, count] : counts) {
    items.push_back(fmt::format("{} {}", count, name));
  }
  return items.empty() ? "none" : join(items, ", ");
}

std::string survivor_line(const CaseOutcome& outcome, const Mutant& mutant) {
  const Mutation& mutation = mutant.mutation;
  return printable(fmt::format("{} {} ({}) line {}, {}: {} -> {}", name_of(mutant.status),
                               outcome.name, outcome.arch, mutation.line, name_of(mutation.kind),
                               one_line(mutation.before),
                               mutation.after.empty() ? "dropped" : one_line(mutation.after))) +
         '\n';
}

std::string table(std::string_view title, const Scores& scores) {
  std::string text = fmt::format("\n{:<14}{:>8}{:>8}{:>8}\n", title, "Mutants", "Caught", "Share");
  for (const auto& [name, score] : scores) {
    text += fmt::format("{:<14}{:>8}{:>8}{:>7.1f}%\n", printable(name), score.mutants, score.caught,
                        score.percent());
  }
  return text;
}

}  // namespace

Score score_of(std::span<const CaseOutcome> outcomes) {
  Score score;
  for (const CaseOutcome& outcome : outcomes) {
    for (const Mutant& mutant : outcome.mutants) {
      score.add(mutant);
    }
  }
  return score;
}

std::string describe(std::span<const CaseOutcome> outcomes) {
  std::string text = "Survivors\n";
  Scores by_group;
  Scores by_kind;
  Counts by_status;
  Counts left_out;
  std::size_t cases = 0;
  std::size_t refused = 0;
  for (const CaseOutcome& outcome : outcomes) {
    refused += outcome.refused;
    ++(outcome.left_out.empty() ? cases : left_out[outcome.left_out]);
    for (const Mutant& mutant : outcome.mutants) {
      by_group[outcome.name.substr(0, outcome.name.find('/'))].add(mutant);
      by_kind[std::string(name_of(mutant.mutation.kind))].add(mutant);
      ++by_status[std::string(name_of(mutant.status))];
      if (!mutant.is_caught()) {
        text += survivor_line(outcome, mutant);
      }
    }
  }
  text += table("Group", by_group) + table("Kind", by_kind) + '\n';
  for (const auto& [reason, count] : left_out) {
    text += fmt::format("Left out: {}, as {}\n", counted(count, "case"), reason);
  }
  const Score score = score_of(outcomes);
  return text + fmt::format("Not counted: {} that ptxas refused\n", counted(refused, "mutant")) +
         fmt::format("Caught {} of {} in {}: {:.1f}% ({})\n", score.caught,
                     counted(score.mutants, "mutant"), counted(cases, "case"), score.percent(),
                     listed(by_status));
}

}  // namespace kerndiff::mutation
