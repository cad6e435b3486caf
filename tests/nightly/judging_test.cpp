#include "tests/nightly/nightly.hpp"

namespace kerndiff {
namespace {

using Judging = Nightly;

Words changes_in(const Json& file) {
  Words changes;
  for (const Json& change : file.at("changes")) {
    changes.push_back(change["change"].get<std::string>() + " " +
                      change["case"].get<std::string>());
  }
  return changes;
}

TEST_F(Judging, OneRealReleaseAgainstAnotherGivesEveryKindOfChange) {
  const Words cases{"faults/atomic_order_reworded",
                    "faults/bitfield_after_copy",
                    "faults/cluster_pointer_segv",
                    "faults/double4_deprecated",
                    "faults/erff_drift",
                    "faults/memcpy_tail_lost",
                    "faults/mul24_widen"};
  run(with(cases, {"basics/listed_values", "--toolkit", "12.6.85"}));
  const Run newer = run(with(cases, {"--toolkit", "13.3.33", "--baseline", at("out1")}));
  EXPECT_THAT(changes_in(newer.file),
              ElementsAre("error-changed faults/atomic_order_reworded",
                          "regressed faults/cluster_pointer_segv",
                          "warnings-changed faults/double4_deprecated", "drifted faults/erff_drift",
                          "fixed faults/memcpy_tail_lost", "added faults/mul24_widen",
                          "missing basics/listed_values"));
  EXPECT_EQ(newer.status, 1);
  EXPECT_THAT(newer.out, AllOf(StartsWith("CRASH faults/cluster_pointer_segv: the compiler died"),
                               HasSubstr("Worse from 12.6.85 to 13.3.33"),
                               HasSubstr("2 changes for the worse: 1 missing, 1 regressed"),
                               Not(HasSubstr("FAIL faults/bitfield_after_copy"))));

  const Run compared = call({"compare", at("out1"), at("out2"), "--json"});
  EXPECT_EQ(compared.status, 1);
  EXPECT_EQ(Json::parse(compared.out)["changes"], newer.file["changes"]);
  EXPECT_EQ(call({"compare", at("out1"), at("out1")}).out,
            "OK: nothing got worse (0 changes in 8 results)\n");
  EXPECT_EQ(call({"report", at("out2")}).out, newer.out);
}

TEST_F(Judging, DriftFailsOnlyOnRequest) {
  run({"math/f32/erff", "--toolkit", "13.0.88"});
  run({"math/f32/erff", "--toolkit", "13.3.33"});
  run({"math/f32/erff", "--toolkit", "13.3.33", "--input", "1"});
  EXPECT_EQ(call({"compare", at("out1"), at("out2")}).status, 0);
  const Run strict = call({"compare", at("out1"), at("out2"), "--fail-on", "drifted"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.out, HasSubstr("drifted  math/f32/erff"));
  EXPECT_EQ(call({"compare", at("out2"), at("out3"), "--fail-on", "drifted"}).status, 0);
}

TEST_F(Judging, AnEditThatBreaksACaseIsNoRegression) {
  const std::string cases = write_small_cases(1);
  run({cases});
  write_small_case("c0", "2");
  const Run edited = run({cases, "--baseline", at("out1")});
  EXPECT_EQ(edited.status, 1);
  EXPECT_THAT(changes_in(edited.file), ElementsAre("case-edited c0"));
}

TEST_F(Judging, ABadBaselineIsRefusedBeforeAnythingRuns) {
  write("old/results.json", R"({"format": 7})");
  const Run ran = run({write_small_cases(1), "--baseline", at("old")});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("old/results.json: it is in format 7"));
  EXPECT_FALSE(exists(folder() / "out1"));
}

TEST_F(Judging, WrittenEntriesMakeThoseVeryFaultsKnown) {
  const Words flags{write_small_cases(5), "--toolkit", "12.6.85,13.0.88"};
  const std::string known = at("cases/mine.json");
  EXPECT_EQ(run(with(flags, {"--write-known", known})).status, 1);
  const Run again = run(with(flags, {"--known", known}));
  EXPECT_EQ(again.status, 0) << again.err;
  const Json& fault = again.file["results"].back();
  EXPECT_EQ(fault["status"], "fail");
  EXPECT_EQ(fault["known"], "out[0] is 2, not 1");
  EXPECT_EQ(fault["reruns"], Json::array());

  write_small_case("c4", "3");
  const Run other = run(with(flags, {"--known", known}));
  EXPECT_EQ(other.status, 1);
  EXPECT_THAT(other.out, HasSubstr("this is not the failure known from mine.json: failures[0]"));

  write_small_case("c4", "1");
  const Run mended = run(with(flags, {"--known", known}));
  EXPECT_EQ(mended.status, 0);
  EXPECT_THAT(mended.out, HasSubstr("Stale known failures\n  c4  12.6.85, 13.0.88"));
}

TEST_F(Judging, APackedProgramCarriesTheBuiltInKnownFailures) {
  call({"run", "faults/memcpy_tail_lost", "--toolkit", "13.0.88", "--compile-only", "--out",
        at("job")});
  const Run ran = run_into_new_folder({{at("job/bin/kerndiff"), "finish", at("job"), "--driver",
                                        "emulator", "--known", "built-in"}});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(ran.result()["known"], "Six of eight bytes are never stored");
}

TEST_F(Judging, AFailureThatDoesNotRepeatIsFlakyAndRed) {
  const Words flags{write_small_cases(1), "--driver", mock_gpu()};
  run(flags);
  std::filesystem::remove(at("launches"));
  const ScopedVariable mood("MOCK_GPU", "flaky");
  const Run ran = run(with(flags, {"--baseline", at("out1"), "--write-known", at("known.json")}));
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.result()["flaky"], true);
  EXPECT_EQ(ran.result()["reruns"].at(0)["status"], "pass");
  EXPECT_EQ(ran.file["changes"].at(0)["change"], "flaky");
  EXPECT_THAT(ran.out, StartsWith("FLAKY c0: out[0] was never written"));
  EXPECT_THAT(ran.err, HasSubstr("Added 0 known failures"));
}

TEST_F(Judging, AFlakySweepIsFoundToo) {
  const ScopedVariable mood("MOCK_GPU", "flaky");
  const Run ran = run({"math/f32/sqrtf+fast", "--driver", mock_gpu(), "--jobs", "1"});
  EXPECT_EQ(ran.result()["flaky"], true) << ran.out;
}

TEST_F(Judging, ASteadyFailureIsTriedAsOftenAsAskedAndAPassOnce) {
  const Run ran = run({write_small_cases(5), "--retries", "3"});
  EXPECT_EQ(ran.result()["reruns"].size(), 0);
  EXPECT_EQ(ran.file["results"].back()["reruns"].size(), 3);
  EXPECT_EQ(ran.file["results"].back()["flaky"], false);
}

TEST_F(Judging, AFaultKeepsItsSourceAndTheCodeThatPasses) {
  const Json fault = run({"faults/mul24_widen", "--toolkit", "13.0.88,13.1.80"}).file["results"][1];
  const auto kept = [&](const char* out, const Json& path) {
    return read_file(folder() / out / path.get<std::string>());
  };
  EXPECT_THAT(kept("out1", fault["sources"].at(0)), HasSubstr("__mul24"));
  EXPECT_THAT(kept("out1", fault["passing_code"]["path"]), HasSubstr("V13.0.88"));

  run({"faults/mul24_widen", "--keep-code"});
  const Run ran = run({"faults/mul24_widen", "--toolkit", "13.1.80", "--baseline", at("out2")});
  EXPECT_THAT(kept("out3", ran.result()["passing_code"]["path"]), HasSubstr("V13.0.88"));
}

}  // namespace
}  // namespace kerndiff
