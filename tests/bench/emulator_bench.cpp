// Times the emulator beside PoCL and Oclgrind, and prints how it stands to its targets.
//
// A time is the CPU time of the whole process for a launch and the wait for it, without compiling
// and copying. PoCL and Oclgrind get one thread each, as the emulator has here. Each loop is
// written as PoCL runs it fastest: the FMAs need `#pragma unroll`, which would slow the matrix
// product down. The last table alone has wall-clock times, and needs an idle machine.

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
#include <random>

#include "harness/emulator/extension.hpp"
#include "harness/model/scalar.hpp"
#include "harness/support/error.hpp"
#include "harness/support/files.hpp"
#include "tests/bench/runner.hpp"

namespace kerndiff::bench {
namespace {

using MakeRunner = std::function<std::unique_ptr<Runner>()>;

/// Whole numbers from 1 up to `limit`.
Words random_integers(std::size_t count, std::uint32_t limit) {
  std::minstd_rand random(1);
  Words words(count);
  std::ranges::generate(words, [&] { return static_cast<std::uint32_t>(random() % limit + 1); });
  return words;
}

Words random_floats(std::size_t count) {
  Words words = random_integers(count, 1 << 24);
  for (std::uint32_t& word : words) {
    word = std::bit_cast<std::uint32_t>(static_cast<float>(word) * 0x1p-24F);
  }
  return words;
}

Workload fma_chain(unsigned blocks) {
  return {"fma_chain", {blocks, 1}, {256, 1}, random_floats(std::size_t{blocks} * 256)};
}

/// No sequence that starts below 100,000 leaves 32 bits.
Workload collatz(unsigned blocks) {
  return {"collatz", {blocks, 1}, {256, 1}, random_integers(std::size_t{blocks} * 256, 99'999)};
}

Workload matrix_product(unsigned tiles) {
  return {
      "matrix_product", {tiles, tiles}, {16, 16}, random_floats(std::size_t{tiles} * tiles * 512)};
}

Workload scale(unsigned blocks) {
  return {"scale", {blocks, 1}, {256, 1}, random_floats(std::size_t{blocks} * 256)};
}

Workload histogram(unsigned blocks) {
  return {"histogram", {blocks, 1}, {256, 1}, random_integers(std::size_t{blocks} * 256, 255)};
}

benchmark::internal::Benchmark* add(const std::string& name,
                                    const std::function<void(benchmark::State&)>& body) {
  return benchmark::RegisterBenchmark(name.c_str(), body)->MeasureProcessCPUTime();
}

/// The first launch is not timed, since PoCL compiles in it. Oclgrind's is, as it takes seconds.
void add_launches(const std::string& engine, const Workload& workload, const Words& expected,
                  const MakeRunner& make_runner) {
  const bool is_slow = engine == "Oclgrind";
  auto* const launches = add(workload.kernel + "/" + engine, [=](benchmark::State& state) {
    const std::unique_ptr<Runner> runner = make_runner();
    if (!is_slow) {
      runner->launch();
    }
    while (state.KeepRunning()) {
      runner->launch();
    }
    if (runner->output() != expected) {
      throw Error("{} gives other bits for {} than the emulator", engine, workload.kernel);
    }
  });
  if (is_slow) {
    launches->Iterations(1)->Repetitions(1);
  }
}

void add_engines(const Workload& workload, const std::string& ptx, const std::string& opencl) {
  const std::unique_ptr<Runner> first = on_emulator(ptx, workload);
  first->launch();
  const Words expected = first->output();
  add_launches("emulator", workload, expected, [&] { return on_emulator(ptx, workload); });
  add_launches("hazards", workload, expected, [&] { return on_emulator(ptx, workload, true); });
  add_launches("PoCL", workload, expected,
               [&] { return on_opencl("Portable Computing Language", opencl, workload); });
  add_launches("Oclgrind", workload, expected,
               [&] { return on_opencl("Oclgrind", opencl, workload); });
}

void add_small_kernel(const std::string& source, const std::string& ptx) {
  add("small/compile", [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      benchmark::DoNotOptimize(compile_to_ptx(source));
    }
  });
  add("small/load_and_launch", [&, workload = matrix_product(1)](benchmark::State& state) {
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

void print_ratios(const BestTimes& times, const Workload& workload) {
  const auto per_thread = [&](const std::string& engine) {
    return times[workload.kernel + "/" + engine] / static_cast<double>(workload.threads());
  };
  for (const std::string engine : {"emulator", "hazards"}) {
    fmt::print("{:<32}{:>10.1f}{:>10.1f}{:>10.0f}{:>12.2f}{:>16.0f}\n",
               workload.kernel + (engine == "hazards" ? ", hazard search" : ""), per_thread(engine),
               per_thread("PoCL"), per_thread("Oclgrind"), per_thread(engine) / per_thread("PoCL"),
               per_thread("Oclgrind") / per_thread(engine));
  }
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
  for (const Workload& workload :
       {scale(65536), fma_chain(65536), collatz(2048), matrix_product(48), histogram(8192)}) {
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
  Workload workload{"tensor_product", {size / 64, size / 16}, {256, 1}, Words(elements), 4};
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
  const std::string source = read_file(KERNELS ".cu");
  const std::string opencl = read_file(KERNELS ".cl");
  const std::string ptx = compile_to_ptx(source);
  const std::array workloads{fma_chain(1024), collatz(64), matrix_product(8)};
  for (const Workload& workload : workloads) {
    add_engines(workload, ptx, opencl);
  }
  add_small_kernel(source, ptx);
  BestTimes times;
  benchmark::RunSpecifiedBenchmarks(&times);

  fmt::print("{:<32}{:>10}{:>10}{:>10}{:>12}{:>16}\n", "CPU ns a thread", "emulator", "PoCL",
             "Oclgrind", "over PoCL", "under Oclgrind");
  for (const Workload& workload : workloads) {
    print_ratios(times, workload);
  }
  fmt::print("\nLoad and launch take {:.2f} ms, which is {:.3f} of the compile's {:.1f} ms\n",
             times["small/load_and_launch"] / 1e6,
             times["small/load_and_launch"] / times["small/compile"], times["small/compile"] / 1e6);
  for (const Workload& workload :
       {fma_chain(1024), fma_chain(10240), matrix_product(8), matrix_product(26)}) {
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
