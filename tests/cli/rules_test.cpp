// Sums, unordered outputs, ignored bytes and arrays in files, from the manifest to the results.

#include <fmt/core.h>

#include "harness/case/npy.hpp"
#include "harness/case/suite.hpp"
#include "harness/support/text.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class OutputRules : public Program {
 protected:
  /// On 4 blocks of 64 threads, with `i` as the thread in the grid.
  std::string kernel(const std::string& parameters, const std::string& body,
                     const std::string& args) {
    return write_case(fmt::format("struct Padded {{ char tag; int value; }};\n"
                                  "__global__ void k({}) {{\n"
                                  "  int i = blockIdx.x * 64 + threadIdx.x;\n  {}\n}}\n",
                                  parameters, body),
                      R"("launch": {"grid": 4, "block": 64}, "args": [)" + args + "]");
  }

  std::string sums(const std::string& body, const std::string& rule, int count = 1) {
    return kernel("float* out, float* x", body,
                  fmt::format(R"({{"name": "out", "type": "f32", "count": {}, {},
                                   "input": {{"fill": 0.5}}}},
                                 {{"name": "x", "type": "f32", "count": 256,
                                   "input": {{"uniform": [1, 2]}}}})",
                              count, rule));
  }

  std::string append(const std::string& body, const std::string& rule) {
    return kernel("int* out, int* size", body,
                  R"({"name": "out", "type": "i32", "count": 16, )" + rule +
                      R"(}, {"name": "size", "type": "i32", "input": [0], "ignore": true})");
  }

  static Json blame(const std::string& manifest) {
    return Json::parse(run_program(command({"blame", manifest, "--toolkit", "13.0.88", "--driver",
                                            "emulator", "--control", "none", "--json"}))
                           .out);
  }
};

/// The device takes the terms in another order than the host build.
constexpr const char* reversed = "\n#ifndef KERNDIFF_HOST_BUILD\n i = 255 - i;\n#endif\n";

std::string on_device(const std::string& code) {
  return "\n#ifndef KERNDIFF_HOST_BUILD\n" + code + "\n#endif\n";
}

TEST_F(OutputRules, ASumInAnotherOrderPassesOnlyWithItsRule) {
  const std::string body = reversed + std::string("atomicAdd(&out[i % 4], x[i]);");
  EXPECT_EQ(run({sums(body, R"("ignore": false)", 4)}).result()["status"], "fail");
  for (const char* rule : {R"("sum": "atomic")", R"("sum": {"of": "x", "into": "i % 4"})"}) {
    const Run ran = run({sums(body, rule, 4)});
    EXPECT_EQ(ran.result()["status"], "pass") << ran.out;
    EXPECT_EQ(ran.reason(), "");
    EXPECT_EQ(ran.result()["outputs"][0]["rule"], "sum");
  }
}

TEST_F(OutputRules, ALostOrDoubledTermFails) {
  for (const char* rule : {R"("sum": "atomic")", R"("sum": {"of": "x"})"}) {
    for (const char* slip : {"if (i == 9) return;", "if (i == 9) atomicAdd(out, x[i]);"}) {
      const Run ran = run({sums(on_device(slip) + "atomicAdd(out, x[i]);", rule)});
      EXPECT_EQ(ran.result()["status"], "fail");
      EXPECT_THAT(ran.reason(), HasSubstr("where its terms allow 0.00"));
    }
  }
}

TEST_F(OutputRules, TermsAreFollowedThroughSharedMemory) {
  const auto allowed = [&](const std::string& body) {
    const Run ran = run({sums(on_device("if (i == 9) x[i] = 0;") + body, R"("sum": "atomic")")});
    return ran.result()["outputs"][0]["worst"]["allowed"].get<double>();
  };
  const double direct = allowed("atomicAdd(out, x[i]);");
  EXPECT_NEAR(allowed("__shared__ float s; if (i % 64 == 0) s = 0; __syncthreads();"
                      "atomicAdd(&s, x[i]); __syncthreads(); if (i % 64 == 0) atomicAdd(out, s);"),
              direct, direct / 10);
}

TEST_F(OutputRules, AFusedTermIsExcusedAndAStatedOneNeedsNoExcuse) {
  const std::string body = "atomicAdd(&out[i], x[i] * x[i] - 2.25f);";
  EXPECT_THAT(run({sums(body, R"("sum": "atomic")", 256)}).reason(),
              StartsWith("matches with --fmad=false"));
  const Run stated = run({sums(body, R"("sum": {"of": "x * x - 2.25", "into": "i"})", 256)});
  EXPECT_EQ(stated.result()["status"], "pass");
  EXPECT_EQ(stated.reason(), "");
}

