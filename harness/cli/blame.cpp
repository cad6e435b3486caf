#include <fmt/core.h>
#include <unistd.h>

#include "harness/cli/triage_flags.hpp"
#include "harness/triage/blame/blame_text.hpp"

namespace kerndiff {

int blame_command(const TriageFlags& flags) {
  Bench bench({});
  const auto [suspect, alternatives] = open_triage(bench, flags);
  const Blame blame = assign_blame(bench, suspect, alternatives);
  fmt::print("{}", flags.json ? blame_as_json(suspect, blame)
                              : format_blame(suspect, blame, Terminal::detect(STDOUT_FILENO)));
  return blame.side == Culprit::nobody || blame.side == Culprit::undecided ? 1 : 0;
}

}  // namespace kerndiff
