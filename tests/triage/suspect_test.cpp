#include "harness/triage/suspect.hpp"

#include "harness/case/suite.hpp"
#include "harness/run/plan.hpp"
#include "harness/toolkit/selection.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using Suspects = InFolder;

TEST_F(Suspects, AMathFunctionsOneInputKeepsABoundThatIsAnExpression) {
  const std::string table = write("table.json", R"json({"type": "f32", "variants": ["default"],
      "functions": [{"name": "f", "call": "logf(x)", "reference": "log(x)", "abs": "0x1p-40 * 2"}]
      })json");
  const Matrix matrix{.cases = select_cases(std::array{table}, built_in_suite()),
                      .toolkits = select_toolkits("13.0.88", built_in_catalogue(), ToolkitCache()),
                      .drivers = {open_driver("emulator")}};
  Executor executor;
  const Tolerance rule = find_suspect(executor, matrix).test_case.buffers.at(0).rule.tolerance;
  EXPECT_EQ(rule.kind, Tolerance::Kind::absolute_relative);
  EXPECT_EQ(rule.absolute, 0x1p-39);
}

}  // namespace
}  // namespace kerndiff