TEST_F(OutputRules, ASumThatCannotShowALostTermSaysSo) {
  const Run ran = run({sums("for (int n = 0; n < 64; ++n) atomicAdd(out, x[i]);",
                            R"("sum": {"of": "x[i % 256]", "terms": 16384})")});
  EXPECT_EQ(ran.result()["status"], "pass");
  EXPECT_THAT(ran.reason(), StartsWith("a lost term could go unnoticed in 1 sum"));
}

TEST_F(OutputRules, BadTermsAreTheCasesError) {
  const std::string body = "if (i == 0) *out = x[0];";
  EXPECT_THAT(run({sums(body, R"("sum": "atomic")")}).reason(),
              StartsWith("no atomic addition of the host build leads to 'out'"));
  EXPECT_THAT(run({sums(body, R"("sum": {"of": "x", "into": "i - 1"})")}).reason(),
              HasSubstr("args[0].sum.into: term 0 goes to out[-1], but 'out' has 1 element"));
  EXPECT_THAT(run({sums(body, R"("sum": {"of": "x[i]"})")}).err,
              HasSubstr("args[0].sum.terms: the key is missing"));
  EXPECT_THAT(run({sums(body, R"("sum": {"of": "x * y"})")}).err,
              HasSubstr("args[0].sum.of: column 5: unknown name 'y'"));
}

TEST_F(OutputRules, AnAppendIsComparedInAnyOrder) {
  const std::string body = reversed + std::string("if (i % 50 == 1) out[atomicAdd(size, 1)] = i;");
  EXPECT_EQ(run({append(body, R"("unordered": false)")}).result()["status"], "fail");
  for (const char* rule :
       {R"("unordered": true)", R"("unordered": true, "expected": [51, 1, 101, 251, 201, 151])"}) {
    EXPECT_EQ(run({append(body, rule)}).result()["status"], "pass");
    const Run lost = run({append(on_device("if (i == 255 - 101) return;") + body, rule)});
    EXPECT_EQ(lost.reason(), "out lacks 101");
    EXPECT_EQ(lost.result()["outputs"][0]["missing"]["values"], Json::array({"101"}));
    EXPECT_THAT(lost.out, ::testing::ContainsRegex("missing +101"));
  }
}

TEST_F(OutputRules, BlameHoldsTheOrderOfThreadsAgainstNoKernelThatHasARule) {
  const std::string body = "if (i % 50 == 1) out[atomicAdd(size, 1)] = i;";
  EXPECT_EQ(blame(append(body, R"("unordered": false)"))["side"], "kernel");
  EXPECT_EQ(blame(append(body, R"("unordered": true)"))["reason"], "the case does not fail");
  for (const char* rule : {R"("sum": "atomic")", R"("sum": {"of": "x"})"}) {
    EXPECT_EQ(blame(sums("atomicAdd(out, x[i]);", rule))["reason"], "the case does not fail");
  }
}

class SuiteProducts : public Program {
 protected:
  /// A case of the suite's rules/, in whose kernel the device alone sees `wrong` for `right`.
  Path planted(const std::string& name, const std::string& right, const std::string& wrong) {
    const Path stem = built_in_suite() / "rules" / name;
    const std::string source = read_file(stem.string() + ".cu");
    EXPECT_THAT(source, HasSubstr(right));
    write(name + ".cu", "#ifdef KERNDIFF_HOST_BUILD\n" + source + "#else\n" +
                            replaced(source, right, wrong) + "#endif\n");
    return write(name + ".json", read_file(stem.string() + ".json"));
  }
};

TEST_F(SuiteProducts, ALostDoubledOrMisplacedTermFails) {
  for (const auto& [name, right, wrong] : std::vector<std::array<std::string, 3>>{
           {"tiled_product", "start + x < depth", "start + x < depth - 1"},
           {"tiled_product", "sum += left", "sum += (start + step + row == 5 ? 2 : 1) * left"},
           {"tiled_product", "left[y][step] *", "left[y][step ^ 1] *"},
           {"half_product", "distance = 4", "distance = 2"},
           {"half_product", "alpha * sum", "alpha * __half2float(__float2half(sum))"},
           {"half_product", "beta * __half2float", "__half2float"}}) {
    const Run ran = run({planted(name, right, wrong)});
    EXPECT_EQ(ran.result()["status"], "fail") << wrong;
    EXPECT_THAT(ran.reason(), HasSubstr("where its terms allow")) << wrong;
  }
  EXPECT_EQ(run({planted("half_product", "if (lane == 0)", "c[19] = c[39]; if (lane == 0)")})
                .result()["outputs"][0]["worst"]["index"],
            19);
}

