// Times programs on the emulator with and without recording, and then the judging of their cases.
// Each recording starts empty. Making cases of it is no part of either time.

#include <benchmark/benchmark.h>
#include <sys/resource.h>
#include <sys/time.h>

#include <algorithm>
#include <chrono>

#include "harness/capture/format/recording.hpp"
#include "harness/capture/format/variables.hpp"
#include "harness/capture/nvcc/stand_in.hpp"
#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "harness/toolkit/install.hpp"

namespace kerndiff {
namespace {

struct Cost {
  double seconds = 0;
  double cpu_seconds = 0;
};

Cost spent_so_far() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  timeval cpu{};
  timeradd(&usage.ru_utime, &usage.ru_stime, &cpu);
  return {
      std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(),
      static_cast<double>(cpu.tv_sec) + static_cast<double>(cpu.tv_usec) / 1e6};
}

Cost cost_of(const Command& command) {
  const Cost before = spent_so_far();
  if (const Outcome outcome = run_program(command); !outcome.ending.succeeded()) {
    throw Error("{} {}: {}", command.arguments[0], describe(outcome.ending), outcome.err);
  }
  const Cost after = spent_so_far();
  return {after.seconds - before.seconds, after.cpu_seconds - before.cpu_seconds};
}

Command build_program() {
  static const ScratchFolder folder;
  const capture::StandIn stand_in = capture::prepare_stand_in(
      ToolkitCache().find(Version::parse("13.0.88").value()).value(), "g++");
  const Path program = folder.path() / "program";
  cost_of({{stand_in.folder / "bin/nvcc", "-O2", "-arch=sm_80", PROGRAMS, "-o", program},
           stand_in.environment});
  return {{program}, stand_in.environment};
}

const Command& built_program() {
  static const Command program = build_program();
  return program;
}

double median(std::vector<Cost> costs, double Cost::* part) {
  std::ranges::sort(costs, {}, part);
  return costs[costs.size() / 2].*part;
}

void recording_beside_none(benchmark::State& state, const char* name) {
  Command plain = built_program();
  plain.arguments.emplace_back(name);
  std::vector<Cost> without;
  std::vector<Cost> with;
  while (state.KeepRunning()) {
    const ScratchFolder folder;
    Command recorded = plain;
    recorded.environment.push_back(
        fmt::format("{}={}", capture::variable::recording, folder.path().string()));
    without.push_back(cost_of(plain));
    with.push_back(cost_of(recorded));
    state.counters["kept"] =
        static_cast<double>(capture::Recording(folder.path()).launches().size());
  }
  for (const auto& [kind, part] :
       {std::pair("wall", &Cost::seconds), {"cpu", &Cost::cpu_seconds}}) {
    state.counters[fmt::format("{}_plain_s", kind)] = median(without, part);
    state.counters[fmt::format("{}_times", kind)] = median(with, part) / median(without, part);
  }
}

/// Each case is run alone and with no host build in the cache, so that it shares no compile.
void judging_one_case(benchmark::State& state) {
  const ScratchFolder folder;
  const Path kerndiff = installed_path("bin/kerndiff");
  const Path cases = folder.path() / "cases";
  for (const char* name : {"large_data", "long_kernel", "many_launches", "many_kernels"}) {
    cost_of({{kerndiff, "capture", "--out", cases, "--driver", "emulator", "--kernel", "add",
              "--kernel", "multiply", "--kernel", "add_constant<[0-4]>", "--",
              built_program().arguments[0], name}});
  }
  std::vector<Cost> costs;
  while (state.KeepRunning()) {
    for (const Path& manifest : find_paths(cases, "*/*.json")) {
      const ScratchFolder cache;
      std::filesystem::create_directory_symlink(cache_folder() / "toolkits",
                                                cache.path() / "toolkits");
      costs.push_back(cost_of({{kerndiff, "run", manifest, "--toolkit", "13.0.88", "--driver",
                                "emulator", "--out", cache.path() / "out"},
                               {"KERNDIFF_CACHE=" + cache.path().string()}}));
    }
  }
  state.counters["cases"] = static_cast<double>(costs.size());
  state.counters["median_wall_s"] = median(costs, &Cost::seconds);
  state.counters["median_cpu_s"] = median(costs, &Cost::cpu_seconds);
}

BENCHMARK_CAPTURE(recording_beside_none, large_data, "large_data")->Iterations(7);
BENCHMARK_CAPTURE(recording_beside_none, long_kernel, "long_kernel")->Iterations(7);
BENCHMARK_CAPTURE(recording_beside_none, many_launches, "many_launches")->Iterations(7);
BENCHMARK_CAPTURE(recording_beside_none, many_kernels, "many_kernels")->Iterations(7);
BENCHMARK(judging_one_case)->Iterations(1);

}  // namespace
}  // namespace kerndiff

BENCHMARK_MAIN();
