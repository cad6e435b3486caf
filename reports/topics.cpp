#include "reports/topics.hpp"

#include <fmt/core.h>

#include <set>

#include "harness/model/identity.hpp"
#include "harness/results/costs.hpp"
#include "reports/accuracy.hpp"
#include "reports/changes.hpp"
#include "reports/findings.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

/// Gathers topics in the order of the first member of each.
class Topics {
 public:
  /// `first` is used if no topic of its section and label has this identity yet.
  void add(const ResultKey& key, Topic first, const std::string& identity) {
    const auto [found, is_new] =
        positions_.try_emplace({first.section, first.label, identity}, topics_.size());
    (is_new ? topics_.emplace_back(std::move(first)) : topics_[found->second]).keys.push_back(&key);
  }

  std::vector<Topic>& all() { return topics_; }

 private:
  std::map<std::tuple<Section, std::string, std::string>, std::size_t> positions_;
  std::vector<Topic> topics_;
};

/// A tool's own message is one cause in whatever case. Two crashes, failures of a kernel or wrong
/// values have too little in common to say that, unless they share a manifest.
std::string identity_of(const Result& result) {
  const Verdict& verdict = result.verdict;
  if (!is_failure(verdict.status)) {
    return verdict.reason;
  }
  const bool has_message =
      verdict.status == Status::fail && verdict.error && verdict.error->stage < Stage::launch;
  return has_message ? error_identity(verdict) : cause_of(result);
}

std::optional<Section> section_of(const Result& result) {
  const Status status = result.verdict.status;
  if (result.is_unexpected()) {
    return result.is_flaky() ? Section::flaky : Section::unexpected;
  }
  if (is_failure(status)) {
    return result.known.empty() ? Section::as_in_baseline : Section::known;
  }
  if (!needs_a_look(status)) {
    return std::nullopt;
  }
  return status == Status::error ? Section::unjudged : Section::inconclusive;
}

void add_result(Topics& topics, const Result& result) {
  const std::string status(result.is_flaky() ? "flaky" : name_of(result.verdict.status));
  if (const std::optional<Section> section = section_of(result); section == Section::known) {
    topics.add(result.key, {*section, status, result.known}, result.stem() + '\n' + result.known);
  } else if (section) {
    topics.add(result.key, {*section, status, result.verdict.reason}, identity_of(result));
  }
  if (!result.stale.empty()) {
    const bool passes = result.verdict.status == Status::pass;
    const std::string cause = result.stale + (passes ? ": it passes" : ": it fails otherwise");
    topics.add(result.key, {Section::stale, "stale", cause}, cause);
  }
}

Topic topic_of(const Change& change) {
  Topic topic{
      .section = change.is_worse ? Section::worse : Section::changed,
      .label = std::string(name_of(change.kind)),
      .history = change.is_against_baseline ? "since the baseline" : "from " + older_side(change)};
  for (const std::string& message : change.from_messages) {
    topic.notes.push_back("before: " + message);
  }
  for (const std::string& message : change.to_messages) {
    topic.notes.push_back("after: " + message);
  }
  if (change.kind == ChangeKind::missing) {
    topic.cause = "the baseline has a result, and this run has none";
  } else if (change.kind == ChangeKind::drifted && !change.drifted.empty()) {
    topic.cause = describe_drift(change.drifted[0]);
  } else if (topic.notes.empty() && change.kind != ChangeKind::added) {
    topic.cause = change.reason;
  }
  if (!change.costs.empty() && !is_about_cost(change.kind)) {
    topic.notes.push_back("cost: " + describe(change.costs));
  }
  // Which toolkits lack a component or an arch is one piece of news, however often it turns.
  if (!change.is_against_baseline &&
      (change.kind == ChangeKind::added || change.kind == ChangeKind::now_skipped)) {
    topic.history.clear();
  }
  return topic;
}

