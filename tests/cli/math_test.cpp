#include <cmath>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using ::testing::ContainsRegex;

class Math : public Program {
 protected:
  /// Writes a table with one function, `f`, which has these keys.
  std::string table(const std::string& keys, const std::string& type = "f32") {
    return write("table.json",
                 R"({"type": ")" + type + R"(", "functions": [{"name": "f", )" + keys + "}]}");
  }

  static const Json& output(const Run& ran, std::size_t result = 0) {
    return ran.file.at("results").at(result).at("outputs").at(0);
  }
};

// The figures are those of Gladman, Innocente, Mather, Ozaki and Zimmermann, rounded up.
TEST_F(Math, FindsThePublishedWorstCases) {
  struct Row {
    const char* name;
    const char* searched;
    const char* input;
    double error;
  };
  for (const Row& row : {Row{"f32/log2f", "0.25..4", "0x1.66fd7cp-1", 0.919},
                         {"f32/cospif", "0.25..1", "0x1.fd74cap-2", 0.966},
                         {"f32/sinf", "0x1p21..0x1p22", "0x1.8f5c76p+21", 1.5},
                         {"f64/exp", "-0x1.625f1b359729ep+9", "-0x1.625f1b359729ep+9", 0.928},
                         {"f64/sin", "-0x1.1c49ad613ff3bp+19", "-0x1.1c49ad613ff3bp+19", 1.52}}) {
    const Run ran = run({std::string("math/") + row.name, std::string("--input=") + row.searched,
                         "--toolkit", "13.3.33"});
    EXPECT_EQ(ran.status, 0) << ran.out;
    EXPECT_EQ(output(ran)["accuracy"]["worst"][0]["input"], row.input);
    const double error = output(ran)["max_ulp_exact"];
    EXPECT_LE(error, row.error);
    EXPECT_GT(error, row.error - (row.error < 1 ? 0.001 : 0.01));
    EXPECT_THAT(ran.out, HasSubstr(row.input));
  }
}

