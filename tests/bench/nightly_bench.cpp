// Times a compile-bound matrix beside its bare compiles, and the commands that read results on two
// sizes. Figures are medians of three, in wall time. The smaller size is a tenth of the larger.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <nvrtc.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <chrono>
#include <fstream>

#include "harness/case/suite.hpp"
#include "harness/results/results_file.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/toolkit/install.hpp"

namespace kerndiff {
namespace {

using Words = std::vector<std::string>;

constexpr int case_count = 200;
constexpr std::array releases{"12.6.85", "13.0.88", "13.3.33"};
constexpr unsigned shard_count = 8;

struct Cost {
  double seconds = 0;
  double megabytes = 0;
};

pid_t start(const std::function<void()>& body) {
  const pid_t child = checked(fork(), "start a process");
  if (child == 0) {
    body();
    _exit(0);
  }
  return child;
}

/// Waits for any child, and returns its peak memory.
double reap(int worst_status = 0) {
  int status = 0;
  rusage usage{};
  checked(wait3(&status, 0, &usage), "wait");
  if (!WIFEXITED(status) || WEXITSTATUS(status) > worst_status) {
    throw Error("a process ended with status {:#x}", status);
  }
  return static_cast<double>(usage.ru_maxrss) / 1000;
}

Cost cost_of(const std::function<void()>& body, int worst_status = 0) {
  const auto before = std::chrono::steady_clock::now();
  start(body);
  const double megabytes = reap(worst_status);
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count(),
          megabytes};
}

Cost cost_of(Words words, int worst_status) {
  words.insert(words.begin(), installed_path("bin/kerndiff"));
  std::vector<char*> arguments;
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  return cost_of(
      [&] {
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        _exit(execv(arguments[0], arguments.data()));
      },
      worst_status);
}

std::string source_of(int index) {
  return fmt::format(
      "extern \"C\" __global__ void k(int* out) {{ out[threadIdx.x] = threadIdx.x + {}; }}\n",
      index);
}

/// One forked process for each compile, as many at a time as there are cores.
void compile_bare(const Toolkit& toolkit) {
  const SharedLibrary builtins(toolkit.builtins());
  const SharedLibrary nvrtc(toolkit.nvrtc);
  const auto compile = [&](int index) {
    nvrtcProgram program = nullptr;
    const char* option = "--gpu-architecture=compute_80";
    KERNDIFF_IMPORT(nvrtc, nvrtcCreateProgram)
    (&program, source_of(index).c_str(), "k.cu", 0, nullptr, nullptr);
    _exit(KERNDIFF_IMPORT(nvrtc, nvrtcCompileProgram)(program, 1, &option));
  };
  const auto cores = static_cast<int>(usable_cores());
  for (int index = 0; index < case_count + cores; ++index) {
    if (index >= cores) {
      reap();
    }
    if (index < case_count) {
      start([&] { compile(index); });
    }
  }
}

void matrix_beside_bare_compiles(benchmark::State& state) {
  const ScratchFolder folder;
  for (int index = 0; index < case_count; ++index) {
    write_file(folder.path() / fmt::format("cases/c{}.cu", index), source_of(index));
    write_file(folder.path() / fmt::format("cases/c{}.json", index),
               fmt::format(R"({{"source": "c{}.cu", "launch": {{"grid": [1], "block": [2]}},
                   "args": [{{"name": "out", "type": "i32", "expected": [{}, {}]}}]}})",
                           index, index, index + 1));
  }
  while (state.KeepRunning()) {
    double bare = 0;
    Words words{"run",   folder.path() / "cases", "--driver=emulator", "--overwrite",
                "--out", folder.path() / "out"};
    for (const char* release : releases) {
      const Toolkit toolkit = ToolkitCache().find(Version::parse(release).value()).value();
      bare += cost_of([&] { compile_bare(toolkit); }).seconds;
      words.insert(words.end(), {"--toolkit", release});
    }
    const double whole = cost_of(words, 0).seconds;
    state.counters = {{"bare_s", bare}, {"kerndiff_s", whole}, {"times_bare", whole / bare}};
  }
}

