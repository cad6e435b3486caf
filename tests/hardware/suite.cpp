#include <map>
#include <nlohmann/json.hpp>

#include "harness/model/result.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "tests/hardware/comparison.hpp"

namespace kerndiff::hardware {
namespace {

/// What the comparison needs of a result.
struct SuiteResult {
  /// What results share if they differ only in their driver and their route.
  std::string key;
  std::string route;
  Status status = Status::error;
  std::string reason;
  /// Whether the device had its say.
  bool is_decided = false;
  bool approximated = false;
  std::map<std::string, nlohmann::json> digests;
};

SuiteResult read_suite_result(const nlohmann::json& record) {
  const auto text = [&](const char* key) { return record.at(key).get<std::string>(); };
  SuiteResult result{.key = fmt::format("{} {} {} {}", text("case"), text("toolkit"), text("arch"),
                                        text("option_set")),
                     .route = text("route"),
                     .status = from_name<Status>(text("status")).value(),
                     .reason = text("reason"),
                     .approximated = record.at("approximated") == true};
  for (const nlohmann::json& output : record.at("outputs")) {
    result.digests[output.at("name")] = output.at("digest");
  }
  const nlohmann::json& error = record.at("error");
  result.is_decided =
      result.status != Status::skip && result.status != Status::inconclusive &&
      (error.is_object() ? from_name<Stage>(error.at("stage").get<std::string>()) >= Stage::load
                         : !result.digests.empty());
  return result;
}

std::vector<SuiteResult> read_suite(const Path& file) {
  const std::string text = read_file(file);
  std::vector<SuiteResult> results;
  try {
    if (file.extension() != ".jsonl") {
      const auto run = nlohmann::json::parse(text);
      std::ranges::transform(run.at("results"), std::back_inserter(results), read_suite_result);
      return results;
    }
    for (const std::string_view line : split(text, '\n')) {
      // The first line is the plan, and the last may be cut short.
      if (const auto record = nlohmann::json::parse(line, nullptr, false);
          record.contains("case")) {
        results.push_back(read_suite_result(record));
      }
    }
  } catch (const std::exception& error) {
    throw Error("{}: not a run's results: {}", file.string(), error.what());
  }
  return results;
}

std::string who_is_right(const SuiteResult& got, const SuiteResult& want) {
  const bool driver_passes = got.status == Status::pass;
  if (want.status == Status::pass) {
    return driver_passes ? "both agree with the reference, within the case's tolerance"
                         : "the emulator agrees with the reference; on the driver: " + got.reason;
  }
  return driver_passes ? "the driver agrees with the reference; on the emulator: " + want.reason
                       : "neither agrees with the reference; on the driver: " + got.reason;
}

std::optional<Disagreement> compare(const SuiteResult& got, const SuiteResult& want) {
  const std::string subject = got.key + ' ' + got.route;
  if (!got.is_decided) {
    return Disagreement{Cause::failure, subject, "the driver: " + got.reason};
  }
  if (got.status != want.status) {
    return Disagreement{
        Cause::status, subject,
        fmt::format("{} on the driver and {} on the emulator, so {}", name_of(got.status),
                    name_of(want.status), who_is_right(got, want))};
  }
  if (!want.approximated && got.digests != want.digests) {
    return Disagreement{Cause::digest, subject, who_is_right(got, want)};
  }
  return std::nullopt;
}

}  // namespace

Comparison compare_suites(const Path& driver_results, const Path& emulator_results) {
  std::map<std::string, SuiteResult> wanted;
  for (const SuiteResult& result : read_suite(emulator_results)) {
    if (result.route == name_of(Route::ptx) && result.is_decided) {
      wanted.emplace(result.key, result);
    }
  }
  Comparison comparison;
  for (const SuiteResult& result : read_suite(driver_results)) {
    const auto want = wanted.find(result.key);
    if (want == wanted.end() || (!result.is_decided && result.status != Status::error)) {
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
