#include "harness/case/manifest.hpp"

#include "harness/case/inputs.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

class Manifest : public InFolder {
 protected:
  void SetUp() override { write("k.cu", "// kernel\n"); }

  Case read(const std::string& text) { return read_case(write("case.json", text)); }
  Case read_keys(const std::string& keys) { return read(R"({"source": "k.cu", )" + keys + "}"); }
  Case read_args(const std::string& args) {
    return read_keys(R"("launch": {"grid": [1], "block": [1]}, "args": [)" + args + "]");
  }

  /// The error without the file's name, which it must start with.
  std::string refusal(const std::function<void()>& action) {
    const std::string error = error_of(action);
    const std::string prefix = (folder() / "case.json").string() + ": ";
    return error.starts_with(prefix) ? error.substr(prefix.size()) : "(no file named) " + error;
  }
};

TEST_F(Manifest, ReadsEveryKey) {
  const Case read_back = read_keys(R"json(
    "description": "all of it", "kernel": "k", "options": ["-G"], "archs": ["sm_90a"],
    "routes": ["cubin", "ptx"], "after": [{"options": ["-lineinfo"]}, {}], "timeout_s": 2.5,
    "launch": {"grid": [2, 3], "block": 4, "shared_bytes": 64},
    "expect": {"error": "illegal-address", "message": "a|b"},
    "args": [{"name": "out", "type": "f32", "count": 3, "reference": "exp(x)",
              "tolerance": {"abs": 1e-6, "rel": "0x1p-10"}},
             {"name": "x", "type": "f32", "input": [1, -0, "-0"]},
             {"name": "pair", "type": "i16", "value": [1, -1]}])json");
  EXPECT_EQ(read_back.name, "case");
  EXPECT_THAT(read_back.routes, ElementsAre(Route::cubin, Route::ptx));
  EXPECT_THAT(read_back.program.after, ElementsAre(ElementsAre("-lineinfo"), IsEmpty()));
  EXPECT_EQ(read_back.timeout_seconds, 2.5);
  EXPECT_THAT(read_back.steps[0].launch.grid, ElementsAre(2, 3, 1));
  EXPECT_THAT(read_back.steps[0].launch.block, ElementsAre(4, 1, 1));
  EXPECT_EQ(read_back.expect->error_class, ErrorClass::illegal_address);
  EXPECT_EQ(read_back.buffers[0].rule.tolerance.relative, 0x1p-10);
  const std::vector<Buffer> inputs = make_inputs(read_back);
  EXPECT_EQ(inputs[1][1], 0x80000000);
  EXPECT_EQ(inputs[1][2], 0x80000000);
  EXPECT_TRUE(read_back.buffers[2].by_value);
  EXPECT_EQ(inputs[2].bytes, std::string("\1\0\xff\xff", 4));
}

TEST_F(Manifest, SinceNamesARelease) {
  EXPECT_THAT(read_keys(R"("since": "12.4")").since.parts, ElementsAre(12, 4));
  EXPECT_EQ(refusal([&] { read_keys(R"("since": "new")"); }),
            "since: 'new' is not a release such as 12.8 or 12.8.61");
}

TEST_F(Manifest, RulesThatCannotHoldAreRefused) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("type": "i32", "sum": "atomic")", "sum: integers add up to the same"},
           {R"("type": "f32", "sum": {"of": "1"})", "sum: the buffer has 6 elements, so 'into'"},
           {R"("type": "f32", "sum": "atomic", "tolerance": {"abs": 1})", "sum: the terms give"},
           {R"("type": "f32", "sum": "atomic", "unordered": true)", "unordered: a buffer has"},
           {R"("type": "u8", "unordered": {"record": 4})", "unordered: 6 elements are no whole"},
           {R"("type": "u8", "unordered": {"record": 2}, "expected": [1])", "unordered: 1 elem"},
           {R"("type": "u8", "unordered": {"record": 2}, "ignore": {"elements": 1})",
            "ignore: in an unordered buffer"},
           {R"("type": "u8", "ignore": {"elements": [2, 6]})", "ignore.elements[1]: "},
           {R"("type": "u16", "ignore": {"bytes": [1, 3], "every": 2})", "ignore.every: "},
           {R"("type": "u8", "ignore": {"bits": "0x100"})", "ignore.bits: must be a mask"}}) {
    const std::string argument = R"({"name": "out", "count": 6, )" + keys + "}";
    EXPECT_THAT(refusal([&] { read_args(argument); }), StartsWith("args[0]." + cause));
  }
  EXPECT_THAT(refusal([&] {
                read_args(R"({"name": "a", "type": "u8", "expected": [1]},
                             {"name": "b", "type": "f32", "input": [0], "sum": "atomic"})");
              }),
              StartsWith("args[1].sum: another buffer states its result"));
}

