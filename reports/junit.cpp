#include "reports/junit.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>
#include <unordered_map>

#include "reports/changes.hpp"
#include "reports/drivers.hpp"
#include "reports/evidence.hpp"
#include "reports/plain_text.hpp"
#include "reports/summary.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t name_limit = 1000;
constexpr std::size_t message_limit = 500;
/// More than the tags of a test or a suite take.
constexpr std::size_t tag_bytes = 128;
/// Enough for the suite of the run itself.
constexpr std::size_t reserved_bytes = 16'000;

/// In the order in which they get room.
enum class TestState { error, failure, skipped, pass };

constexpr std::array<const char*, 3> element_names{"error", "failure", "skipped"};
constexpr std::array<const char*, 3> count_names{"errors", "failures", "skipped"};

struct Test {
  std::string name;
  TestState state = TestState::pass;
  std::string type;
  std::string message;
  /// What follows the message in the element's text.
  std::string evidence;
  /// For its standard output.
  std::string note;
};

struct Candidate {
  Test test;
  const ResultKey* key = nullptr;
  const Result* result = nullptr;
  bool has_room = false;
};

Test outcome(TestState state, std::string_view type, std::string_view reason) {
  return {.state = state,
          .type = std::string(type),
          .message = plain_text(fmt::format("{}{}{}", type, reason.empty() ? "" : ": ", reason),
                                message_limit)};
}

Test test_of(const Change& change) {
  const std::string sides = fmt::format("from {} to {}", older_side(change), change.to);
  return outcome(change.is_worse ? TestState::failure : TestState::skipped, name_of(change.kind),
                 change.reason.empty() ? sides : change.reason + " (" + sides + ")");
}

Test test_of(const Result& result, std::span<const Change* const> changes) {
  const Verdict& verdict = result.verdict;
  const std::string_view status = name_of(verdict.status);
  if (result.is_unexpected()) {
    return outcome(TestState::failure, result.is_flaky() ? "flaky" : status, verdict.reason);
  }
  if (verdict.status == Status::error) {
    return outcome(TestState::error, status, verdict.reason);
  }
  if (const auto worse = std::ranges::find_if(changes, &Change::is_worse); worse != changes.end()) {
    return test_of(**worse);
  }
  if (is_failure(verdict.status)) {
    return result.known.empty() ? outcome(TestState::skipped, "as in the baseline", verdict.reason)
                                : outcome(TestState::skipped, "known failure", result.known);
  }
  return verdict.status == Status::pass ? Test{}
                                        : outcome(TestState::skipped, status, verdict.reason);
}

std::vector<Candidate> candidates_of(const RunIndex& index) {
  std::vector<Candidate> candidates;
  for (const Result& result : index.run().results) {
    candidates.push_back({test_of(result, index.changes_to(result.key)), &result.key, &result});
    const Verdict& verdict = result.verdict;
    if (verdict.status == Status::pass && (verdict.excuse || is_weak(verdict.reference))) {
      candidates.back().test.note = plain_text(verdict.reason, message_limit);
    } else if (!result.reference_toolkit.empty()) {
      candidates.back().test.note =
          plain_text("the reference is toolkit " + result.reference_toolkit, message_limit);
    }
  }
  for (const Change& change : index.run().changes) {
    if (index.result_at(change.key) == nullptr) {
      candidates.push_back({test_of(change), &change.key});
    }
  }
  for (Candidate& one : candidates) {
    // A test keeps its name, and so its history, when the system's driver is upgraded.
    ResultKey key = *one.key;
    if (std::ranges::none_of(index.run().drivers, [&](const DriverRecord& driver) {
          return driver.name == key.driver && driver.version != key.driver_version;
        })) {
      key.driver_version.clear();
    }
    one.test.name = plain_text(key.case_name + " (" + describe_setting(key) + ")", name_limit);
  }
  return candidates;
}

/// Jenkins would split a version at its last dot.
std::string suite_name(const std::string& toolkit) {
  return "cuda-" + replaced(plain_text(toolkit, name_limit), ".", "_");
}

/// No less than the text takes once it is escaped.
std::size_t size_in_xml(std::string_view text) {
  return text.size() + 5 * std::ranges::count_if(text, [](char letter) {
                         return letter == '&' || letter == '<' || letter == '>' || letter == '"';
                       });
}

/// Marks those that fit, the worst first, and gives the first failures their evidence.
void share_out_room(std::vector<Candidate>& candidates, const RunIndex& index, std::size_t room) {
  std::size_t evidence_room = room / 4;
  std::vector<bool> has_suite(index.toolkits().size());
  for (const TestState state :
       {TestState::error, TestState::failure, TestState::skipped, TestState::pass}) {
    for (Candidate& one : candidates) {
      Test& test = one.test;
      if (test.state != state) {
        continue;
      }
      if (state <= TestState::failure && one.result != nullptr && evidence_room > 0) {
        test.evidence = format_evidence(*one.result);
        evidence_room -= std::min(evidence_room, size_in_xml(test.evidence));
      }
      const std::size_t suite = index.position_of(one.key->toolkit);
      const std::size_t size =
          (tag_bytes + size_in_xml(suite_name(one.key->toolkit))) * (has_suite[suite] ? 1 : 2) +
          size_in_xml(test.name) + 2 * size_in_xml(test.message) + size_in_xml(test.evidence) +
          2 * size_in_xml(test.note);
      if (size > room) {
        return;
      }
      room -= size;
      one.has_room = true;
      has_suite[suite] = true;
    }
  }
}

