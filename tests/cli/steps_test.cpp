// Cases of several launches, through every command that takes a case.

#include <fmt/core.h>

#include "harness/support/text.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

/// 13.1.80 and 13.1.115 miscompile `widen` for sm_100.
constexpr std::string_view three_kernels = R"(
  __constant__ int base;
  __global__ void fill(int* x) { x[threadIdx.x] = base + threadIdx.x; }
  __global__ void widen(long long* wide, const int* x) {
    wide[threadIdx.x] = __mul24(x[threadIdx.x], x[-1]);
  }
  __global__ void shift(long long* out, long long* wide, int by) {
    out[threadIdx.x] = wide[threadIdx.x] >> by;
    wide[threadIdx.x] = 0;
  })";

class SeveralLaunches : public Program {
 protected:
  /// `out` has these further keys.
  std::string miscompiled(const std::string& out = "") {
    return write_case(std::string(three_kernels), R"("archs": ["sm_100"], "buffers": [
        {"name": "base", "type": "i32", "value": 1048577, "variable": "base"},
        {"name": "x", "type": "i32", "count": 3}, {"name": "wide", "type": "i64", "count": 2},
        {"name": "out", "type": "i64", "count": 2)" + out +
                                                      R"(}], "steps": [
        {"kernel": "fill", "launch": {"grid": 1, "block": 3}, "args": ["x"]},
        {"kernel": "widen", "launch": {"grid": 1, "block": 2},
         "args": ["wide", {"buffer": "x", "offset": 1}]},
        {"kernel": "shift", "launch": {"grid": 1, "block": 2},
         "args": ["out", "wide", {"type": "i32", "value": 8}]}])");
  }

  /// Kernels a, b and a again, which all take a buffer x of four numbers.
  Run run_three(const std::string& a, const std::string& b, const std::string& keys = "",
                Words flags = {}) {
    const auto step = [](std::string_view kernel) {
      return fmt::format(
          R"({{"kernel": "{}", "launch": {{"grid": 1, "block": 4}}, "args": ["x"]}})", kernel);
    };
    flags.push_back(write_case(
        fmt::format("__global__ void a(int* x) {{ {} }}\n__global__ void b(int* x) {{ {} }}", a, b),
        fmt::format(R"({}"buffers": [{{"name": "x", "type": "i32", "input": [1, 2, 3, 4]}}],
                       "steps": [{}, {}, {}])",
                    keys, step("a"), step("b"), step("a"))));
    return run(flags);
  }

  static Outcome kerndiff(const Words& arguments) { return run_program(command(arguments)); }
};

TEST_F(SeveralLaunches, TheBuiltInOnesPassOnTheEmulatorAndOnAGpu) {
  const Run ran = run({"steps", "--route", "ptx", "--driver",
                       "emulator," + installed_path("tests/libmock_gpu.so").string()});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_EQ(ran.file.at("results").size(), 10);
  for (const Json& result : ran.file.at("results")) {
    EXPECT_EQ(result.at("status"), "pass") << result;
    EXPECT_THAT(result.at("reference"), ::testing::AnyOf("host", "listed")) << result;
  }
}

TEST_F(SeveralLaunches, AWrongValueNamesTheStepThatMadeIt) {
  for (const std::string stated : {"", R"(, "expected": [12288, 16384])"}) {
    const Run ran = run({miscompiled(stated), "--toolkit", "13.1.80"});
    EXPECT_THAT(ran.reason(), StartsWith("step 2 of 3 (widen): out["));
    EXPECT_EQ(ran.result().at("step"), 2);
    EXPECT_EQ(run({miscompiled(stated), "--toolkit", "13.0.88"}).result().at("status"), "pass");
  }
}

TEST_F(SeveralLaunches, NoStepIsBlamedForAWrongListedValue) {
  const Run ran = run({miscompiled(R"(, "expected": [1, 2])"), "--toolkit", "13.0.88"});
  EXPECT_THAT(ran.reason(), StartsWith("out["));
  EXPECT_FALSE(ran.result().contains("step"));
}

TEST_F(SeveralLaunches, ADeviceFaultOrAHangNamesItsStep) {
  const std::string add = "x[threadIdx.x] += 1;";
  EXPECT_THAT(run_three(add, "x[threadIdx.x + 1] = 0;").reason(),
              AllOf(StartsWith("step 2 of 3 (b): illegal-address"), HasSubstr("'x'")));
  const Run hung = run_three("while (((volatile int*)x)[0] == 0) {}", "x[threadIdx.x] = 0;",
                             R"("timeout_s": 3, )");
  EXPECT_EQ(hung.result().at("status"), "timeout");
  EXPECT_EQ(hung.result().at("step"), 3);
  EXPECT_THAT(run_three(add, "if (x[0] == 2) __trap();").reason(), StartsWith("ends as the host"));
}

