// Times the emulator beside PoCL.
//
// A time is the CPU time of the whole process for a launch and the wait for it, without compiling
// and copying. PoCL gets one thread, as the emulator has here. The last table alone has wall-clock
// times, and needs an idle machine. With a filter, only the first table is printed.

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <functional>
#include <map>
#include <numeric>
#include <span>

#include "harness/emulator/extension.hpp"
#include "harness/model/scalar.hpp"
#include "harness/support/error.hpp"
#include "harness/support/files.hpp"
#include "tests/bench/workloads.hpp"

namespace kerndiff::bench {
namespace {

using MakeRunner = std::function<std::unique_ptr<Runner>()>;

benchmark::internal::Benchmark* add(const std::string& name,
                                    const std::function<void(benchmark::State&)>& body) {
  return benchmark::RegisterBenchmark(name.c_str(), body)->MeasureProcessCPUTime();
}

/// The first launch is not timed, since PoCL compiles in it.
void add_launches(const std::string& engine, const Workload& workload, const Words& expected,
                  const MakeRunner& make_runner) {
  add(workload.kernel + "/" + engine, [=, &workload](benchmark::State& state) {
    const std::unique_ptr<Runner> runner = make_runner();
    runner->launch();
    while (state.KeepRunning()) {
      runner->launch();
    }
    if (!agrees(workload, runner->output(), expected)) {
      throw Error("{} gives other values for {} than the emulator", engine, workload.kernel);
    }
  });
}

void add_engines(const Workload& workload, const std::string& ptx, const std::string& opencl) {
  const std::unique_ptr<Runner> first = on_emulator(ptx, workload);
  first->launch();
  const Words expected = first->output();
  add_launches("emulator", workload, expected, [&] { return on_emulator(ptx, workload); });
  add_launches("checks", workload, expected, [&] { return on_emulator(ptx, workload, true); });
  add_launches("PoCL", workload, expected, [&] { return on_pocl(opencl, workload); });
}

void add_small_kernel(const std::string& source, const std::string& ptx) {
  add("small/compile", [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      benchmark::DoNotOptimize(compile_to_ptx(source));
    }
  });
  add("small/load_and_launch",
      [&, workload =
              Workload{"matrix_product", {1, 1}, {16, 16}, Words(512)}](benchmark::State& state) {
        while (state.KeepRunning()) {
          on_emulator(ptx, workload, true)->launch();
        }
      });
}

/// The least CPU time of each benchmark, in nanoseconds: other work on the machine only adds to it.
class BestTimes : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetOutputStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) {
        double& best = best_.try_emplace(run.run_name.function_name, HUGE_VAL).first->second;
        best = std::min(best, run.GetAdjustedCPUTime());
      }
    }
  }

  /// NaN for one that a filter left out.
  double operator[](const std::string& name) const {
    return best_.contains(name) ? best_.at(name) : NAN;
  }

 private:
  std::map<std::string, double> best_;
};

void print_ratios(const BestTimes& times, std::span<const Workload> workloads) {
  fmt::print("{:<20}{:>10}{:>10}{:>10}{:>12}{:>14}\n", "CPU ns a thread", "emulator", "checks",
             "PoCL", "over PoCL", "with checks");
  std::array<double, 2> logarithms{};
  for (const Workload& workload : workloads) {
    const auto per_thread = [&](const std::string& engine) {
      return times[workload.kernel + "/" + engine] / static_cast<double>(workload.threads());
    };
    const double plain = per_thread("emulator");
    const double checked = per_thread("checks");
    const double pocl = per_thread("PoCL");
    fmt::print("{:<20}{:>10.2f}{:>10.2f}{:>10.2f}{:>12.2f}{:>14.2f}\n", workload.kernel, plain,
               checked, pocl, plain / pocl, checked / pocl);
    logarithms[0] += std::log(plain / pocl) / static_cast<double>(workloads.size());
    logarithms[1] += std::log(checked / pocl) / static_cast<double>(workloads.size());
  }
  fmt::print("{:<50}{:>12.2f}{:>14.2f}\n", "Geometric mean", std::exp(logarithms[0]),
             std::exp(logarithms[1]));
}

long status_in_kibibytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  long value = 0;
  status >> value;
  return value;
}

/// How far resident memory rises during a launch, above what it is with the buffers in place.
void print_working_set(const std::string& ptx, const Workload& workload) {
  const std::unique_ptr<Runner> runner = on_emulator(ptx, workload, true);
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
    throw Error("cannot reset the peak of resident memory");
  }
  const long before = status_in_kibibytes("VmRSS:");
  runner->launch();
  fmt::print("{} on {} threads takes {} KiB beside its buffers\n", workload.kernel,
             workload.threads(), status_in_kibibytes("VmHWM:") - before);
}