TEST_F(SuiteProducts, AnotherOrderPassesThoughItIsManyUlpOff) {
  const Run ran = run({planted("tiled_product", "int step = 0; step < tile; ++step",
                               "int step = tile - 1; step >= 0; --step")});
  EXPECT_EQ(ran.result()["status"], "pass") << ran.out;
  EXPECT_EQ(ran.reason(), "");
  EXPECT_EQ(ran.result()["outputs"][0]["rule"], "matmul");
  EXPECT_GT(ran.result()["outputs"][0]["max_ulp"], 20);
}

TEST_F(OutputRules, Fp8ElementsArePoisonedPrintedAndSaved) {
  const auto copy = [&](const std::string& condition) {
    return write_case(
        "#include <cuda_fp8.h>\n__global__ void k(__nv_fp8_e4m3* out, __nv_fp8_e4m3* x) {\n" +
            on_device(condition) + "out[threadIdx.x] = x[threadIdx.x]; }",
        R"("launch": {"grid": 1, "block": 3},
           "args": [{"name": "out", "type": "e4m3", "count": 3},
                    {"name": "x", "type": "e4m3", "input": [448, -28, "nan"]}])");
  };
  // The usual poison spells -28.
  EXPECT_EQ(run({copy("if (threadIdx.x != 1)")}).reason(),
            "out[1] was never written, and should be -28");
  EXPECT_EQ(run({copy("if (threadIdx.x == 0) out->__x = 0x7d; else")}).reason().substr(0, 22),
            "out[0] is 416, not 448");
  const Run saved = run({copy(""), "--save-buffers"});
  EXPECT_EQ(saved.result()["status"], "pass") << saved.out;
  const Path file = folder() / "out3" / saved.result()["buffers"][0].get<std::string>();
  EXPECT_EQ(read_npy(file, ScalarType::e4m3, 3).values.bytes, "\x7e\xde\x7f");
}

TEST_F(OutputRules, PaddingAndScratchMayHoldAnything) {
  const auto padded = [&](const std::string& value, const std::string& ignore) {
    return kernel("Padded* out, int* scratch",
                  "Padded one; one.tag = 1; one.value = " + value +
                      "; memcpy(&out[i], &one, 8); scratch[i] ^= (int)(size_t)&one;",
                  R"({"name": "out", "type": "u32", "count": 512, "ignore": )" + ignore +
                      R"(}, {"name": "scratch", "type": "i32", "count": 256, "ignore": true})");
  };
  const std::string padding = R"({"bytes": [1, 3], "every": 8})";
  const Run ran = run({padded("i", padding)});
  EXPECT_EQ(ran.result()["status"], "pass") << ran.out;
  EXPECT_EQ(ran.result()["outputs"][0]["ignored"], 256);
  EXPECT_EQ(blame(padded("i", padding))["reason"], "the case does not fail");
  EXPECT_EQ(run({padded("i" + on_device("+ (i == 3)"), padding)}).reason(), "out[7] is 4, not 3");
  EXPECT_THAT(run({padded("i", "true")}).reason(), HasSubstr("the case ignores all"));
}

TEST_F(OutputRules, SavedBuffersServeAsTheNextCasesFiles) {
  const std::string body = "out[i] = 2 * x[i];";
  const Run first = run({sums(body, R"("ignore": false)", 256), "--save-buffers"});
  const std::string saved = "kerndiff-artifacts/k/13.0.88-sm_80-ptx.emulator/";
  EXPECT_EQ(first.result()["buffers"],
            Json::array({saved + "out.expected.npy", saved + "out.input.npy",
                         saved + "out.observed.npy", saved + "x.input.npy"}));
  const std::string args = fmt::format(
      R"({{"name": "out", "expected": {{"file": "../out1/{0}out.observed.npy"}}}},
         {{"name": "x", "input": {{"file": "../out1/{0}x.input.npy"}}}})",
      saved);
  EXPECT_EQ(run({kernel("float* out, float* x", body, args)}).result()["status"], "pass");

  const Run wrong = run({kernel("float* out, float* x", "out[i] = i;", args), "--save-buffers"});
  EXPECT_THAT(wrong.out, HasSubstr("out3/" + saved.substr(0, saved.size() - 1)));
  run_into_new_folder(command({"merge", folder() / "out3"}));
  const Path observed = folder() / "out4" / saved / "out.observed.npy";
  EXPECT_EQ(to_double(ScalarType::f32, read_npy(observed, ScalarType::f32, mebibyte).values[9]), 9);
}

}  // namespace
}  // namespace kerndiff