TEST_F(Manifest, AFileAsWindowsSavesItReadsTheSame) {
  const Case clean = read(R"({"source": "k.cu", "kernel": "k"})");
  write("k.cu", "\xef\xbb\xbf// kernel\n");
  const Case saved =
      read("\xef\xbb\xbf{\r\n\t\"kernel\": \"k\", // why\r\n\t\"source\": \"k.cu\"\r\n}\r\n");
  EXPECT_EQ(saved.source().text, clean.source().text);
  EXPECT_EQ(saved.hash, clean.hash);
}

TEST_F(Manifest, ReadsSeveralSourcesAndHashesAllThatTheyInclude) {
  write("more/b.cu", "#include <deep.h>");
  write("c.ll", "; IR");
  write("headers/deep.h", "one");
  const std::string text = R"({"source": ["k.cu", "more/b.cu", "c.ll"], "include": ["headers"],
                               "libdevice": "withheld", "link_options": ["-O0"]})";
  const Case linked = read(text);
  EXPECT_EQ(linked.source().text, "// kernel\n");
  ASSERT_EQ(linked.program.sources.size(), 3);
  EXPECT_EQ(linked.program.sources[2].language, Language::nvvm_ir);
  EXPECT_THAT(linked.program.include_folders, ElementsAre(canonical(folder() / "headers")));
  EXPECT_THAT(linked.program.link_options, ElementsAre("-O0"));
  EXPECT_TRUE(linked.program.withholds_libdevice);
  write("headers/deep.h", "two");
  const std::string second = read(text).hash;
  EXPECT_NE(second, linked.hash);
  write("c.ll", "; other IR");
  EXPECT_NE(read(text).hash, second);
}

TEST_F(Manifest, RefusesAKeyThatItsSourcesHaveNoUseFor) {
  write("c.ll", "");
  for (const auto& row : {
           std::pair{R"({"source": []})", "source: must list 1 to 64 files"},
           {R"({"source": ["k.cu", "gone.cu"]})", "source[1]: cannot read"},
           {R"({"source": "k.cu", "include": ["gone"]})", "include[0]: there is no folder"},
           {R"({"source": "c.ll", "include": ["."]})", "include: only a .cu source"},
           {R"({"source": "k.cu", "libdevice": "withheld"})", "libdevice: only a .ll source"},
           {R"({"source": "c.ll", "libdevice": "no"})",
            "libdevice: must be one of given, withheld"},
       }) {
    EXPECT_THAT(refusal([&] { read(row.first); }), StartsWith(row.second));
  }
}

TEST_F(Manifest, TheHashFollowsTheSourceAndItsHeaders) {
  write("k.cu", "#include \"inner/a.h\"");
  write("inner/a.h", "#include \"b.h\"\n#include \"a.h\"");
  write("inner/b.h", "one");
  const std::string before = read_keys(R"("kernel": "k")").hash;
  EXPECT_NE(read_keys(R"("kernel": "j")").hash, before);
  write("inner/b.h", "two");
  EXPECT_NE(read_keys(R"("kernel": "k")").hash, before);
}

TEST_F(Manifest, BuffersGetDifferentSeedsUnlessOneIsGiven) {
  const std::vector<Buffer> inputs = make_inputs(read_args(R"(
    {"name": "a", "type": "u64", "count": 4, "input": {"random": "bits"}},
    {"name": "b", "type": "u64", "count": 4, "input": {"random": "bits"}},
    {"name": "c", "type": "u64", "count": 4, "input": {"random": "bits", "seed": 3}},
    {"name": "d", "type": "u64", "count": 4, "input": {"random": "bits", "seed": 3}})"));
  EXPECT_NE(inputs[0].bytes, inputs[1].bytes);
  EXPECT_EQ(inputs[2].bytes, inputs[3].bytes);
}

TEST_F(Manifest, NamesThePlaceOfBadJson) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"{\n  \"source\": \"k.c", "line 2, column 17: the file is cut short"},
      {"", "line 1, column 1: the file is cut short"},
      {"{\"source\": \"k.cu\",\n}", "line 2, column 1: not JSON"},
      {R"({"source": "k.cu", "source": "j.cu"})", "source: the key stands twice"},
      {std::string(100000, '['), "nested more than 32 levels deep"},
      {"[1, -Infinity]", "line 1, column 6: not JSON: write it as a string"},
      {"[]", "must be an object, not []"},
      {"{}", "the key 'source' is missing"},
      {R"({"source": "gone.cu"})", "source: cannot read "},
      {R"({"source": "k.cpp"})", "source: 'k.cpp' is not a .cu, .cuh, .ll or .ptx file"},
  };
  for (const auto& row : rows) {
    EXPECT_THAT(refusal([&] { read(row.first); }), StartsWith(row.second));
  }
}

