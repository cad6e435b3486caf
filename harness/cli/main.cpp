#include <fmt/core.h>

#include <csignal>

#include "harness/cli/bisect.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/fuzz.hpp"
#include "harness/cli/git_bisect.hpp"
#include "harness/cli/new.hpp"
#include "harness/cli/run_options.hpp"
#include "harness/cli/triage_options.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/install.hpp"

namespace kerndiff {
namespace {

int dispatch(int count, char** arguments) {
  CLI::App app("Differential conformance tests for CUDA's JIT path", "kerndiff");
  app.set_version_flag("--version", "kerndiff " KERNDIFF_VERSION);
  int status = 0;

  add_run_commands(app, status);
  add_new(app, status);
  add_bisect(app, status);
  add_triage_commands(app, status);
  add_fuzz(app, status);

  std::vector<std::string> words;
  CLI::App* list = app.add_subcommand("list", "Show the names and descriptions of cases");
  list->add_option("cases", words, selector_help)->type_name("");
  list->callback([&] { list_command(words); });

  DoctorFlags patients;
  CLI::App* doctor =
      app.add_subcommand("doctor", "Try toolkits and drivers, and name what is wrong");
  add_set(*doctor, "--toolkit", patients.toolkits, toolkit_help);
  add_set(*doctor, "--driver", patients.drivers, driver_help);
  add_set(*doctor, "--arch", patients.archs, "Such as sm_80 (default: each device's own)");
  doctor->add_flag("--json", patients.json, "Print the findings as JSON");
  doctor->callback([&] { status = static_cast<int>(doctor_command(patients)); });

  CLI::App* toolkits = app.add_subcommand("toolkits", "List, install and remove CUDA releases");
  toolkits->require_subcommand(1);
  toolkits->add_subcommand("list", "Show the catalogue, and what is on this machine")
      ->callback(toolkits_list_command);
  std::string client;
  CLI::App* install = toolkits->add_subcommand("install", "Download releases into the cache");
  install->add_option("--client", client, "Use only this package client")->check(one_of<Client>());
  install->callback([&] { toolkits_install_command(join(words, ","), client); });
  CLI::App* remove = toolkits->add_subcommand("remove", "Delete releases from the cache");
  remove->callback([&] { toolkits_remove_command(join(words, ",")); });
  for (CLI::App* command : {install, remove}) {
    command->add_option("SET", words, "Versions (12.9, 12.9.86) and ranges (12.0..13.4)")
        ->type_name("")
        ->required();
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
  return status;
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