void add_change(Topics& topics, const Change& change, const RunIndex& index) {
  const Result* result = index.result_at(change.key);
  const ChangeKind kind = change.kind;
  const bool is_about_failure = kind == ChangeKind::regressed || kind == ChangeKind::flaky;
  const bool is_told_with_result =
      result != nullptr &&
      (change.is_worse ? result->is_unexpected() : is_about_failure && section_of(*result));
  const bool is_news = change.is_against_baseline == index.run().baseline.has_value();
  if (is_told_with_result || !(is_news || change.is_worse)) {
    return;
  }
  Topic topic = topic_of(change);
  const bool is_of_one_case =
      result != nullptr &&
      (kind == ChangeKind::fixed || kind == ChangeKind::drifted || is_about_cost(kind));
  const std::string identity =
      fmt::format("{}\n{}\n{}", topic.history, is_of_one_case ? result->stem() : topic.cause,
                  join(topic.notes, "\n"));
  topics.add(change.key, std::move(topic), identity);
}

/// Names in the order in which they were first added.
class Names {
 public:
  void add(const std::string& name) {
    if (seen_.insert(name).second) {
      names_.push_back(name);
    }
  }

  std::string text(const std::string& prefix = {}) const {
    return names_.empty() ? "" : prefix + name_some(names_);
  }

 private:
  std::set<std::string> seen_;
  std::vector<std::string> names_;
};

void name_members(Topic& topic, const RunIndex& index) {
  Names cases;
  std::set<std::string> settings;
  std::vector<bool> marks(index.toolkits().size());
  for (const ResultKey* key : topic.keys) {
    const Result* result = index.result_at(*key);
    const bool has_axes = result != nullptr && !result->parameters.empty();
    cases.add(has_axes && topic.keys.size() > 1 ? result->stem() + "+*" : key->case_name);
    settings.insert(describe_setting(*key));
    marks[index.position_of(key->toolkit)] = true;
  }
  topic.is_on_newest = marks.back();
  topic.cases = cases.text();
  topic.toolkits = name_toolkits(index.toolkits(), marks);
  topic.settings =
      describe_setting(*topic.keys[0]) +
      (settings.size() > 1 ? " and " + counted(settings.size() - 1, "more setting") : "");
}

void tell_history(Topic& topic, const RunIndex& index) {
  Names since_baseline;
  Names regressions;
  Names fixes;
  for (const ResultKey* key : topic.keys) {
    for (const Change* change : index.changes_to(*key)) {
      const bool regressed = change->kind == ChangeKind::regressed;
      topic.has_regressed = topic.has_regressed || regressed;
      if (change->is_against_baseline) {
        since_baseline.add(std::string(name_of(change->kind)));
      } else if (regressed) {
        regressions.add(newer_side(*change));
      }
    }
    if (const Change* fix = index.fix_of(*key)) {
      fixes.add(newer_side(*fix));
    }
  }
  const std::string news = since_baseline.text();
  std::vector parts{news.empty() ? "" : news + " since the baseline",
                    regressions.text(news.empty() ? "regressed in " : "starts in "),
                    fixes.text("fixed in ")};
  std::erase(parts, "");
  topic.history = join(parts, "; ");
  if (const Decider* decider = index.decider_of(*index.result_at(*topic.keys[0]))) {
    topic.notes.push_back(describe(*decider));
  }
}

auto rank_of(const Topic& topic) {
  // The other labels come before these.
  constexpr std::array<std::string_view, 9> least_first{
      "added",    "missing",          "now-skipped",   "cheaper", "fixed",
      "costlier", "warnings-changed", "error-changed", "drifted"};
  return std::tuple(topic.section, !topic.has_regressed,
                    least_first.end() - std::ranges::find(least_first, topic.label),
                    !topic.is_on_newest);
}

}  // namespace

std::vector<Topic> topics_of(const RunIndex& index) {
  Topics topics;
  for (const Result& result : index.run().results) {
    add_result(topics, result);
  }
  for (Topic& topic : topics.all()) {
    tell_history(topic, index);
  }
  for (const Change& change : index.run().changes) {
    add_change(topics, change, index);
  }
  std::multimap<decltype(rank_of({})), Topic*> order;
  for (Topic& topic : topics.all()) {
    name_members(topic, index);
    order.emplace(rank_of(topic), &topic);
  }
  std::vector<Topic> sorted;
  for (const auto& [rank, topic] : order) {
    sorted.push_back(std::move(*topic));
  }
  return sorted;
}

}  // namespace kerndiff