TEST_F(Manifest, NamesKeyAndCause) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {R"("lanuch": {})", "lanuch: unknown key; the keys here are description, source"},
      {R"("options": "-G")", "options: must be a list, not \"-G\""},
      {R"("options": ["-arch=sm_80"])", "options[0]: kerndiff sets the arch itself"},
      {R"("archs": ["sm80"])", "archs[0]: 'sm80' is not an arch"},
      {R"("archs": [])", "archs: the list is empty"},
      {R"("routes": ["ptx", "ptx"])", "routes[1]: it is listed twice"},
      {R"("routes": ["sass"])", "routes[0]: must be one of ptx, cubin, lto, not \"sass\""},
      {R"("timeout_s": 0)", "timeout_s: must be above zero"},
      {R"("launch": {"grid": [1]})", "launch: the key 'block' is missing"},
      {R"("launch": {"grid": [-1], "block": [1]})", "launch.grid[0]: must be a whole number"},
      {R"("launch": {"grid": [1, 1, 1, 1], "block": [1]})", "launch.grid: must list one to three"},
      {R"("args": [{"name": "a", "type": "u8", "value": 1}])", "args: without 'launch'"},
      {R"("expect": {"error": "trap"})", "expect.error: only a case with 'launch'"},
      {R"("expect": {"error": "compile", "message": "("})", "expect.message: not a regular"},
  };
  for (const auto& row : rows) {
    EXPECT_THAT(refusal([&] { read_keys(row.first); }), StartsWith(row.second));
  }
}

TEST_F(Manifest, NamesWhatIsWrongWithAnArgument) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {R"("count": 1, "tolerence": {})", "args[0].tolerence: unknown key"},
      {R"("input": [1, 256])", "args[0].input[1]: 256 is out of u8's range, 0 to 255"},
      {R"("input": [true])", "args[0].input[0]: must be a number, not true"},
      {R"("input": [])", "args[0].input: the list is empty"},
      {R"("count": 0)", "args[0].count: must be a whole number from 1"},
      {R"("count": 1e15)", "args[0].count: 1e+15 elements of u8 are past the limit of 256 MiB"},
      {R"("count": 3, "input": [1])", "args[0].input: the list has 1 element, but the buffer's"},
      {R"("input": {"fill": 1})", "args[0]: a buffer needs 'count'"},
      {R"("count": 1, "input": {"seed": 1})", "args[0].input: a generator has exactly one of"},
      {R"("count": 4, "exact": {"elements": 4})", "args[0].exact.elements: "},
      {R"("count": 4, "unordered": {"record": 2}, "exact": {"elements": 1})",
       "args[0].exact: in an unordered buffer"},
      {R"("count": 1, "input": {"uniform": [2, 1]})", "args[0].input.uniform: the two ends"},
      {R"("value": 1, "count": 1)", "args[0].count: only a buffer has this key"},
      {R"("expected": [1], "reference": "1")", "args[0].reference: a buffer has 'expected' or"},
      {R"("count": 1, "tolerance": {"ulp": 1, "abs": 1})", "args[0].tolerance: a tolerance has"},
      {R"("count": 1, "tolerance": {"abs": -1})", "args[0].tolerance.abs: must be finite and not"},
      {R"("count": 1}, {"name": "a", "type": "u8", "count": 1)", "args[1].name: an earlier"},
      {R"("count": 1}, {"name": "b", "type": "float")", "args[1].type: must be one of i8, i16"},
      {R"("expected": [1]}, {"name": "b", "type": "u8", "count": 1, "tolerance": {"ulp": 1})",
       "args[1].tolerance: another buffer states its result"},
  };
  for (const auto& row : rows) {
    EXPECT_THAT(refusal([&] { read_args(R"({"name": "a", "type": "u8", )" + row.first + "}"); }),
                StartsWith(row.second));
  }
}

TEST_F(Manifest, LimitsTheSizeOfAllBuffersTogether) {
  std::string args;
  for (const std::string name : {"a", "b", "c", "d"}) {
    args += R"({"name": ")" + name + R"(", "type": "f32", "count": 67108864},)";
  }
  EXPECT_THAT(refusal([&] { read_args(args + R"({"name": "e", "type": "u8", "count": 1})"); }),
              StartsWith("args[4]: the buffers so far are past the limit of 1024 MiB"));
}

TEST_F(Manifest, RefusesASourceThatACompilerWouldReadOnlyInPart) {
  write("k.cu", std::string("i\0n\0t\0", 6));
  EXPECT_THAT(refusal([&] { read_keys(R"("kernel": "k")"); }), HasSubstr("save it as UTF-8"));
}

}  // namespace
}  // namespace kerndiff