TEST_F(Math, OneWrongResultInMillionsIsFoundAndCanBeReplayed) {
  const std::string file = table(R"j("call": "x == 1.2345678f ? nextafterf(sqrtf(x), 9) : sqrtf(x)",
      "reference": "sqrt(x)", "ulp": 0)j");
  const Run ran = run({file, "--input", "1..2"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(
      ran.reason(),
      "for x = 0x1.3c0ca2p+0, out is 1.1111112, not 1.111111 (1 ulp off; the bound is 0 ulp)");
  EXPECT_EQ(output(ran)["checked"], (1 << 23) + 1);
  EXPECT_EQ(
      output(ran)["accuracy"]["histogram"],
      Json::parse(R"([{"from": 0, "to": 0, "count": 8388608}, {"from": 1, "to": 1, "count": 1}])"));
  EXPECT_THAT(
      ran.out,
      ContainsRegex("replay +kerndiff run [^\n]*table.json:f [^\n]* --input=0x1.3c0ca2p\\+0\n"));

  const Words repeat = ran.result()["repeat"];
  EXPECT_EQ(without_times(run({repeat.begin() + 2, repeat.end()}).result()),
            without_times(ran.result()));
  EXPECT_EQ(run({file + ":f", "--input=0x1.3c0ca2p+0"}).reason(), ran.reason());
  EXPECT_EQ(run({file + ":f", "--input=0x1.3c0ca4p+0"}).status, 0);
}

TEST_F(Math, TheErrorIsGivenByBinade) {
  const Run ran = run({table(R"j("call": "__int_as_float(__float_as_int(x) + (x < 4 ? 1 : 3))",
      "reference": "x", "ulp": 3)j"),
                       "--input=0x1.8p-148", "--input=0x1p-127", "--input=-3", "--input=4..4.01"});
  EXPECT_EQ(output(ran)["accuracy"]["binades"],
            Json::parse("[[-148, 1], [-127, 1], [1, 1], [2, 3]]"));
}

TEST_F(Math, QuickChecksSpecialValues) {
  const auto reason = [&](const std::string& call) {
    return run({table(R"("reference": "x", "ulp": 9, "call": ")" + call + '"')}).reason();
  };
  EXPECT_EQ(reason("x"), "");
  EXPECT_THAT(reason("__fadd_rn(x, 0)"),
              StartsWith("for x = -0, out is 0, not -0 (a special value"));
  EXPECT_THAT(reason("x > 3e38f && x + 1 == x * 2 ? 3.4028235e38f : x"),
              HasSubstr("a special value must be exact"));
  EXPECT_THAT(reason("x == x ? x : 0"), HasSubstr("out is 0, not nan"));
  EXPECT_THAT(reason("fabsf(x) < 1e-38f ? 0 * x : x"), HasSubstr("the bound is 9 ulp"));
}

TEST_F(Math, FlushingMayTouchFloatsAndNoOtherType) {
  const auto status = [&](const std::string& type, const std::string& call,
                          const std::string& more = "") {
    return run({table(R"("reference": "x", "ulp": 0, "call": ")" + call + '"' + more, type) +
                ":f+ftz"})
        .result()["status"];
  };
  EXPECT_EQ(status("f32", "__fmul_rn(x, 1)"), "pass");
  EXPECT_EQ(status("f32", "x"), "pass");
  EXPECT_EQ(status("f32", "x", R"(, "flushes": true)"), "fail");
  EXPECT_EQ(status("f64", "x"), "pass");
  EXPECT_EQ(status("f64", "fabs(x) < 2e-308 ? 0 * x : x"), "fail");
}

TEST_F(Math, FoldingIsCheckedApartFromTheInstruction) {
  const Run ran =
      run({"math/convert/double2float", "math/convert/double2float+const", "--toolkit", "13.3.33"});
  EXPECT_EQ(ran.file["results"][0]["status"], "pass");
  EXPECT_THAT(ran.file["results"][1]["reason"],
              StartsWith("for x = 0x7ff0000000000001, out is inf, not nan"));
}

TEST_F(Math, BoundsDependOnTheDomainAndTheRelease) {
  const Run ran = run({table(R"j("call": "__int_as_float(__float_as_int(x) + 3)", "reference": "x",
      "bounds": [{"where": "x < 1.5", "ulp": "floor(4 * x)"}, {"before": "13", "abs": "0x1p-21"},
                 {"where": "x < 1.75", "ulp": 2}])j"),
                       "--input", "1..1.9", "--toolkit", "12.6.85,13.0.88"});
  EXPECT_EQ(ran.file["results"][0]["status"], "pass");
  EXPECT_EQ(output(ran)["accuracy"]["bounds"][1]["max_error"], 3 * 0x1p-23);
  EXPECT_EQ(output(ran, 1)["mismatches"], 1 << 21);
  EXPECT_EQ(output(ran, 1)["rule"],
            "floor(4 * x) ulp where x < 1.5; else 2 ulp where x < 1.75; else none");
  EXPECT_EQ(ran.file["changes"][0]["change"], "regressed");
}

TEST_F(Math, WhatOneReleaseLeavesUndefinedIsStillJudgedForAnother) {
  const Run ran = run({table(R"j("call": "x", "reference": "x",
      "bounds": [{"before": "13.1", "where": "x > 1", "undefined": true}, {"ulp": 0}])j"),
                       "--toolkit", "13.0.88,13.1.80"});
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_LT(output(ran, 0)["checked"], output(ran, 1)["checked"]);
}

TEST_F(Math, WhereThereIsNoBoundItMeasuresAndWhereThereIsNoRuleItDoesNotPass) {
  const Run measured = run({"math/f32/lgammaf", "--input=-2.4575..-2.4565"});
  EXPECT_EQ(measured.status, 0);
  EXPECT_THAT(measured.reason(), StartsWith("where no bound holds, out is up to "));
  EXPECT_GT(output(measured)["max_ulp"], 1000);
  EXPECT_EQ(run({"math/f32/lrintf", "--input=inf"}).result()["status"], "inconclusive");
}

TEST_F(Math, DriftIsMeasuredAndIdenticalCodeRunsOnce) {
  const Run ran = run({"math/f32/erff", "--toolkit", "13.0.88,13.1.80,13.2.78"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.file["results"][1]["same_code_as"], "13.0.88");
  EXPECT_THAT(ran.file["results"][1]["reason"], HasSubstr("ran once"));
  ASSERT_EQ(ran.file["changes"].size(), 1);
  const Json& drift = ran.file["changes"][0]["drift"][0];
  EXPECT_EQ(ran.file["changes"][0]["change"], "drifted");
  EXPECT_EQ(drift["from"], "13.1.80");
  EXPECT_EQ(drift["changed"], drift["closer"].get<int>() + drift["further"].get<int>());
  EXPECT_EQ(drift["worst_after"], output(ran, 2)["max_ulp_exact"]);
  EXPECT_THAT(ran.out, ContainsRegex("math/f32/erff +13.1.80 -> 13.2.78 +[0-9]+ of"));

  const std::string example = "--input=" + drift["example"]["input"].get<std::string>();
  for (const auto& [toolkit, side] : {std::pair{"13.1.80", "before"}, {"13.2.78", "after"}}) {
    const Run alone = run({"math/f32/erff", "--toolkit", toolkit, example});
    EXPECT_EQ(output(alone)["accuracy"]["worst"][0]["got"], drift["example"][side]);
  }
}

TEST_F(Math, SharedCodeIsStillRefusedByAnOlderDriver) {
  const Run ran =
      run({"math/f32/erff", "--toolkit", "13.0.88,13.1.80", "--driver", "emulator:13.0"});
  EXPECT_EQ(ran.file["results"][0]["status"], "pass");
  EXPECT_EQ(ran.file["results"][1]["reason"], "the PTX is newer than the driver");
}

TEST_F(Math, ThreadsAndStagingChangeNothingAndAGpuGetsTheSameFigures) {
  const Words plan{"math/f32/expf", "math/f32/sincosf", "--input=-0.3..-0.25", "--toolkit",
                   "12.6.85,13.0.88"};
  const auto with = [&](Words more) {
    more.insert(more.begin(), plan.begin(), plan.end());
    return more;
  };
  const Run alone = run(with({"-j", "1"}));
  EXPECT_EQ(without_times(run(with({"-j", "5"})).file["results"]),
            without_times(alone.file["results"]));

  Words stage = with({"--compile-only", "--out", folder() / "staged"});
  stage.insert(stage.begin(), "run");
  ASSERT_TRUE(run_program(command(stage)).ending.succeeded());
  const Run on_gpu =
      run_into_new_folder(command({"finish", folder() / "staged", "-j", "12", "--driver",
                                   installed_path("tests/libmock_gpu.so")}));
  for (std::size_t result = 0; result < 4; ++result) {
    EXPECT_EQ(on_gpu.file["results"][result]["outputs"], alone.file["results"][result]["outputs"]);
    EXPECT_EQ(on_gpu.file["results"][result]["same_code_as"], nullptr);
  }
}

TEST_F(Math, WhatHangsOnAnApproximateInstructionIsLeftOpen) {
  const auto status = [&](const std::string& call) {
    return run({table(
                    R"j("reference": "exp2(x)", "ulp": 0, "call": "__int_as_float(__float_as_int(exp2f(x)) + )j" +
                    call + ")\""),
                "--input=1.1..1.2"})
        .result()["status"];
  };
  EXPECT_EQ(status("1"), "inconclusive");
  EXPECT_EQ(status("9"), "fail");
}

TEST_F(Math, AKernelThatFaultsOrDoesNotCompileIsAnOrdinaryFailure) {
  EXPECT_THAT(run({table(R"j("reference": "x", "call": "x == 2 ? (__trap(), x) : x")j")}).reason(),
              StartsWith("trap; "));
  EXPECT_THAT(run({table(R"j("reference": "x", "call": "nosuch(x)")j")}).reason(),
              HasSubstr("\"nosuch\" is undefined"));
  EXPECT_EQ(run({"math/f16/htanh", "--toolkit", "12.6.85"}).reason(),
            "the function came with a later toolkit");
}

TEST_F(Math, BadExpressionsAndTolerancesExitWith2AndPointAtThePlace) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"j("reference": "sine(x)")j", "functions[0].reference: column 1: unknown function 'sine'"},
      {R"j("reference": "x + y")j", "functions[0].reference: column 5: unknown name 'y'"},
      {R"j("reference": "x[i]")j", "functions[0].reference: a function's operands have no index"},
      {R"j("reference": "x", "ulp": -1)j", "functions[0].ulp: must be finite and not negative"},
      {R"j("reference": "x", "ulp": 1.5)j", "functions[0].ulp: must be a whole number"},
      {R"j("reference": "x", "abs": "2^-21")j", "functions[0].abs: column 2: expected an operator"},
      {R"j("reference": "x", "bounds": [{"ulp": 1}, {"where": "x <", "rel": 1}])j",
       "functions[0].bounds[1].where: column 4: expected a value"}};
  for (const auto& [keys, complaint] : faults) {
    const Run ran = run({table(R"("call": "x", )" + keys)});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("table.json: " + complaint));
  }
  EXPECT_THAT(run({"basics/saxpy", "--input", "1"}).err,
              HasSubstr("--input is for math functions"));
}

}  // namespace
}  // namespace kerndiff
