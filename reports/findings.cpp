#include "reports/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/judge/fault.hpp"
#include "harness/results/changes.hpp"
#include "harness/support/text.hpp"
#include "reports/grouping.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

bool has_error_in_source(const Result& result) {
  const std::optional<Failure>& error = result.verdict.error;
  return result.verdict.status == Status::fail && !result.is_flaky() && error &&
         error->stage == Stage::compile && error->cause && error->cause->line != 0;
}

std::vector<SharedResult> joined_across_drivers(std::span<const SharedResult> findings) {
  const auto gist = [](const SharedResult& finding) {
    const Result& result = *finding.result;
    std::string text = cause_of(result) + '\n' + result.verdict.reason;
    std::ranges::for_each(finding.alike,
                          [&](const Result* one) { text += '\n' + one->key.case_name; });
    return std::pair(common_to_drivers(result.key), text);
  };
  std::vector<SharedResult> joined;
  for (const std::vector<const SharedResult*>& group : grouped(findings, gist)) {
    std::vector<Sighting> sightings;
    sightings.reserve(group.size());
    for (const SharedResult* one : group) {
      sightings.push_back({one->result->key, one->toolkits});
    }
    joined.emplace_back(*group[0]).places = describe_places(sightings);
  }
  return joined;
}

}  // namespace

ResultKey common_to_drivers(const ResultKey& key) {
  return key.driver_version.empty() ? key : key.without_driver();
}

std::string describe_settings(std::span<const ResultKey> keys) {
  ResultKey key = keys[0];
  if (keys.size() > 1) {
    key.driver = "drivers " + std::exchange(key.driver_version, "");
    for (const ResultKey& other : keys.subspan(1)) {
      key.driver += ", " + other.driver_version;
    }
  }
  return describe_setting(key);
}

std::vector<std::string> describe_places(std::span<const Sighting> sightings) {
  std::vector<std::string> places;
  for (const auto& group : grouped(sightings, [](const Sighting& one) { return one.toolkits; })) {
    std::vector<ResultKey> keys;
    std::ranges::transform(group, std::back_inserter(keys), &Sighting::key);
    places.push_back(group[0]->toolkits + " (" + describe_settings(keys) + ")");
  }
  return places;
}

std::string cause_of(const Result& result) {
  const Verdict& verdict = result.verdict;
  return fmt::format("{}\n{}\n{}", result.stem(),
                     result.is_flaky() ? "flaky" : name_of(verdict.status),
                     cause_of(fault_of(verdict)));
}

std::string name_toolkits(std::span<const Result* const> row, const std::vector<bool>& marks) {
  std::vector<std::string> versions;
  std::ranges::for_each(row, [&](const Result* one) { versions.push_back(one->key.toolkit); });
  return name_toolkits(versions, marks);
}

std::string name_toolkits(std::span<const std::string> row, const std::vector<bool>& marks) {
  std::vector<std::string> pieces;
  for (std::size_t first = 0, end = 0; first < row.size(); first = end + 1) {
    end = std::find(marks.begin() + static_cast<std::ptrdiff_t>(first), marks.end(), false) -
          marks.begin();
    if (end > first) {
      pieces.push_back(row[first]);
    }
    if (end > first + 1) {
      pieces.back() += (end > first + 2 ? ".." : ", ") + row[end - 1];
    }
  }
  return join(pieces, ", ");
}

std::string name_some(std::vector<std::string> names) {
  constexpr std::size_t most = 4;
  if (const std::size_t count = names.size(); count > most) {
    names.resize(most - 1);
    names.push_back(fmt::format("and {} more", count - names.size()));
  }
  return join(names, ", ");
}

std::vector<SharedResult> findings_in(std::span<const Result> results,
                                      bool (*is_wanted)(const Result&)) {
  std::vector<SharedResult> findings;
  std::map<std::pair<ResultKey, std::string>, std::size_t> positions;
  for (const std::vector<const Result*>& row : rows_by_toolkit(results)) {
    std::vector<bool> is_told(row.size());
    for (std::size_t first = 0; first < row.size(); ++first) {
      const Verdict& verdict = row[first]->verdict;
      if (is_told[first] || !is_wanted(*row[first])) {
        continue;
      }
      std::vector<bool> marks(row.size());
      for (std::size_t other = first; other < row.size(); ++other) {
        marks[other] = row[other]->verdict.status == verdict.status &&
                       row[other]->verdict.reason == verdict.reason && is_wanted(*row[other]) &&
                       row[other]->is_flaky() == row[first]->is_flaky();
        is_told[other] = is_told[other] || marks[other];
      }
      ResultKey key = row[first]->key;
      key.case_name = row[first]->stem();
      key.toolkit = name_toolkits(row, marks);
      auto [found, is_new] = positions.try_emplace({key, cause_of(*row[first])}, findings.size());
      // All the kernels of a source share its compile error, and their cases lie side by side.
      if (is_new && has_error_in_source(*row[first])) {
        key.case_name.erase(key.case_name.rfind('/') + 1);
        const auto shared = positions.try_emplace({key, verdict.reason}, findings.size());
        found->second = shared.first->second;
        is_new = shared.second;
      }
      if (is_new) {
        findings.push_back({row[first], key.toolkit});
      } else {
        findings[found->second].alike.push_back(row[first]);
      }
    }
  }
  return joined_across_drivers(findings);
}

std::vector<std::string> describe_weak_references(std::span<const Result> results) {
  std::map<std::string, std::set<std::string>> cases;
  for (const Result& result : results) {
    if (!result.reference_toolkit.empty()) {
      cases["toolkit " + result.reference_toolkit].insert(result.key.case_name);
    } else if (result.verdict.reference == Reference::unoptimised) {
      cases["the unoptimised build"].insert(result.key.case_name);
    } else if (result.verdict.reference == Reference::recorded) {
      cases["a recording"].insert(result.key.case_name);
    }
  }
  std::vector<std::string> lines;
  for (const auto& [reference, names] : cases) {
    lines.push_back(reference + " for " + name_some({names.begin(), names.end()}));
  }
  return lines;
}

}  // namespace kerndiff
