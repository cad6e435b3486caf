#include <map>

#include "harness/judge/result.hpp"
#include "harness/support/error.hpp"
#include "harness/support/json_field.hpp"
#include "tests/hardware/comparison.hpp"

namespace kerndiff::hardware {
namespace {

constexpr std::size_t results_size_limit = 256 * mebibyte;

/// What results share if they differ only in their driver and their route.
std::string key_of(const JsonField& result) {
  return fmt::format("{} {} {} {}", result.at("case").text(), result.at("toolkit").text(),
                     result.at("arch").text(), result.at("option_set").text());
}

Status status_of(const JsonField& result) {
  return result.at("status").named<Status>();
}

/// Whether the device had its say.
bool was_decided_by_device(const JsonField& result) {
  if (status_of(result) == Status::skip || status_of(result) == Status::inconclusive) {
    return false;
  }
  const JsonField error = result.at("error");
  return error.is_object() ? error.at("stage").named<Stage>() >= Stage::load
                           : !result.at("outputs").items().empty();
}

std::map<std::string, std::string> digests_of(const JsonField& result) {
  std::map<std::string, std::string> digests;
  for (const JsonField& output : result.at("outputs").items()) {
    digests[output.at("name").text()] = output.at("digest").canonical();
  }
  return digests;
}

std::string who_is_right(const JsonField& got, const JsonField& want) {
  const bool driver_passes = status_of(got) == Status::pass;
  if (status_of(want) == Status::pass) {
    return driver_passes ? "both agree with the reference, within the case's tolerance"
                         : "the emulator agrees with the reference; on the driver: " +
                               got.at("reason").text();
  }
  return driver_passes
             ? "the driver agrees with the reference; on the emulator: " + want.at("reason").text()
             : "neither agrees with the reference; on the driver: " + got.at("reason").text();
}

std::optional<Disagreement> compare(const JsonField& got, const JsonField& want) {
  const std::string subject = fmt::format("{} {}", key_of(got), got.at("route").text());
  if (status_of(got) != status_of(want)) {
    return Disagreement{
        Cause::status, subject,
        fmt::format("{} on the driver and {} on the emulator, so {}", name_of(status_of(got)),
                    name_of(status_of(want)), who_is_right(got, want))};
  }
  if (want.at("approximated").canonical() != "true" && digests_of(got) != digests_of(want)) {
    return Disagreement{Cause::digest, subject, who_is_right(got, want)};
  }
  return std::nullopt;
}

}  // namespace

Comparison compare_suites(const Path& driver_results, const Path& emulator_results) {
  const JsonFile driver(driver_results, results_size_limit);
  const JsonFile emulator(emulator_results, results_size_limit);
  std::map<std::string, JsonField> wanted;
  for (const JsonField& result : emulator.root().at("results").items()) {
    if (result.at("route").named<Route>() == Route::ptx && was_decided_by_device(result)) {
      wanted.emplace(key_of(result), result);
    }
  }
  Comparison comparison;
  for (const JsonField& result : driver.root().at("results").items()) {
    const auto want = wanted.find(key_of(result));
    if (want == wanted.end() || !was_decided_by_device(result)) {
      ++comparison.passed_over;
      continue;
    }
    ++comparison.compared;
    if (auto disagreement = compare(result, want->second)) {
      comparison.disagreements.push_back(std::move(*disagreement));
    }
  }
  return comparison;
}

}  // namespace kerndiff::hardware
