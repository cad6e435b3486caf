#include "harness/case/axes.hpp"

#include <fmt/core.h>

#include <set>

#include "harness/case/inputs.hpp"
#include "harness/case/suite.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

constexpr const char* three_axes = R"("axes": [
    {"name": "EDGE", "values": ["open", 2.5]}, {"name": "REAL", "types": ["f32", "u64"]},
    {"name": "build", "options": {"plain": [], "debug": ["-G"]}}],
  "options": ["-std=c++17"], "launch": {"grid": 1, "block": 1},
  "args": [{"name": "out", "type": "$REAL", "expected": [1], "tolerance": {"ulp": 1}}])";

class Axes : public InFolder {
 protected:
  std::vector<Case> read(const std::string& keys, const std::string& glob = "") {
    write("k.cu", "");
    const Path manifest = write("k.json", R"({"source": "k.cu", )" + keys + "}");
    return select_cases(std::vector{manifest.string() + glob}, folder());
  }
};

TEST_F(Axes, EachCombinationIsACase) {
  const std::vector<Case> cases = read(three_axes);
  std::set<std::string> hashes;
  for (const Case& test_case : cases) {
    hashes.insert(test_case.hash);
  }
  ASSERT_EQ(hashes.size(), 8);
  EXPECT_EQ(cases[2].name, "k+EDGE=2.5+REAL=u64+build=debug");
  EXPECT_THAT(cases[2].program.options,
              ElementsAre("-std=c++17", "-DEDGE=2.5", "-DREAL=unsigned long long", "-G"));
  EXPECT_EQ(cases[2].buffers[0].type, ScalarType::u64);
  EXPECT_EQ(expected_of(cases[0].buffers[0])[0], 0x3f800000);
  EXPECT_EQ(select_cases(std::vector{cases[2].selector}, folder()).size(), 1);
  EXPECT_EQ(read(three_axes, ":*REAL=f32*").size(), 4);
}

TEST_F(Axes, RulesReplaceKeysInOrder) {
  const std::vector<Case> cases = read(std::string(three_axes) + R"(, "when": [
    {"if": {"REAL": "u64"}, "args": {"out": {"expected": [7], "tolerance": null}}},
    {"if": {"EDGE": [2.5, "open"], "build": "debug"}, "expect": {"error": "trap"}},
    {"if": {"EDGE": "open"}, "expect": null, "args": {"out": {"expected": [9]}}}])");
  for (const Case& one : cases) {
    const bool is_open = one.parameters[0].value == "open";
    const bool is_integer = one.parameters[1].value == "u64";
    const BufferSpec& out = one.buffers[0];
    EXPECT_EQ(one.expect.has_value(), !is_open && one.parameters[2].value == "debug") << one.name;
    EXPECT_EQ(out.rule.tolerance.ulp, is_integer ? 0 : 1) << one.name;
    EXPECT_EQ(to_double(out.type, expected_of(out)[0]), is_open ? 9 : is_integer ? 7 : 1);
  }
}

TEST_F(Axes, AMistakeIsRefusedWithItsPlace) {
  const auto axis = [](const std::string& keys) { return R"("axes": [{)" + keys + "}]"; };
  const auto rule = [](const std::string& keys) {
    return std::string(three_axes) + R"(, "when": [{)" + keys + "}]";
  };
  std::string many = R"("axes": [)";
  for (const char name : std::string("abcdefg")) {
    many += fmt::format(R"({{"name": "{}", "values": [1, 2, 3]}},)", name);
  }
  many.back() = ']';
  const std::string launch = R"("launch": {"grid": 1, "block": 1}, )";
  write("k.ptx", "");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {axis(R"("name": "A", "values": [])"), "axes[0]: the axis has no value"},
      {axis(R"("name": "A", "values": [1, "1"])"), "axes[0].values[1]: it is listed twice"},
      {axis(R"("name": "A", "values": ["a,b"])"), "axes[0].values[0]: it becomes part of"},
      {axis(R"("name": "A", "values": ["../x"])"), "axes[0].values[0]: it becomes part of"},
      {axis(R"("name": "A", "values": [")" + std::string(300, 'x') + "\"]"), "limit of 200 bytes"},
      {axis(R"("name": "A", "values": [1], "types": ["f32"])"), "exactly one of"},
      {axis(R"("name": "A b", "values": [1])"), "axes[0].name: a name is"},
      {axis(R"("name": "A", "options": {"x": ["-arch=sm_80"]})"), "axes[0].options.x[0]: kerndiff"},
      {many, "axes[6]: the axes so far make 2187 combinations, past the limit of 1024"},
      {rule(R"("if": {"REAL": "f64"})"), "when[0].if.REAL: the axis has no value 'f64'"},
      {rule(R"("if": {"real": "f32"})"), "when[0].if.real: there is no axis"},
      {rule(R"("if": {"REAL": "f32"}, "expected": 1)"), "when[0].expected: unknown key"},
      {rule(R"("if": {"REAL": "f32"}, "axes": [])"), "when[0].axes: a rule cannot"},
      {rule(R"("if": {"REAL": "f32"}, "source": "k.ptx")"), "only a .cu source has macros"},
      {rule(R"("if": {"REAL": "f32"}, "args": {"x": {}})"), "when[0].args.x: there is no argument"},
      {rule(R"("if": {"REAL": "u64"}, "args": {"out": {"expected": [-1]}})"),
       "when[0].args.out.expected[0]: "},
      {launch + R"("args": [{"name": "x", "type": "$T", "value": 1}])", "no axis of types is"},
      {launch + R"("contexts": 0)", "contexts: must be a whole number from 1 to 64"},
      {R"("contexts": 2)", "contexts: without 'launch'"},
      {launch + R"("stack_bytes": 524289)", "stack_bytes: must be a whole number from 1 to 524288"},
      {R"("heap_bytes": 4096)", "heap_bytes: without 'launch'"},
      {launch + R"("prints": ["a\n"])", "prints[0]: each item is one line"},
      {launch + R"("prints": [], "expect": {"error": "trap"})", "prints: a kernel that stops"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(error_of([&] { read(mistake.first); }), HasSubstr(mistake.second));
  }
}

}  // namespace
}  // namespace kerndiff