/// All that a core has worked. A compiler's process ends without being waited for, so no parent's
/// count has it.
double busy_seconds(int core) {
  std::ifstream fields("/proc/stat");
  for (std::string word; fields >> word && word != fmt::format("cpu{}", core);) {
  }
  std::array<double, 3> ticks{};
  fields >> ticks[0] >> ticks[1] >> ticks[2];
  return (ticks[0] + ticks[1] + ticks[2]) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

/// Runs the two at once on a core each, so that both meet the same changes in the machine's speed.
/// Returns their CPU times.
std::array<double, 2> side_by_side(const std::array<std::function<void()>, 2>& works) {
  cpu_set_t allowed;
  checked(sched_getaffinity(0, sizeof allowed, &allowed), "list the cores");
  if (CPU_COUNT(&allowed) < 2) {
    throw Error("this needs two cores");
  }
  std::array<double, 2> seconds{};
  std::array<int, 2> cores{};
  for (int side = 0, core = 0; side < 2; ++side, ++core) {
    while (!CPU_ISSET(core, &allowed)) {
      ++core;
    }
    cores[side] = core;
    seconds[side] = busy_seconds(core);
    start([&] {
      CPU_ZERO(&allowed);
      CPU_SET(core, &allowed);
      checked(sched_setaffinity(0, sizeof allowed, &allowed), "choose a core");
      works[side]();
    });
  }
  reap();
  reap();
  return {busy_seconds(cores[0]) - seconds[0], busy_seconds(cores[1]) - seconds[1]};
}

/// Each case's own build and its assembly, in the processes that a run uses too.
void compile_suite(const Matrix& matrix) {
  Executor executor({.threads = usable_cores()});
  const std::vector<Job> jobs = plan_jobs(matrix);
  for_each_job(executor, matrix, jobs, [&](std::size_t index) {
    const Job& job = jobs[index];
    if (job.skip_reason.empty()) {
      executor.build(matrix.cases[job.test_case], setting_of(matrix, job, 0));
    }
  });
}

/// In CPU time, on an otherwise idle machine. The second run has the host builds of the first, and
/// the other core.
void suite_beside_bare_compiles(benchmark::State& state) {
  const ScratchFolder out;
  const auto run_suite = [&] {
    cost_of({"run", "--driver=emulator", "--toolkit", releases.back(), "--known=built-in",
             "--overwrite", "--out", out.path()},
            1);
  };
  const auto compile = [] {
    compile_suite(
        {.cases = select_cases({}, built_in_suite(), Variants::quick),
         .toolkits = {ToolkitCache().find(Version::parse(releases.back()).value()).value()},
         .drivers = {open_driver("emulator")},
         .default_arch = std::string(portable_arch)});
  };
  while (state.KeepRunning()) {
    const auto [first, first_bare] = side_by_side({run_suite, compile});
    const auto [bare, second] = side_by_side({compile, run_suite});
    state.counters = {{"bare_s", bare},
                      {"first_times_bare", first / first_bare},
                      {"second_times_bare", second / bare}};
  }
}

/// Writes shards with copies of a real run's results under new names. In every other copy, the
/// toolkits of a `changed` night swap their verdicts.
void write_shards(const Path& real, std::size_t count, bool changed, const Path& folder) {
  const RunRecord model = read_run(real).record;
  std::vector<RunRecord> shards(shard_count,
                                {.toolkits = model.toolkits, .drivers = model.drivers});
  for (std::size_t copy = 0; copy < count / model.results.size(); ++copy) {
    for (std::size_t index = 0; index < model.results.size(); ++index) {
      Result result = model.results[changed && copy % 2 == 1 ? index ^ 1 : index];
      result.key = model.results[index].key;
      result.key.case_name.insert(0, fmt::format("copy{}/", copy));
      shards[short_digest(result.key.case_name) % shard_count].results.push_back(result);
    }
  }
  for (unsigned index = 0; index < shard_count; ++index) {
    shards[index].shard = {index + 1, shard_count};
    const Path shard = folder / std::to_string(index);
    write_file(shard / results_name, to_json(shards[index]));
    std::filesystem::create_directory_symlink(real / "kerndiff-artifacts",
                                              shard / "kerndiff-artifacts");
  }
}

std::map<std::string, Cost> costs_for(const Path& real, std::size_t count) {
  const ScratchFolder scratch;
  const Path& folder = scratch.path();
  std::map<std::string, Cost> costs;
  for (const std::string night : {"old", "new"}) {
    // In a process of its own, since a child's peak memory starts at its parent's.
    cost_of([&] { write_shards(real, count, night == "new", folder / (night + "-shards")); });
    Words merge{"merge", "--out", folder / night};
    for (const Path& shard : find_paths(folder, night + "-shards/*")) {
      merge.push_back(shard);
    }
    costs["merge"] = cost_of(merge, 1);
  }
  costs["compare"] = cost_of({"compare", folder / "old", folder / "new"}, 1);
  costs["report"] = cost_of({"report", folder / "new", "--html", folder / "a.html", "--junit",
                             folder / "a.xml", "--markdown", folder / "a.md"},
                            0);
  return costs;
}

void ten_times_the_results(benchmark::State& state) {
  const ScratchFolder real;
  cost_of({"run", "basics", "control", "field", "faults/m*", "math/f32/er*", "--driver=emulator",
           "--toolkit=13.0.88,13.2.78", "--out", real.path()},
          1);
  while (state.KeepRunning()) {
    const std::size_t size = read_run(real.path()).record.results.size();
    const std::size_t count = (5000 + size - 1) / size * size;
    const std::map<std::string, Cost> small = costs_for(real.path(), count);
    state.counters["results"] = static_cast<double>(10 * count);
    for (const auto& [command, large] : costs_for(real.path(), 10 * count)) {
      state.counters[command + "_s"] = large.seconds;
      state.counters[command + "_MB"] = large.megabytes;
      state.counters[command + "_times_s"] = large.seconds / small.at(command).seconds;
      state.counters[command + "_times_MB"] = large.megabytes / small.at(command).megabytes;
    }
  }
}

BENCHMARK(matrix_beside_bare_compiles)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(suite_beside_bare_compiles)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(ten_times_the_results)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace kerndiff

BENCHMARK_MAIN();
