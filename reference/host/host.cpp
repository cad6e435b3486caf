#include "reference/host/host.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/model/volume.hpp"
#include "reference/host/build.hpp"
#include "reference/host/compilers.hpp"
#include "reference/host/observe.hpp"
#include "reference/host/zero_signs.hpp"

namespace kerndiff {
namespace {

// The limits of the most generous GPU.
constexpr std::array<std::uint32_t, 3> largest_grid{0x7fffffff, 65535, 65535};
constexpr std::array<std::uint32_t, 3> largest_block{1024, 1024, 64};
constexpr std::uint32_t most_threads_in_block = 1024;
constexpr std::uint32_t most_shared_bytes = 227 * 1024;

/// Each needs a stack, which takes two of the 65,530 mappings that Linux gives a process.
constexpr std::uint64_t most_resident_threads = 1 << 14;

std::optional<std::string> why_impossible(const Launch& launch) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] == 0 || launch.grid[axis] > largest_grid[axis]) {
      return fmt::format("grid[{}] is {}, outside 1 to {}", axis, launch.grid[axis],
                         largest_grid[axis]);
    }
    if (launch.block[axis] == 0 || launch.block[axis] > largest_block[axis]) {
      return fmt::format("block[{}] is {}, outside 1 to {}", axis, launch.block[axis],
                         largest_block[axis]);
    }
  }
  const std::uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  if (threads > most_threads_in_block) {
    return fmt::format("a block has {} threads, more than {}", threads, most_threads_in_block);
  }
  if (launch.shared_bytes > most_shared_bytes) {
    return fmt::format("shared_bytes is {}, more than {}", launch.shared_bytes, most_shared_bytes);
  }
  return std::nullopt;
}

}  // namespace

std::string volatile_obstacle(const Case& test_case, std::span<const Buffer> inputs,
                              const HostSettings& settings) {
  const HostBuild build =
      build_for_host(test_case, settings, FloatFolding::allowed, Instrument::volatile_accesses);
  if (!build.failure.empty()) {
    return "the host's compiler cannot show how this source uses volatile memory";
  }
  const std::optional<ReferenceProblem> problem =
      run_once(job_of(test_case, inputs, settings.symbols, build.library), settings.limits).problem;
  return problem && problem->kind == ReferenceProblem::Kind::no_host_build ? problem->detail : "";
}

Expectation run_on_host(const Case& test_case, std::span<const Buffer> inputs,
                        const HostSettings& settings) {
  if (!uses_only(test_case, Language::cuda)) {
    return Expectation::none(ReferenceProblem::Kind::no_host_build,
                             "the host can build only CUDA C++");
  }
  if (test_case.has_tensor_maps()) {
    return Expectation::none(ReferenceProblem::Kind::no_host_build, "the host has no tensor maps");
  }
  for (const Step& step : test_case.steps) {
    if (const auto reason = why_impossible(step.launch)) {
      return Expectation::none(
          ReferenceProblem::Kind::invalid_case,
          fmt::format("no GPU can launch this: {}; change `launch`, or `expect` a launch error "
                      "and state the result with `expected` or `reference`",
                      *reason));
    }
    if (volume_of(step.launch.residents()) * volume_of(step.launch.block) > most_resident_threads) {
      return Expectation::none(
          ReferenceProblem::Kind::no_host_build,
          fmt::format("the host runs at most {} threads at once", most_resident_threads));
    }
  }
  const HostBuild build = build_for_host(test_case, settings, FloatFolding::allowed);
  if (const std::string obstacle = build.failure.empty() && build.uses_volatile
                                       ? volatile_obstacle(test_case, inputs, settings)
                                       : build.failure;
      !obstacle.empty()) {
    return Expectation::none(ReferenceProblem::Kind::no_host_build, obstacle);
  }
  HostJob job = job_of(test_case, inputs, settings.symbols, build.library);
  Expectation folded = observe(test_case, job, settings.limits);
  if (!may_show_sign_of_zero(test_case, folded.buffers) ||
      is_clang(settings.compiler.empty() ? usual_compiler() : settings.compiler)) {
    return folded;
  }
  // g++ 12 turns 0 - x into -x, which is wrong when x is 0. A build that folds nothing settles the
  // signs of zeros. But that garbles constant arrays, so any other difference needs a third
  // opinion.
  const HostBuild literal = build_for_host(test_case, settings, FloatFolding::forbidden);
  if (!literal.failure.empty()) {
    return folded;
  }
  job.library = literal.library;
  Expectation unfolded = observe(test_case, job, settings.limits);
  if (std::ranges::equal(folded.buffers, unfolded.buffers, alike_but_for_zero_signs)) {
    return unfolded;
  }
  HostSettings with_clang = settings;
  with_clang.compiler = newest_clang().value_or("");
  const HostBuild third = with_clang.compiler.empty()
                              ? HostBuild{.failure = "there is no clang++"}
                              : build_for_host(test_case, with_clang, FloatFolding::allowed);
  if (!third.failure.empty()) {
    return Expectation::none(
        ReferenceProblem::Kind::no_host_build,
        "the host's g++ gives two results for this source, and clang++ gives none");
  }
  job.library = third.library;
  return observe(test_case, job, settings.limits);
}

}  // namespace kerndiff
