#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "harness/cli/commands.hpp"
#include "harness/cli/git_bisect.hpp"
#include "harness/results/tally.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

int dispatch(int count, char** arguments) {
  CLI::App app("Differential conformance tests for CUDA's JIT path", "kerndiff");
  app.set_version_flag("--version", "kerndiff " KERNDIFF_VERSION);
  std::map<const CLI::App*, Action> actions;
  for (const auto& [name, declare, summary] : subcommands) {
    CLI::App* command = app.add_subcommand(name, summary);
    actions[command] = declare(*command);
  }
  app.require_subcommand(0, 1);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return 0;
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(fmt::format("{}; see --help", error.what()));
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return static_cast<int>(ExitStatus::broken);
  }
  return actions.at(app.get_subcommands()[0])();
}

void complain(std::string_view message) {
  std::fflush(stdout);
  for (const std::string_view line : split(message, '\n')) {
    const std::string text = (line.starts_with(' ') ? "" : "kerndiff: ") + printable(line) + '\n';
    std::fputs(text.c_str(), stderr);
  }
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) {
  using namespace kerndiff;
  catch_interrupts();
  try {
    return dispatch(count, arguments);
  } catch (const Interrupted& interrupted) {
    complain("interrupted");
    // Dying of the signal is what tells a calling shell to stop too.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    complain(error.what());
  }
  // To `git bisect run`, 2 would mean a bad commit. The flags may be what could not be parsed.
  const bool is_bisecting =
      std::count(arguments, arguments + count, std::string_view("--git-bisect")) > 0;
  return is_bisecting ? abort_bisection : static_cast<int>(ExitStatus::broken);
}
