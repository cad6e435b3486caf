#include "harness/execute/setting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/case/tables/replay.hpp"

namespace kerndiff {
namespace {

std::vector<std::string> repeat_command(const Case& test_case, const Setting& setting) {
  const Toolkit& toolkit = setting.toolkit;
  const std::string& selector = test_case.selector;
  std::vector<std::string> words{"kerndiff", "run",
                                 selector.starts_with('-') ? "./" + selector : selector};
  const auto add = [&](const char* flag, std::string_view value) {
    words.insert(words.end(), {flag, std::string(value)});
  };
  add("--toolkit", toolkit.origin == Origin::path ? toolkit.root.string() : setting.release());
  add("--driver", setting.driver.name);
  add("--arch", setting.target.arch);
  add("--route", name_of(setting.target.route));
  if (setting.driver.ordinals[0] != 0) {
    add("--device", std::to_string(setting.driver.ordinals[0]));
  }
  for (const std::string& option : setting.option_set.options) {
    add("--option-set", setting.option_set.name + '=' + option);
  }
  if (setting.depth != Depth::quick) {
    add("--depth", name_of(setting.depth));
  }
  for (const std::string& input : replayed_inputs(test_case)) {
    words.push_back("--input=" + input);
  }
  if (setting.limits.seconds != default_timeout_seconds) {
    add("--timeout", fmt::to_string(setting.limits.seconds));
  }
  if (setting.limits.compile_mebibytes != default_compile_mebibytes) {
    add("--compile-memory", fmt::to_string(setting.limits.compile_mebibytes));
  }
  return words;
}

}  // namespace

Limits StageLimits::for_compile(const Case& test_case) const {
  return {compile_seconds.value_or(test_case.timeout_seconds.value_or(seconds)),
          compile_mebibytes * mebibyte};
}

Limits StageLimits::for_run(const Case& test_case) const {
  return {run_seconds.value_or(test_case.timeout_seconds.value_or(seconds))};
}

std::string Setting::label() const {
  return fmt::format("{} ({}, {}, {})", release(), target.arch, name_of(target.route), driver.name);
}

Setting Setting::emulated(const Driver& emulator) const {
  Setting other = *this;
  other.driver = emulator;
  other.target.route = target.route == Route::cubin ? Route::ptx : target.route;
  return other;
}

Setting Setting::with_option(const std::string& option) const {
  Setting other = *this;
  if (std::ranges::count(option_set.options, option) == 0) {
    other.option_set.options.push_back(option);
  }
  return other;
}

ResultKey key_of(const Case& test_case, const Setting& setting) {
  return {.case_name = test_case.name,
          .toolkit = setting.release(),
          .driver = setting.driver.name,
          .device = setting.driver.device.name,
          .arch = setting.target.arch,
          .route = setting.target.route,
          .option_set = setting.option_set.name,
          .driver_version = setting.driver.device.driver_version};
}

Result blank_result(const Case& test_case, const Setting& setting) {
  Result result{.key = key_of(test_case, setting),
                .depth = setting.depth,
                .case_hash = hash_with(test_case, setting.option_set),
                .repeat = repeat_command(test_case, setting),
                .parameters = test_case.parameters,
                .reference_toolkit = test_case.reference_toolkit};
  for (const BufferSpec& buffer : test_case.buffers) {
    const auto* generator = std::get_if<Generator>(&buffer.input);
    if (generator != nullptr && generator->kind >= Generator::Kind::uniform) {
      result.seeds[buffer.name] = generator->seed;
    }
  }
  return result;
}

}  // namespace kerndiff
