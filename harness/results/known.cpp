#include "harness/results/known.hpp"

#include <map>

namespace kerndiff {
namespace {

/// Finds the entries that may cover a case without trying them all.
class Index {
 public:
  explicit Index(std::span<const KnownFailure> failures) {
    for (const KnownFailure& failure : failures) {
      const std::vector<std::string>& names = failure.scope.cases;
      const auto is_glob = [](const std::string& name) {
        return name.find_first_of("*?[\\") != std::string::npos;
      };
      if (names.empty() || std::ranges::any_of(names, is_glob)) {
        globbed_.push_back(&failure);
      } else {
        std::ranges::for_each(names, [&](const auto& name) { named_[name].push_back(&failure); });
      }
    }
  }

  std::vector<const KnownFailure*> candidates(const std::string& case_name) const {
    std::vector<const KnownFailure*> all = globbed_;
    if (const auto found = named_.find(case_name); found != named_.end()) {
      all.insert(all.begin(), found->second.begin(), found->second.end());
    }
    return all;
  }

 private:
  std::map<std::string, std::vector<const KnownFailure*>> named_;
  std::vector<const KnownFailure*> globbed_;
};

/// The entries that cover a result.
struct Cover {
  const KnownFailure* matching = nullptr;
  /// The first with another signature.
  const KnownFailure* other = nullptr;
};

Cover cover_of(const Result& result, const RunRecord& run, const Index& index) {
  Cover cover;
  if (!is_decided(result.verdict.status)) {
    return cover;
  }
  const DriverRecord* driver = run.driver_of(result.key);
  const std::string release = driver != nullptr ? driver->cuda_release : "";
  const std::string signature = signature_of(result.verdict);
  for (const KnownFailure* failure : index.candidates(result.key.case_name)) {
    const KnownFailure*& slot = failure->signature == signature ? cover.matching : cover.other;
    if (slot == nullptr && failure->scope.covers(result.key, result.depth, release)) {
      slot = failure;
    }
  }
  return cover;
}

KnownFailure entry_for(const Result& result, const RunRecord& run) {
  const ResultKey& key = result.key;
  KnownFailure failure{.scope = {.cases = {key.case_name},
                                 .drivers = {key.driver},
                                 .archs = {key.arch},
                                 .routes = {key.route},
                                 .option_sets = {key.option_set}},
                       .signature = signature_of(result.verdict),
                       .reason = printable(result.verdict.reason)};
  if (!key.driver.starts_with("emulator")) {
    failure.scope.devices = {key.device};
  }
  // Otherwise the entry is to outlast an upgrade of the system's driver.
  const bool has_other_version = std::ranges::any_of(run.drivers, [&](const DriverRecord& one) {
    return one.name == key.driver && one.version != key.driver_version;
  });
  if (const auto version = ReleaseRange::parse(key.driver_version); version && has_other_version) {
    failure.scope.driver_versions = {*version};
  }
  // At another depth a sweep has other inputs, and so other wrong values.
  if (std::ranges::any_of(result.verdict.outputs,
                          [](const Output& output) { return output.accuracy != nullptr; })) {
    failure.scope.depths = {result.depth};
  }
  return failure;
}

}  // namespace

void mark_known(RunRecord& run, std::span<const KnownFailure> failures) {
  const Index index(failures);
  for (Result& result : run.results) {
    const auto [matching, other] = cover_of(result, run, index);
    result.known = matching != nullptr ? matching->reason : "";
    result.stale = matching == nullptr && other != nullptr ? other->place : "";
  }
}

std::vector<KnownFailure> propose_known(const RunRecord& run,
                                        std::span<const KnownFailure> present) {
  const Index index(present);
  const auto is_new_failure = [&](const Result& result) {
    return is_failure(result.verdict.status) && result.known.empty() && !result.is_flaky() &&
           cover_of(result, run, index).matching == nullptr;
  };
  std::vector<KnownFailure> failures;
  for (const std::vector<const Result*>& row : rows_by_toolkit(run.results)) {
    const auto first_of_row = std::ssize(failures);
    std::string previous;
    for (const Result* result : row) {
      const std::string signature = is_new_failure(*result) ? signature_of(result->verdict) : "";
      const bool goes_on = std::exchange(previous, signature) == signature;
      if (signature.empty()) {
        continue;
      }
      const auto same = std::ranges::find(failures.begin() + first_of_row, failures.end(),
                                          signature, &KnownFailure::signature);
      std::vector<ReleaseRange>& ranges =
          (same != failures.end() ? *same : failures.emplace_back(entry_for(*result, run)))
              .scope.toolkits;
      const Version release = Version::parse(result->key.toolkit).value_or(Version{});
      (goes_on ? ranges.back() : ranges.emplace_back(ReleaseRange{release})).last = release;
    }
  }
  return failures;
}

}  // namespace kerndiff
