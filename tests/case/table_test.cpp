#include "harness/case/suite.hpp"
#include "harness/case/tables/replay.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

class Table : public InFolder {
 protected:
  static constexpr const char* sine =
      R"j("name": "sinf", "call": "sinf(x)", "reference": "sin(x)")j";

  void write_rows(const std::string& rows) {
    write("suite/math/f32.json", R"({"type": "f32", "functions": [)" + rows + "]}");
  }

  std::vector<Case> select(const std::string& selector, Variants variants = Variants::all) {
    return select_cases(std::vector{selector}, folder() / "suite", variants);
  }

  std::vector<std::string> names(const std::string& selector, Variants variants) {
    std::vector<std::string> found;
    for (const Case& test_case : select(selector, variants)) {
      found.push_back(test_case.name);
    }
    return found;
  }

  /// The complaint about a row with these further keys.
  std::string refusal(const std::string& keys) {
    write_rows(std::string("{") + sine + ", " + keys + "}");
    return error_of([&] { select("math"); });
  }
};

TEST_F(Table, ARowIsSixCasesAndThePlainNameIsOne) {
  write_rows(std::string("{") + sine + "}");
  EXPECT_THAT(
      names("math", Variants::all),
      ElementsAre("math/f32/sinf", "math/f32/sinf+const", "math/f32/sinf+fast",
                  "math/f32/sinf+fast+const", "math/f32/sinf+ftz", "math/f32/sinf+ftz+const"));
  EXPECT_THAT(names("math/f32/sinf", Variants::all), ElementsAre("math/f32/sinf"));

  const Case flushing = select("math/f32/sinf+ftz+const").at(0);
  EXPECT_THAT(flushing.program.options, ElementsAre("--ftz=true"));
  EXPECT_THAT(flushing.source().text,
              AllOf(HasSubstr("x = 1.40129846e-45f;"), HasSubstr("x = -0.0")));
  EXPECT_NE(flushing.hash, select("math/f32/sinf+const").at(0).hash);
}

TEST_F(Table, QuickLeavesOutVariantsUnlessTheyAreAskedFor) {
  write_rows(std::string("{") + sine + R"(, "quick": ["default", "fast"]})");
  EXPECT_THAT(names("math", Variants::quick), ElementsAre("math/f32/sinf", "math/f32/sinf+fast"));
  EXPECT_THAT(names("*+ftz", Variants::quick), ElementsAre("math/f32/sinf+ftz"));
  EXPECT_EQ(names("*const", Variants::quick).size(), 3);
}

TEST_F(Table, ASelectorLeadsBackToItsCase) {
  write_rows(std::string("{") + sine + "}");
  for (const std::string& given : {std::string(folder() / "suite"), std::string("math")}) {
    const Case first = select(given).at(2);
    const std::vector<Case> again = select(first.selector);
    ASSERT_EQ(again.size(), 1);
    EXPECT_EQ(again[0].hash, first.hash);
  }
}

TEST_F(Table, EachVariantGetsItsOwnRules) {
  write_rows(std::string("{") + sine + R"j(, "fast_math": "__sinf", "flushes": true,
      "bounds": [{"with": "ftz", "ulp": 3}, {"ulp": 2}]},
      {"name": "__sinf", "call": "__sinf(x)", "reference": "sin(x)", "abs": "0x1p-21"})j");
  const auto sweep = [&](const std::string& suffix) {
    return *select("math/f32/sinf" + suffix).at(0).sweep;
  };
  EXPECT_EQ(sweep("").outputs[0].bounds[0].limit.text, "2");
  EXPECT_EQ(sweep("+ftz").outputs[0].bounds[0].limit.text, "3");
  EXPECT_EQ(sweep("+fast").outputs[0].bounds[0].limit.text, "0x1p-21");
  EXPECT_EQ(sweep("+fast").statement, "out = sinf(x)");
  EXPECT_EQ(sweep("").subnormals, Subnormals::kept);
  EXPECT_EQ(sweep("+ftz").subnormals, Subnormals::flushed);
  EXPECT_EQ(sweep("+ftz+const").subnormals, Subnormals::either);
}