TEST_F(SeveralLaunches, WhatDoesNotFitTheCodeIsNamedByItsPlace) {
  const auto reason_with = [&](const std::string& from, const std::string& to) {
    const std::string manifest = miscompiled();
    write_file(manifest, replaced(read_file(manifest), from, to));
    return run({manifest, "--toolkit", "13.0.88"}).reason();
  };
  EXPECT_THAT(reason_with(R"("widen")", R"("wider")"), StartsWith("steps[1]: there is no kernel"));
  EXPECT_THAT(reason_with(R"("i32", "value": 8)", R"("f32", "value": 8)"),
              StartsWith("steps[2]: args[2] is 1 value of type f32"));
  EXPECT_THAT(reason_with(R"("variable": "base")", R"("variable": "bass")"),
              AllOf(StartsWith("buffers[0].variable: there is no"), HasSubstr("has base")));
  EXPECT_THAT(reason_with("1048577", "[1, 2]"), HasSubstr("'base' has 4 bytes, but the buffer"));
}

TEST_F(SeveralLaunches, ARaceNamesItsBufferAndStepButStepsAreOrdered) {
  const std::string add = "x[threadIdx.x] += 1;";
  EXPECT_THAT(run_three(add, "x[0] = x[threadIdx.x] + 1;").reason(),
              AllOf(HasSubstr("buffer 'x'"), HasSubstr("in step 2")));
  EXPECT_EQ(run_three(add, "x[3 - threadIdx.x] *= 2;").result().at("status"), "pass");
}

TEST_F(SeveralLaunches, EachStepHasItsOwnSizeOfDynamicSharedMemory) {
  const auto run_with = [&](int last_bytes) {
    return run({write_case(
        R"(extern __shared__ int tile[];
        __global__ void k(int* x) {
          tile[threadIdx.x] = x[threadIdx.x] + 1;
          __syncthreads();
          x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
        })",
        fmt::format(
            R"("buffers": [{{"name": "x", "type": "i32", "count": 512, "input": {{"iota": [0, 1]}}}}],
        "steps": [{{"launch": {{"grid": 1, "block": 2, "shared_bytes": 8}}, "args": ["x"]}},
                  {{"launch": {{"grid": 1, "block": 512, "shared_bytes": 2048}}, "args": ["x"]}},
                  {{"launch": {{"grid": 1, "block": 4, "shared_bytes": {}}}, "args": ["x"]}}])",
            last_bytes))});
  };
  EXPECT_EQ(run_with(16).result().at("status"), "pass");
  EXPECT_THAT(run_with(12).reason(),
              AllOf(StartsWith("step 3 of 3: "), HasSubstr("the kernel is at fault")));
}

TEST_F(SeveralLaunches, AConstVariableTakesNoInput) {
  const Run ran = run({write_case(
      R"(__device__ const int table[2] = {1, 2};
      __global__ void k(int* out) { out[threadIdx.x] = table[threadIdx.x]; })",
      R"("launch": {"grid": 1, "block": 2}, "args": [{"name": "out", "type": "i32", "count": 2},
          {"name": "table", "type": "i32", "input": [3, 4], "variable": "table"}])")});
  EXPECT_EQ(ran.result().at("status"), "error");
  EXPECT_THAT(ran.reason(), HasSubstr("is const"));
}

TEST_F(SeveralLaunches, AStagedRunNamesTheStepToo) {
  const Path staged = folder() / "staged";
  ASSERT_TRUE(
      kerndiff({"run", miscompiled(), "--toolkit", "13.1.80", "--compile-only", "--out", staged})
          .ending.succeeded());
  EXPECT_THAT(run_into_new_folder(command({"finish", staged, "--driver", "emulator"})).reason(),
              StartsWith("step 2 of 3 (widen): "));
}

TEST_F(SeveralLaunches, AMiscompileIsBisectedAndBlamed) {
  const Outcome bisected = kerndiff(
      {"bisect", miscompiled(), "--toolkit", "12.9.86,13.0.88,13.1.80", "--driver", "emulator"});
  EXPECT_THAT(bisected.out,
              AllOf(HasSubstr("13.0.88"), HasSubstr("13.1.80"), HasSubstr("step 2 of 3")))
      << bisected.err;
  EXPECT_THAT(
      kerndiff({"blame", miscompiled(), "--toolkit", "13.1.80", "--driver", "emulator"}).out,
      HasSubstr("NVVM"));
}

TEST_F(SeveralLaunches, AMiscompileIsReducedToItsLaunch) {
  const Path out = folder() / "reduced";
  const Outcome reduced =
      kerndiff({"reduce", miscompiled(), "--toolkit", "13.1.80", "--control", "13.0.88", "--driver",
                "emulator", "--budget", "15", "--out", out});
  ASSERT_TRUE(reduced.ending.succeeded()) << reduced.out << reduced.err;
  const Json manifest = Json::parse(read_file(out / "reduced.json"));
  const Json step = manifest.contains("steps") ? manifest.at("steps") : Json::array({manifest});
  ASSERT_EQ(step.size(), 1);
  EXPECT_EQ(step[0].at("kernel"), "widen");
  EXPECT_EQ(run({out / "reduced.json", "--toolkit", "13.1.80"}).result().at("status"), "fail");
  EXPECT_EQ(run({out / "reduced.json", "--toolkit", "13.0.88"}).result().at("status"), "pass");
}

}  // namespace
}  // namespace kerndiff
