#include <fmt/core.h>

#include <csignal>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/install.hpp"

namespace kerndiff {
namespace {

void add_execution_flags(CLI::App& command, ExecutionFlags& flags, const std::string& default_out) {
  add_set(command, "--driver", flags.drivers, driver_help);
  command.add_option("--out", flags.out, "Where results go (default: " + default_out + ")")
      ->type_name("DIR")
      ->check(not_empty());
  command.add_flag("--overwrite", flags.overwrite, "Replace the results that --out holds");
  command.add_option("-j,--jobs", flags.jobs, "Jobs at a time (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""));
  command
      .add_option("--max-inconclusive", flags.inconclusive_limit,
                  "The share of inconclusive results that still exits 0")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 100.0).description(""))
      ->capture_default_str();
}

void add_run_flags(CLI::App& run, RunFlags& flags) {
  run.add_option("cases", flags.selectors, selector_help)->type_name("")->check(not_empty());
  add_set(run, "--toolkit", flags.toolkits, toolkit_help);
  add_set(run, "--arch", flags.archs, "Such as sm_80 (default: the case's own, else the device's)");
  add_set(run, "--route", flags.routes, "ptx, cubin or lto (default: the case's own, else ptx)");
  run.add_option("--depth", flags.depth, "How many inputs each math function gets")
      ->check(one_of<Depth>())
      ->capture_default_str();
  run.add_option("--input", flags.inputs,
                 "Give math functions only this input: a value or LOW..HIGH for each operand")
      ->allow_extra_args(false)
      ->type_name("X[,Y]...")
      ->check(not_empty());
  run.add_option("--timeout", flags.timeout_seconds,
                 "Limit for each stage, unless the case sets one")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6).description(""))
      ->capture_default_str();
  run.add_option("--compile-memory", flags.compile_mebibytes, "Limit for each compile")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->capture_default_str();
  add_execution_flags(run, flags.execution, "a new one in kerndiff-results");
  run.add_flag("--compile-only", flags.compile_only,
               "Stop after compiling, and make --out a folder that `finish` runs anywhere")
      ->needs("--out")
      ->excludes("--driver", "--overwrite", "--max-inconclusive");
}

ExitStatus dispatch(int count, char** arguments) {
  CLI::App app("Differential conformance tests for CUDA's JIT path", "kerndiff");
  app.set_version_flag("--version", "kerndiff " KERNDIFF_VERSION);
  ExitStatus status = ExitStatus::fine;

  RunFlags flags;
  CLI::App* run = app.add_subcommand("run", "Run cases over toolkits and drivers, and judge them");
  add_run_flags(*run, flags);
  run->callback([&] { status = run_command(flags); });

  std::string folder;
  CLI::App* finish = app.add_subcommand("finish", "Run and judge what `run --compile-only` stored");
  finish->add_option("DIR", folder, "The compiled run")->type_name("")->required();
  add_execution_flags(*finish, flags.execution, "the compiled run's folder");
  finish->callback([&] { status = finish_command(folder, flags.execution); });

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
  doctor->callback([&] { status = doctor_command(patients); });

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
    return ExitStatus::fine;
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(fmt::format("{}; see --help", error.what()));
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return ExitStatus::broken;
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
    return static_cast<int>(dispatch(count, arguments));
  } catch (const Interrupted& interrupted) {
    complain("interrupted");
    // Dying of the signal is what tells a calling shell to stop too.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return static_cast<int>(ExitStatus::broken);
}