TEST_F(Table, EditingOneRowLeavesTheOthersHashes) {
  const auto hash_beside = [&](const std::string& bound) {
    write_rows(std::string("{") + sine +
               R"(}, {"name": "f", "call": "x", "reference": "x", "ulp": )" + bound + "}");
    return std::pair(select("math/f32/sinf").at(0).hash, select("math/f32/f").at(0).hash);
  };
  EXPECT_EQ(hash_beside("0").first, hash_beside("1").first);
  EXPECT_NE(hash_beside("0").second, hash_beside("1").second);
}

TEST_F(Table, ABadRowIsRefusedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"("ulp": 1, "abs": 1)", "functions[0].abs: a bound has only one of"},
      {R"("ulp": 1, "bounds": [{}])", "functions[0].bounds: give either"},
      {R"("ulp": "")", "functions[0].ulp: the expression is empty"},
      {R"("bounds": [{"ulps": 1}])", "bounds[0].ulps: unknown key"},
      {R"("bounds": [{"with": "slow"}])", "bounds[0].with: must be one of default, ftz, fast"},
      {R"("bounds": [{"from": "13", "before": "12.1"}])", "before: must be a later release"},
      {R"("result": "e4m3")", "result: a function table does not take e4m3"},
      {R"("operands": [{"name": "x", "type": "e5m2"}])", "type: a function table does not take"},
      {R"("from": "new")", "from: 'new' is not a release"},
      {R"("operands": ["x", "x"])", "operands[1]: an earlier operand is named 'x' too"},
      {R"("operands": ["out"])", "an operand and an output are both named 'out'"},
      {R"("operands": ["a", "b", "c", "d", "e"])", "operands: must list 1 to 4 entries, not 5"},
      {R"("operands": [{"name": "x", "range": [2, 1]}])", "range: the two ends must be finite"},
      {R"("hard": [[1, 2]])", "hard[0]: must list 1 value"},
      {R"("hard": ["1e99"])", "hard[0]: 1e99 is out of f32's range"},
      {R"("fast_math": "gone")", "fast_math: the table has no function 'gone'"},
      {R"("options": ["--ftz=true"])", "options[0]: kerndiff sets this itself"},
      {R"("variants": [])", "variants: the list is empty"},
      {R"("quick": ["fastest"])", "quick[0]: must be one of"},
      {R"("headers": ["a\"\n#error"])", "headers[0]: must be a header's name"}};
  for (const auto& [keys, complaint] : faults) {
    EXPECT_THAT(refusal(keys), AllOf(HasSubstr("f32.json: functions[0]"), HasSubstr(complaint)));
  }
}

TEST_F(Table, AReplayMustFitItsCase) {
  write_rows(std::string("{") + sine + "}");
  const auto complaint = [&](const std::string& name, const std::string& input) {
    Case test_case = select(name).at(0);
    return error_of([&] { replay_inputs(test_case, std::vector{input}); });
  };
  EXPECT_EQ(complaint("math/f32/sinf", "-inf..inf"), "(no error)");
  EXPECT_EQ(complaint("math/f32/sinf", "1,2"),
            "--input 1,2: for math/f32/sinf, it takes 1 operand, not 2");
  EXPECT_THAT(complaint("math/f32/sinf", "2..1"), HasSubstr("the low one first"));
  EXPECT_THAT(complaint("math/f32/sinf", "0..-0"), HasSubstr("the low one first"));
  EXPECT_THAT(complaint("math/f32/sinf", "1..nan"), HasSubstr("must be numbers"));
  EXPECT_THAT(complaint("math/f32/sinf", "one"), HasSubstr("\"one\" is not a number"));
  EXPECT_THAT(complaint("math/f32/sinf+const", "1..2"), HasSubstr("past the limit of 1024"));
}

}  // namespace
}  // namespace kerndiff
