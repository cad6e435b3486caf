#include <fmt/core.h>
#include <unistd.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/triage_flags.hpp"
#include "harness/support/parallel.hpp"
#include "reports/tools/blame.hpp"

namespace kerndiff {
namespace {

int blame_command(const TriageFlags& flags) {
  Executor executor({.threads = usable_cores()});
  const auto [suspect, alternatives] = open_triage(executor, flags);
  const Blame blame = assign_blame(executor, suspect, alternatives);
  fmt::print("{}", flags.json ? blame_as_json(suspect, blame)
                              : format_blame(suspect, blame, Terminal::detect(STDOUT_FILENO)));
  return blame.side == Culprit::nobody || blame.side == Culprit::undecided ? 1 : 0;
}

}  // namespace

Action declare_blame(CLI::App& command) {
  const auto flags = std::make_shared<TriageFlags>();
  add_suspect_flags(command, *flags);
  command.add_flag("--json", flags->json, "Print the findings as JSON");
  return [flags] { return blame_command(*flags); };
}

}  // namespace kerndiff
