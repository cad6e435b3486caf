#include "harness/capture/capture.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>

#include "harness/case/arch.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/toolkits.hpp"
#include "harness/support/error.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/toolkit/selection.hpp"
#include "reports/tools/capture.hpp"

namespace kerndiff {
namespace {

/// It is fixed, since a configured build folder holds the path of that release's stand-in.
constexpr const char* default_capture_toolkit = "13.0";

struct CaptureFlags {
  std::string out;
  std::string toolkit = default_capture_toolkit;
  std::string driver;
  std::string arch;
  std::vector<std::string> kernels;
  bool keeps_size = false;
  bool widens = false;
  /// Only so that CLI11 accepts the words.
  std::vector<std::string> parsed_command;
};

/// The words after `--`, just as they were given. CLI11 would split one such as "[a,b]".
std::vector<std::string> command_after_dashes() {
  std::ifstream words("/proc/self/cmdline");
  std::vector<std::string> command;
  bool is_past_dashes = false;
  for (std::string word; std::getline(words, word, '\0');) {
    if (is_past_dashes) {
      command.push_back(word);
    }
    is_past_dashes = is_past_dashes || word == "--";
  }
  if (command.empty()) {
    throw Error("give the command after --, as in: kerndiff capture --out cases -- make test");
  }
  return command;
}

Toolkit one_toolkit(const std::string& name) {
  const std::vector<Toolkit> toolkits = select_toolkits(name, built_in_catalogue(), ToolkitCache());
  if (toolkits.size() != 1) {
    throw Error("--toolkit: that names {} releases; give one", toolkits.size());
  }
  return toolkits[0];
}

/// Nothing can be built without a compiler, so a release is downloaded unasked. The host's
/// compiler reads many of a build's files, so the libraries' headers cannot wait for an #include.
Toolkit toolkit_for_capture(const std::string& name) {
  if (!Version::parse(name)) {
    return one_toolkit(name);
  }
  const Release release = select_releases(name, built_in_catalogue()).at(0);
  const NvccNeeds needs{.nvcc = true, .common_headers = true};
  const std::optional<Toolkit> cached = ToolkitCache().find(release.version);
  try {
    if (!cached || can_add(*cached, release, needs)) {
      toolkits_install_command(name, "", stderr, needs);
    }
  } catch (const Error& error) {
    // Without a network, what is already here may be all that the command needs.
    fmt::print(stderr, "kerndiff: {}\n", printable(error.what()));
  }
  return one_toolkit(name);
}

Driver driver_for_capture(const CaptureFlags& flags) {
  const std::vector<Driver> drivers = select_drivers(flags.driver).drivers;
  if (drivers.size() != 1) {
    throw Error("--driver: that names {} drivers; give one", drivers.size());
  }
  if (drivers[0].only_compiles()) {
    throw Error("--driver: a program cannot run on {} without a GPU", drivers[0].name)
        .with_remedy("capture on the emulator, and then give this driver to `kerndiff run`");
  }
  return drivers[0];
}

int status_of(const Ending& ending) {
  constexpr int signalled = 128;
  if (ending.kind == Ending::Kind::exited) {
    return ending.code;
  }
  if (ending.code == SIGINT) {
    throw Interrupted{SIGINT};
  }
  return signalled + ending.code;
}

int run_capture(const CaptureFlags& flags) {
  if (!flags.arch.empty() && !arch_number(flags.arch)) {
    throw Error("--arch: '{}' is not an arch such as sm_80 or sm_90a", flags.arch);
  }
  const std::vector<std::string> command = command_after_dashes();
  const Driver driver = driver_for_capture(flags);
  const std::string release = toolkit_for_capture(flags.toolkit).version.text();
  std::atomic<std::size_t> started = 0;
  const capture::CaptureReport report = capture::capture_command(
      {.command = command,
       .out = flags.out,
       .driver = driver,
       .arch = flags.arch.empty() ? driver.default_arch() : flags.arch,
       .kernel_globs = flags.kernels,
       .making = {[&] { return one_toolkit(flags.toolkit); }, flags.keeps_size, flags.widens},
       .writer = captured_manifest,
       .on_kernel = [&](std::string_view kernel, std::size_t count) {
         fmt::print(stderr, "kerndiff: making cases of {} ({} of {})\n",
                    printable(shortened(kernel, 60)), started++ % count + 1, count);
       }});
  if (report.ending.kind == Ending::Kind::signalled) {
    fmt::print(stderr, "kerndiff: the command {}\n", describe(report.ending));
  }
  fmt::print(stderr, "{}", summary_of(report, flags.out, release, Terminal::detect(STDERR_FILENO)));
  return status_of(report.ending);
}

}  // namespace

Action declare_capture(CLI::App& command) {
  const auto flags = std::make_shared<CaptureFlags>();
  add_text(command, "--out", "DIR", flags->out, "The folder that gets the cases")->required();
  add_text(command, "--toolkit", "VERSION", flags->toolkit,
           fmt::format("The release whose nvcc builds; it is downloaded if need be (default: {})",
                       default_capture_toolkit));
  add_text(command, "--driver", "NAME", flags->driver,
           "emulator, system, a version, a folder or a path (default: the GPU, else the emulator)");
  add_text(command, "--arch", "ARCH", flags->arch,
           "What to build for, and the emulator's arch (default: the GPU's, else sm_80)");
  add_set(command, "--kernel", flags->kernels, "Capture only the kernels with such a name")
      ->type_name("GLOB");
  command.add_flag("--keep-size", flags->keeps_size, "Do not cut large launches");
  command.add_flag("--widen", flags->widens,
                   "Add cases whose inputs reach what the program's leave out");
  command.add_option("COMMAND", flags->parsed_command, "A build, a test or a script, after --")
      ->type_name("")
      ->required();
  command.positionals_at_end();
  return [flags] { return run_capture(*flags); };
}

}  // namespace kerndiff
