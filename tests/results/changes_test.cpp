#include "harness/results/changes.hpp"

#include <fmt/core.h>

#include "harness/results/tally.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum Status;

Verdict verdict(Status status, const std::string& digest = "same") {
  return {.status = status, .verified = Verified::run, .outputs = {{.digest = digest}}};
}

TEST(Changes, APairGetsTheFirstKindThatApplies) {
  EXPECT_EQ(classify(verdict(skip), verdict(fail)), ChangeKind::added);
  EXPECT_EQ(classify(verdict(fail), verdict(skip)), ChangeKind::now_skipped);
  EXPECT_EQ(classify(verdict(pass), verdict(crash, "other")), ChangeKind::regressed);
  EXPECT_EQ(classify(verdict(timeout), verdict(pass)), ChangeKind::fixed);
  EXPECT_EQ(classify(verdict(pass), verdict(pass, "other")), ChangeKind::drifted);
  EXPECT_EQ(classify(verdict(fail), verdict(fail)), std::nullopt);
  EXPECT_EQ(classify(verdict(pass), verdict(inconclusive)), std::nullopt);
}

Verdict stopped(Status status, const Failure& failure) {
  return {.status = status, .verified = Verified::run, .error = failure};
}

TEST(Changes, OneErrorTurningIntoAnotherComesBeforeBitsAndWarnings) {
  const Verdict hang = stopped(timeout, {.kind = Failure::Kind::timeout});
  EXPECT_EQ(classify(hang, stopped(crash, {.kind = Failure::Kind::crash})),
            ChangeKind::error_changed);
  EXPECT_EQ(classify(verdict(fail), stopped(fail, {})), ChangeKind::error_changed);
  EXPECT_EQ(classify(hang, hang), std::nullopt);
  Verdict warns = verdict(pass);
  warns.diagnostics = {{.severity = Severity::warning, .message = "careful"}};
  EXPECT_EQ(classify(verdict(pass), warns), ChangeKind::warnings_changed);
  EXPECT_EQ(classify(verdict(pass, "other"), warns), ChangeKind::drifted);
  EXPECT_EQ(classify(verdict(fail), warns), ChangeKind::fixed);
}

TEST(Changes, AFaultIsTheSameWhateverThreadAndAddressItHas) {
  const auto fault = [](ErrorClass error_class, const char* message) {
    return stopped(pass, {.stage = Stage::execute, .error_class = error_class, .message = message});
  };
  EXPECT_EQ(classify(fault(ErrorClass::illegal_address, "4-byte read"),
                     fault(ErrorClass::illegal_address, "16-byte read")),
            std::nullopt);
  const auto asserted = [](int line, int thread) {
    Assertions assertions;
    assertions.read(fmt::format(
        "k.cu:{}: f: block: [0,0,0], thread: [{},0,0] Assertion `a` failed.", line, thread));
    return stopped(pass, {.stage = Stage::execute,
                          .error_class = ErrorClass::assertion,
                          .message = assertions.failed.at(0).message,
                          .assertion = assertions.failed[0]});
  };
  EXPECT_EQ(classify(asserted(3, 1), asserted(3, 2)), std::nullopt);
  EXPECT_EQ(classify(asserted(3, 1), asserted(4, 1)), ChangeKind::error_changed);
}

TEST(Changes, PairNeighbouringToolkitsOfOneKey) {
  const auto result = [](const char* toolkit, const char* arch, Status status) {
    return Result{.key = {.toolkit = toolkit, .arch = arch}, .verdict = verdict(status)};
  };
  const std::vector results{result("9", "sm_80", pass),  result("9", "sm_90", fail),
                            result("10", "sm_80", pass), result("10", "sm_90", fail),
                            result("11", "sm_80", fail), result("11", "sm_90", fail)};
  const std::vector<Change> changes = changes_within(results);
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(changes[0].key, results[4].key);
  EXPECT_EQ(changes[0].from, "10");
  EXPECT_EQ(changes[0].to, "11");
}

int exit_status(int passes, const std::vector<Verdict>& others, double limit = 5) {
  Tally tally;
  for (int index = 0; index < passes; ++index) {
    tally.add({.verdict = verdict(pass)});
  }
  for (const Verdict& other : others) {
    tally.add({.verdict = other});
  }
  return static_cast<int>(conclude(tally, limit).exit_status);
}

TEST(Conclusion, FollowsTheContract) {
  EXPECT_EQ(exit_status(1, {{skip}}), 0);
  EXPECT_EQ(exit_status(0, {{skip, "", Verified::compile}}), 0);
  EXPECT_EQ(exit_status(0, {{skip}}), 2);
  EXPECT_EQ(exit_status(0, {}), 2);
  EXPECT_EQ(exit_status(99, {verdict(timeout)}), 1);
  EXPECT_EQ(exit_status(99, {verdict(fail), verdict(error)}), 2);
  EXPECT_EQ(exit_status(19, {verdict(inconclusive)}), 0);
  EXPECT_EQ(exit_status(18, {verdict(inconclusive), {skip}, {skip}}), 1);
  EXPECT_EQ(exit_status(1, {verdict(inconclusive)}, 50), 0);
}

}  // namespace
}  // namespace kerndiff