std::vector<Test> tests_of_run(const RunRecord& run, const std::vector<Candidate>& candidates) {
  constexpr std::array states{TestState::pass, TestState::failure, TestState::error};
  std::vector tests{outcome(states[static_cast<std::size_t>(run.conclusion.exit_status)],
                            label_of(run.conclusion), run.conclusion.reason)};
  // The files of all shards may be read together.
  const std::string shard = run.shard.count > 1 ? " of shard " + run.shard.text() : "";
  tests[0].name = "verdict" + shard;
  tests[0].evidence = format_counts(Tally(run.results), {});
  if (!run.missing_shards.empty()) {
    tests[0].evidence +=
        '\n' + shortened(fmt::format("missing shards: {}", fmt::join(run.missing_shards, ", ")),
                         name_limit);
  }
  std::string drivers;
  for (const DriverRecord& driver : run.drivers) {
    if (!driver.version.empty()) {
      drivers += fmt::format("{}driver {}: {}", drivers.empty() ? "" : ". ", driver.name,
                             describe(driver, run));
    }
  }
  tests[0].note = plain_text(drivers, 2 * name_limit);
  std::array<std::size_t, 4> left_out{};
  for (const Candidate& one : candidates) {
    left_out[static_cast<std::size_t>(one.test.state)] += one.has_room ? 0 : 1;
  }
  if (left_out != decltype(left_out){}) {
    tests.push_back(outcome(left_out[0] + left_out[1] > 0 ? TestState::failure : TestState::skipped,
                            "no room in this file",
                            fmt::format("{} failing, {} skipped and {} passing",
                                        left_out[0] + left_out[1], left_out[2], left_out[3])));
    tests.back().name = "results left out" + shard;
  }
  return tests;
}

void add_counts(pugi::xml_node node, TestState state) {
  const auto add_one = [](pugi::xml_attribute count) { count = count.as_ullong() + 1; };
  add_one(node.attribute("tests"));
  if (state != TestState::pass) {
    add_one(node.attribute(count_names[static_cast<std::size_t>(state)]));
  }
}

pugi::xml_node add_group(pugi::xml_node parent, const char* element, const std::string& name) {
  pugi::xml_node group = parent.append_child(element);
  group.append_attribute("name") = name.c_str();
  group.append_attribute("tests") = 0;
  for (const char* count : count_names) {
    group.append_attribute(count) = 0;
  }
  return group;
}

void add_suite(pugi::xml_node root, const std::string& name, const std::vector<Test>& tests) {
  pugi::xml_node suite = add_group(root, "testsuite", name);
  std::unordered_map<std::string_view, std::size_t> uses;
  for (const Test& test : tests) {
    // GitLab drops a name's repeats, and two keys may read alike once they are made plain.
    const std::size_t use = ++uses[test.name];
    pugi::xml_node node = suite.append_child("testcase");
    node.append_attribute("classname") = ("kerndiff." + name).c_str();
    node.append_attribute("name") = (test.name + (use > 1 ? fmt::format(" #{}", use) : "")).c_str();
    if (test.state != TestState::pass) {
      pugi::xml_node state = node.append_child(element_names[static_cast<std::size_t>(test.state)]);
      state.append_attribute("message") = test.message.c_str();
      if (test.state != TestState::skipped) {
        state.append_attribute("type") = test.type.c_str();
      }
      state.text() = (test.message + (test.evidence.empty() ? "" : "\n") + test.evidence).c_str();
    }
    if (!test.note.empty()) {
      node.append_child("system-out").text() = test.note.c_str();
    }
    add_counts(suite, test.state);
    add_counts(root, test.state);
  }
}

}  // namespace

std::string format_junit(const RunIndex& index, std::size_t limit) {
  std::vector<Candidate> candidates = candidates_of(index);
  share_out_room(candidates, index, limit - std::min(limit, reserved_bytes));

  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  const pugi::xml_node root = add_group(document, "testsuites", "kerndiff");
  add_suite(root, "run", tests_of_run(index.run(), candidates));
  std::vector<std::vector<Test>> suites(index.toolkits().size());
  for (Candidate& one : candidates) {
    if (one.has_room) {
      suites[index.position_of(one.key->toolkit)].push_back(std::move(one.test));
    }
  }
  for (std::size_t position = 0; position < suites.size(); ++position) {
    if (!suites[position].empty()) {
      add_suite(root, suite_name(index.toolkits()[position]), suites[position]);
    }
  }
  std::ostringstream text;
  document.save(text, "");
  return std::move(text).str();
}

}  // namespace kerndiff
