// Times whole exhaustive sweeps beside bare loops over libm and MPFR.
//
// kerndiff's time is that of a whole `run --depth exhaustive`, with its compiler and its workers.
// The loops only call the function, on a part of the floats: libm's for doubles, and MPFR's at 24
// bits. libm is timed before and after, and the better time counts. The targets are to take no
// longer than libm, for expf and for the mean, and to be 50 times faster than MPFR.

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <mpfr.h>
#include <sched.h>
#include <sys/resource.h>

#include <bit>
#include <cmath>
#include <ctime>
#include <fstream>
#include <future>

#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t all_floats = std::uint64_t{1} << 32;

struct Function {
  const char* name;
  double (*libm)(double);
  int (*mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
};

const auto functions = std::to_array<Function>({{"logf", std::log, mpfr_log},
                                                {"expf", std::exp, mpfr_exp},
                                                {"sinf", std::sin, mpfr_sin},
                                                {"tanhf", std::tanh, mpfr_tanh},
                                                {"erff", std::erf, mpfr_erf}});

/// CPU nanoseconds a call. It takes `run` floats in a row at every `stride`, so that branches are
/// as easy to predict as in a loop over them all.
template <class Call>
double time_loop(std::uint64_t stride, std::uint64_t run, const Call& call) {
  const std::clock_t start = std::clock();
  std::uint64_t calls = 0;
  for (std::uint64_t first = stride / 3; first + run <= all_floats; first += stride, calls += run) {
    for (std::uint64_t bits = first; bits < first + run; ++bits) {
      call(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    }
  }
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC /
         static_cast<double>(calls);
}

double time_libm(const Function& function) {
  return time_loop(1 << 20, 1 << 15, [&](float x) { benchmark::DoNotOptimize(function.libm(x)); });
}

double time_mpfr(const Function& function) {
  MPFR_DECL_INIT(operand, 24);
  MPFR_DECL_INIT(result, 24);
  return time_loop(1 << 18, 16, [&](float x) {
    mpfr_set_flt(operand, x, MPFR_RNDN);
    function.mpfr(result, operand, MPFR_RNDN);
  });
}

double seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

/// Pages that the processes share count once for each.
double resident_megabytes(const std::string& setting) {
  double pages = 0;
  for (const int process : processes_with(setting)) {
    double size = 0;
    double resident = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> resident;
    pages += resident;
  }
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

struct Sweep {
  double nanoseconds = 0;
  double megabytes = 0;
};

/// The whole program, with its compiler and its workers.
Sweep time_sweep(const Function& function) {
  const ScratchFolder out;
  const std::string marker = "KERNDIFF_BENCHMARK=" + out.path().string();
  const double before = seconds_of_children();
  auto outcome = std::async(std::launch::async, [&] {
    return run_program({{installed_path("bin/kerndiff"), "run",
                         fmt::format("math/f32/{}", function.name), "--depth", "exhaustive",
                         "--toolkit", "13.3.33", "--driver", "emulator", "--out", out.path()},
                        {marker}});
  });
  Sweep sweep;
  while (outcome.wait_for(std::chrono::milliseconds(250)) != std::future_status::ready) {
    sweep.megabytes = std::max(sweep.megabytes, resident_megabytes(marker));
  }
  if (const Outcome ended = outcome.get(); !ended.ending.succeeded()) {
    throw Error("the sweep of {} did not pass:\n{}{}", function.name, ended.out, ended.err);
  }
  sweep.nanoseconds = 1e9 * (seconds_of_children() - before) / all_floats;
  return sweep;
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) {
  using namespace kerndiff;
  // On one core, the sweep has no more of the processor to itself than the loops have.
  cpu_set_t core{};
  CPU_SET(sched_getcpu(), &core);
  sched_setaffinity(0, sizeof core, &core);

  std::vector<double> ratios;
  for (const Function& function : functions) {
    benchmark::RegisterBenchmark(function.name,
                                 [&](benchmark::State& state) {
                                   while (state.KeepRunning()) {
                                     const double libm_before = time_libm(function);
                                     const Sweep sweep = time_sweep(function);
                                     const double libm = std::min(libm_before, time_libm(function));
                                     const double mpfr = time_mpfr(function);
                                     ratios.push_back(sweep.nanoseconds / libm);
                                     state.counters = {
                                         {"kerndiff_ns", sweep.nanoseconds},
                                         {"libm_ns", libm},
                                         {"mpfr_ns", mpfr},
                                         {"times_libm", ratios.back()},
                                         {"faster_than_mpfr", mpfr / sweep.nanoseconds},
                                         {"peak_MB", sweep.megabytes}};
                                   }
                                 })
        ->Iterations(1)
        ->Unit(benchmark::kSecond);
  }
  benchmark::Initialize(&count, arguments);
  benchmark::RunSpecifiedBenchmarks();
  double logarithms = 0;
  for (const double ratio : ratios) {
    logarithms += std::log(ratio) / static_cast<double>(ratios.size());
  }
  fmt::print("Geometric mean of times_libm: {:.2f}\n", std::exp(logarithms));
}
