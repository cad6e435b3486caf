#include "harness/emulator/settings.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/emulator/error.hpp"
#include "harness/emulator/extension.hpp"

namespace kerndiff::emulator {
namespace {

struct Release {
  std::string_view name;
  int cuda_version;
  int newest_ptx;
};

/// From the release history in NVIDIA's PTX manual, and from 13.4 on what NVRTC emits.
constexpr auto releases = std::to_array<Release>({
    {"11.8", 11080, 78},
    {"12.0", 12000, 80},
    {"12.1", 12010, 81},
    {"12.2", 12020, 82},
    {"12.3", 12030, 83},
    {"12.4", 12040, 84},
    {"12.5", 12050, 85},
    {"12.6", 12060, 85},
    {"12.7", 12070, 86},
    {"12.8", 12080, 87},
    {"12.9", 12090, 88},
    {"13.0", 13000, 90},
    {"13.1", 13010, 91},
    {"13.2", 13020, 92},
    {"13.3", 13030, 93},
    {"13.4", 13040, 94},
    {"13.5", 13050, 95},
});

/// Which of `values` the variable has, if it is set.
std::optional<std::size_t> choice(const char* variable,
                                  const std::vector<std::string_view>& values) {
  const char* const value = std::getenv(variable);
  if (value == nullptr || *value == '\0') {
    return std::nullopt;
  }
  const auto found = std::ranges::find(values, value);
  if (found == values.end()) {
    throw Error(CUDA_ERROR_INVALID_VALUE, fmt::format("{} is {}, and must be one of {}", variable,
                                                      value, fmt::join(values, ", ")));
  }
  return found - values.begin();
}

SimdTarget widest_target() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool has_avx512 =
        __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return has_avx512 ? SimdTarget::avx512 : SimdTarget::avx2;
  }
#endif
  return SimdTarget::portable;
}

std::optional<Architecture> chosen_architecture() {
  using ptx::architectures;
  std::vector<std::string_view> names(architectures.size());
  std::ranges::transform(architectures, names.begin(), &Architecture::name);
  const auto chosen = choice(variable::arch, names);
  return chosen ? std::optional(architectures[*chosen]) : std::nullopt;
}

}  // namespace

Architecture emulated_architecture() {
  return chosen_architecture().value_or(ptx::roomiest_architecture);
}

Architecture card_for(int target) {
  const std::optional<Architecture> chosen = chosen_architecture();
  return chosen && chosen->number >= target ? *chosen : ptx::architecture_numbered(target);
}

Settings Settings::from_environment() {
  Settings settings{
      .simd_target = widest_target(),
      .bias = static_cast<Bias>(choice(variable::bias, {"nearest", "low", "high"}).value_or(0)),
      .fuses = choice(variable::fuse, {"0", "1"}) == 1U,
      .ignores_rn = choice(variable::rn, {"kept", "ignored"}) == 1U,
      .finds_hazards = choice(variable::hazards, {"0", "1"}) == 1U,
      .measures_coverage = choice(variable::coverage, {"0", "1"}) == 1U,
      .order = static_cast<ThreadOrder>(
          choice(variable::order, {"together", "upward", "downward"}).value_or(0)),
      .reverses_blocks = choice(variable::blocks, {"forward", "backward"}) == 1U,
      .zeroes_shared = choice(variable::shared, {"unwritten", "zero"}) == 1U,
      .open = static_cast<unsigned>(choice(variable::open, {"0", "1", "2", "3"}).value_or(0))};
  if (const auto limit = choice(variable::simd, {"portable", "avx2", "avx512"})) {
    settings.simd_target = std::min(settings.simd_target, static_cast<SimdTarget>(*limit));
  }
  std::vector<std::string_view> names(releases.size());
  std::ranges::transform(releases, names.begin(), &Release::name);
  if (const auto release = choice(variable::driver, names)) {
    settings.cuda_version = releases[*release].cuda_version;
    settings.newest_ptx = releases[*release].newest_ptx;
  }
  return settings;
}

}  // namespace kerndiff::emulator