struct LaunchTimes {
  double wall = HUGE_VAL;
  double cpu = HUGE_VAL;
  Words output;
};

/// The least times of a few launches, in seconds.
LaunchTimes time_launches(const std::string& ptx, const Workload& workload, const char* threads) {
  const std::unique_ptr<Runner> runner = on_emulator(ptx, workload, false, threads);
  LaunchTimes best;
  for (int round = 0; round < 5; ++round) {
    const std::clock_t cpu = std::clock();
    const auto start = std::chrono::steady_clock::now();
    runner->launch();
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    best.wall = std::min(best.wall, wall.count());
    best.cpu = std::min(best.cpu, static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC);
  }
  best.output = runner->output();
  return best;
}

/// Sets the emulator's own choice of threads, or the number in the environment, beside one thread.
void print_speedups(const std::string& ptx, const std::string& threads) {
  fmt::print("\n{:<32}{:>14}{:>14}{:>10}{:>12}\n", "One large launch", "one core, ms",
             "all cores, ms", "speed-up", "CPU ratio");
  for (const Workload& workload : portable_workloads(4)) {
    const LaunchTimes one = time_launches(ptx, workload, "1");
    const LaunchTimes all = time_launches(ptx, workload, threads.c_str());
    if (all.output != one.output) {
      throw Error("{} gives other bits on all cores than on one", workload.kernel);
    }
    fmt::print("{:<32}{:>14.1f}{:>14.1f}{:>10.2f}{:>12.2f}\n", workload.kernel, one.wall * 1e3,
               all.wall * 1e3, one.wall / all.wall, all.cpu / one.cpu);
  }
}

/// Sets a product of f16 matrices on tensor cores beside a plain loop over the same values as
/// floats.
void print_tensor_product(const std::string& ptx) {
  constexpr unsigned size = 512;
  constexpr std::size_t elements = std::size_t{size} * size;
  Workload workload{"tensor_product", {size / 64, size / 16}, {256, 1}, Words(elements), true, 4};
  std::vector<float> values;
  for (const std::uint32_t random : random_integers(2 * elements, 1 << 24)) {
    const Bits half = from_double(ScalarType::f16, random * 0x1p-23 - 1);
    workload.input[values.size() / 2] |= static_cast<std::uint32_t>(half << values.size() % 2 * 16);
    values.push_back(static_cast<float>(to_double(ScalarType::f16, half)));
  }
  const LaunchTimes emulated = time_launches(ptx, workload, "1");
  std::vector<float> sums(elements);
  const std::clock_t start = std::clock();
  for (std::size_t index = 0; index < elements; ++index) {
    const float* const row = &values[index / size * size];
    sums[index] = std::inner_product(row, row + size, &values[elements + index % size * size], 0.F);
  }
  const double plain = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const auto is_close = [](float sum, std::uint32_t word) {
    return std::abs(sum - std::bit_cast<float>(word)) < 1e-3F;
  };
  if (!std::ranges::equal(sums, emulated.output, is_close)) {
    throw Error("the tensor cores' product is not the plain loop's");
  }
  fmt::print(
      "\nAn f16 product of {0} by {0} by {0} on tensor cores takes {1:.2f} s of CPU time, "
      "{2:.1f} times as long as a plain loop\n",
      size, emulated.cpu, emulated.cpu / plain);
}

void run() {
  const char* const requested = std::getenv(emulator::variable::threads);
  const std::string threads = requested == nullptr ? "" : requested;
  const std::string portable = read_file(KERNELS "portable_kernels.h");
  const std::string source = read_file(KERNELS "kernels.cu") + portable;
  const std::string opencl = read_file(KERNELS "kernels.cl") + portable;
  const std::string ptx = compile_to_ptx(source);
  const std::vector<Workload> workloads = portable_workloads();
  for (const Workload& workload : workloads) {
    add_engines(workload, ptx, opencl);
  }
  add_small_kernel(source, ptx);
  BestTimes times;
  benchmark::RunSpecifiedBenchmarks(&times);

  print_ratios(times, workloads);
  if (!benchmark::GetBenchmarkFilter().empty()) {
    return;
  }
  fmt::print("\nLoad and launch take {:.2f} ms, which is {:.3f} of the compile's {:.1f} ms\n",
             times["small/load_and_launch"] / 1e6,
             times["small/load_and_launch"] / times["small/compile"], times["small/compile"] / 1e6);
  for (const Workload& workload : workloads) {
    print_working_set(ptx, workload);
  }
  print_tensor_product(ptx);
  print_speedups(ptx, threads);
}

}  // namespace
}  // namespace kerndiff::bench

int main(int count, char** arguments) try {
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) {
    return 2;
  }
  kerndiff::bench::run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
