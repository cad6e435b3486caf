// kerndiff-hardware: the parts of ci/gpu-check. It exits with 0 if the driver and the emulator
// agree, 1 if they do not, and 2 if it could not tell.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "tests/hardware/comparison.hpp"
#include "tests/hardware/generated.hpp"

namespace kerndiff::hardware {
namespace {

/// Leaves room for the rest of a recording in a file of 15 MiB.
constexpr std::size_t sweeps_in_a_file = 14 * mebibyte;

void record(const std::string& part, const Driver& driver, const Path& folder, double seconds) {
  if (part == "probes") {
    write_recording(folder / "probes.recording", record_probes(driver, built_in_probes(), seconds));
  } else if (part == "errors") {
    record_error_cases(driver, folder / "errors.recording");
  } else if (part == "capture") {
    record_capture(driver, folder);
  } else {
    record_sweeps(driver, unit_sweeps(), folder, sweeps_in_a_file);
  }
}

/// Returns whether the two sides agree.
bool report(const std::string& title, Comparison comparison) {
  std::ranges::sort(comparison.disagreements);
  for (const Disagreement& disagreement : comparison.disagreements) {
    fmt::print("{}\n", describe(disagreement));
  }
  fmt::print("{}: {} compared, {} passed over, {}\n", title, comparison.compared,
             comparison.passed_over, counted(comparison.disagreements.size(), "disagreement"));
  std::fflush(stdout);
  if (comparison.compared == 0) {
    throw Error("{}: nothing was compared", title);
  }
  return comparison.disagreements.empty();
}

bool replay_file(const Path& file) {
  const Recording recording = read_recording(file);
  return report(fmt::format("{} ({}, CUDA {})", file.filename().string(), recording.device.name,
                            recording.device.cuda_release()),
                replay(recording));
}

/// Writes each sweep's inputs and outputs as little-endian words.
void unpack(const Path& file, const Path& folder) {
  for (const auto& [sweep, failure, packed_outputs] : read_recording(file).sweeps) {
    if (failure.empty()) {
      write_file(folder / (sweep.name + ".in"), sweep.probe().inputs[0].values.bytes);
      write_file(folder / (sweep.name + ".out"), unpack_smooth(packed_outputs).bytes);
    }
  }
}

int dispatch(int count, char** arguments) {
  CLI::App app("Sets a CUDA driver beside kerndiff's emulator");
  std::string part;
  std::string driver = "system";
  std::string folder;
  std::vector<std::string> files;
  double seconds = seconds_for_probes;
  bool agrees = true;

  CLI::App* command = app.add_subcommand("record", "Run one part on a driver, and store it");
  command->add_option("PART", part)
      ->required()
      ->check(CLI::IsMember({"probes", "errors", "unit", "capture"}));
  command->add_option("--driver", driver)->capture_default_str();
  command->add_option("--out", folder)->required();
  command->add_option("--seconds", seconds, "When to stop trying probes")->capture_default_str();
  command->callback([&] { record(part, open_driver(driver), folder, seconds); });

  command =
      app.add_subcommand("mode", "Print whether a GPU is exclusive to one process, or shared");
  command->add_option("--driver", driver)->capture_default_str();
  command->callback(
      [&] { std::puts(open_driver(driver).device.is_exclusive ? "exclusive" : "shared"); });

  command = app.add_subcommand("replay", "Compare recordings with the emulator");
  command->add_option("FILE", files)->required();
  command->callback([&] {
    for (const std::string& file : files) {
      agrees = replay_file(file) && agrees;
    }
  });

  command =
      app.add_subcommand("suite", "Compare a driver's results or journal with the emulator's");
  command->add_option("FILE", files)->required()->expected(2);
  command->callback([&] { agrees = report("suite", compare_suites(files[0], files[1])); });

  command = app.add_subcommand("capture", "Compare a driver's capture with the emulator's");
  command->add_option("DIR", files)->required()->expected(2);
  command->callback([&] { agrees = report("capture", compare_captures(files[0], files[1])); });

  command = app.add_subcommand("generate", "Write cases of generated PTX");
  command->add_option("--out", folder)->required();
  command->callback([&] { write_generated_cases(folder); });

  command = app.add_subcommand("unpack", "Write a recording's sweeps as raw words");
  command->add_option("FILE", files)->required()->expected(1);
  command->add_option("--out", folder)->required();
  command->callback([&] { unpack(files[0], folder); });

  app.require_subcommand(1);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  }
  return agrees ? 0 : 1;
}

}  // namespace
}  // namespace kerndiff::hardware

int main(int count, char** arguments) {
  try {
    return kerndiff::hardware::dispatch(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kerndiff-hardware: %s\n", error.what());
    return 2;
  }
}
