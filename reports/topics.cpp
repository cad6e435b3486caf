#include "reports/topics.hpp"

#include <fmt/core.h>

#include <set>

#include "reports/findings.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

/// Gathers topics in the order of the first member of each.
class Topics {
 public:
  /// `first` is used if no topic of its standing and label has this identity yet.
  void add(const ResultKey& key, Topic first, const std::string& identity) {
    const auto [found, is_new] =
        positions_.try_emplace({first.standing, first.label, identity}, topics_.size());
    (is_new ? topics_.emplace_back(std::move(first)) : topics_[found->second]).keys.push_back(&key);
  }

  std::vector<Topic>& all() { return topics_; }

 private:
  std::map<std::tuple<Standing, std::string, std::string>, std::size_t> positions_;
  std::vector<Topic> topics_;
};

/// A tool's own message is one cause in whatever case. Two crashes, faults of a kernel or wrong
/// values have too little in common to say that, unless they share a manifest.
std::string identity_of(const Result& result) {
  const Verdict& verdict = result.verdict;
  if (!is_fault(verdict.status)) {
    return verdict.reason;
  }
  const bool has_message =
      verdict.status == Status::fail && verdict.error && verdict.error->stage < Stage::launch;
  return has_message ? error_identity(verdict) : cause_of(result);
}

std::optional<Standing> standing_of(const Result& result) {
  const Status status = result.verdict.status;
  if (result.is_unexpected()) {
    return result.is_flaky() ? Standing::flaky : Standing::unexpected;
  }
  if (is_fault(status)) {
    return result.known.empty() ? Standing::as_in_baseline : Standing::known;
  }
  if (!needs_a_look(status)) {
    return std::nullopt;
  }
  return status == Status::error ? Standing::unjudged : Standing::inconclusive;
}

void add_result(Topics& topics, const Result& result) {
  const std::string status(result.is_flaky() ? "flaky" : name_of(result.verdict.status));
  if (const std::optional<Standing> standing = standing_of(result); standing == Standing::known) {
    topics.add(result.key, {*standing, status, result.known}, result.known);
  } else if (standing) {
    topics.add(result.key, {*standing, status, result.verdict.reason}, identity_of(result));
  }
  if (!result.stale.empty()) {
    const bool passes = result.verdict.status == Status::pass;
    const std::string cause = result.stale + (passes ? ": it passes" : ": it fails otherwise");
    topics.add(result.key, {Standing::stale, "stale", cause}, cause);
  }
}

void add_change(Topics& topics, const Change& change, const RunIndex& index) {
  const Result* result = index.result_at(change.key);
  const bool is_told = result != nullptr &&
                       (change.is_worse ? result->is_unexpected()
                                        : change.kind == ChangeKind::regressed ||
                                              change.kind == ChangeKind::flaky) &&
                       standing_of(*result);
  const bool is_news = change.is_against_baseline == index.run().baseline.has_value();
  if (is_told || !(is_news || change.is_worse)) {
    return;
  }
  Topic topic{.standing = change.is_worse ? Standing::worse : Standing::changed,
              .label = std::string(name_of(change.kind)),
              .cause = change.reason,
              .history = change.is_against_baseline ? "since the baseline" : "from " + change.from};
  for (const std::string& message : change.from_messages) {
    topic.notes.push_back("before: " + message);
  }
  for (const std::string& message : change.to_messages) {
    topic.notes.push_back("after: " + message);
  }
  if (change.kind == ChangeKind::missing) {
    topic.cause = "the baseline has a result, and this run has none";
  } else if (!topic.notes.empty()) {
    topic.cause.clear();
  }
  const bool is_of_one_case =
      change.kind == ChangeKind::fixed || change.kind == ChangeKind::drifted;
  const std::string identity = fmt::format(
      "{}\n{}\n{}", topic.history,
      is_of_one_case && result != nullptr ? result->stem() : topic.cause, join(topic.notes, "\n"));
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
        regressions.add(change->to);
      }
    }
    if (const Change* fix = index.fix_of(*key)) {
      fixes.add(fix->to);
      topic.is_fixed = true;
    }
  }
  std::vector parts{since_baseline.text("since the baseline: "), regressions.text("regressed in "),
                    fixes.text("fixed in ")};
  std::erase(parts, "");
  topic.history = join(parts, "; ");
  if (const Decider* decider = index.decider_of(*index.result_at(*topic.keys[0]))) {
    topic.notes.push_back(describe(*decider));
  }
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
  // What a newer toolkit merely can do is the least news.
  std::multimap<std::tuple<Standing, bool, bool, bool>, Topic*> order;
  for (Topic& topic : topics.all()) {
    name_members(topic, index);
    order.insert(
        {{topic.standing, !topic.has_regressed, topic.is_fixed, topic.label == "added"}, &topic});
  }
  std::vector<Topic> sorted;
  for (const auto& [rank, topic] : order) {
    sorted.push_back(std::move(*topic));
  }
  return sorted;
}

}  // namespace kerndiff
