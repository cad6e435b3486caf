// What a result costs, and whether its code has changed.

#include <fmt/core.h>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using ::testing::ContainsRegex;

class Measuring : public Program {
 protected:
  static Outcome call(Words arguments) {
    arguments.insert(arguments.end(), {"--driver", "emulator"});
    return run_program(command(arguments));
  }

  static const Json& figures(const Run& ran, std::size_t index = 0) {
    return ran.file.at("results").at(index).at("measurements");
  }

  /// A local array is on the stack only if its index is not known.
  std::string with_index(const std::string& index) {
    return write_case(fmt::format(R"(extern "C" __global__ void k(int* out, const int* in) {{
          __shared__ int tile[64];
          int own[128];
          for (int i = 0; i < 128; ++i) own[i] = in[i % 32];
          tile[threadIdx.x] = own[{}];
          __syncthreads();
          out[threadIdx.x] = tile[3 - threadIdx.x];
        }})",
                                  index),
                      R"("launch": {"grid": 1, "block": 4, "shared_bytes": 16}, "args": [
        {"name": "out", "type": "i32", "count": 4, "reference": "5"},
        {"name": "in", "type": "i32", "count": 32, "input": {"fill": 5}}])");
  }

  /// For sm_100, 13.0 gives it 32 registers and 13.1 too many for its block.
  std::string growing_case() {
    return write_case(R"(#include <cooperative_groups.h>
        #include <cuda/barrier>
        namespace cg = cooperative_groups;
        extern "C" __global__ void k(char* out, const char* in, int rows, int bytes) {
          extern __shared__ __align__(16) char stage[];
          __shared__ cuda::barrier<cuda::thread_scope_block> done;
          auto block = cg::this_thread_block();
          auto warp = cg::tiled_partition<32>(block);
          if (block.thread_rank() == 0) init(&done, block.size());
          stage[threadIdx.x] = in[threadIdx.x];
          block.sync();
          for (int r = warp.meta_group_rank(); r < rows; r += warp.meta_group_size())
            cuda::memcpy_async(warp, out + r * bytes, stage + r * bytes, bytes, done);
          done.arrive_and_wait();
        })",
                      R"("archs": ["sm_100"], "options": ["-std=c++17"],
        "launch": {"grid": 1, "block": 1024, "shared_bytes": 1024}, "args": [
        {"name": "out", "type": "i8", "count": 1024, "reference": "7"},
        {"name": "in", "type": "i8", "count": 1024, "input": {"fill": 7}},
        {"type": "i32", "value": 64}, {"type": "i32", "value": 16}])");
  }

  std::string ptx_case(const std::string& body, const std::string& keys) {
    write("p.ptx",
          ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u64 p) {\n"
          ".reg .u64 %a; .reg .s32 %x; .reg .pred %p;\nld.param.u64 %a, [p];\n" +
              body + "\nret;\n}\n");
    return write("p.json", R"({"source": "p.ptx", )" + keys + "}");
  }
};

TEST_F(Measuring, EveryRouteAndOldReleasesGiveTheKernelsFigures) {
  const Run ran = run(
      {with_index("in[0]"), "--toolkit", "11.8.89,12.2.140,13.3.33", "--route", "ptx,cubin,lto"});
  int measured = 0;
  for (const Json& result : ran.file.at("results")) {
    if (result.at("verified").is_null()) {
      continue;
    }
    SCOPED_TRACE(result.dump());
    ++measured;
    const Json& own = result.at("measurements");
    EXPECT_EQ(own.at("stack_bytes"), 512);
    EXPECT_EQ(own.at("shared_bytes"), 256 + 16);
    EXPECT_EQ(own.at("spill_bytes"), 0);
    for (const char* name : {"registers", "code_bytes", "compile_cpu_s", "compile_peak_mib"}) {
      EXPECT_GT(own.at(name), 0) << name;
    }
    EXPECT_TRUE(result.at("code_digest").is_string());
  }
  EXPECT_EQ(measured, 8);
}

TEST_F(Measuring, SpillsAreCounted) {
  const Run ran = run({"errors/launch_registers_twin", "--route", "cubin", "--allow-no-launch",
                       "--option-set", "default", "--option-set", "few=--maxrregcount=32"});
  EXPECT_GT(figures(ran).at("registers"), 100);
  EXPECT_EQ(figures(ran).at("spill_bytes"), 0);
  EXPECT_EQ(figures(ran, 1).at("registers"), 32);
  EXPECT_GT(figures(ran, 1).at("spill_bytes"), 4 * (100 - 32));
}

TEST_F(Measuring, EachThreadsInstructionsAreCounted) {
  // Thread t makes t + 1 rounds of three instructions, and has four others.
  const Run ran =
      run({ptx_case("mov.u32 %x, %tid.x;\nagain: sub.s32 %x, %x, 1;\n"
                    "setp.ge.s32 %p, %x, 0;\n@%p bra again;\nst.volatile.u32 [%a], %x;",
                    R"("launch": {"grid": 3, "block": 40},
                                   "args": [{"name": "p", "type": "i32", "expected": [-1]}])")});
  EXPECT_EQ(figures(ran).at("executed_instructions"), 3 * (40 * 4 + 3 * 40 * 41 / 2));
  EXPECT_THAT(ran.out, ContainsRegex("executed_instructions +7860"));
}

TEST_F(Measuring, ABaselineShowsAStackThatAnEditBrings) {
  run({with_index("3"), "--out", folder() / "before"});
  const Words again{with_index("in[0]"), "--baseline", folder() / "before"};
  const Run ran = run(again);
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("costlier"), HasSubstr("stack 0 -> 512 bytes")));
  EXPECT_EQ(run({again[0], again[1], again[2], "--fail-on", "costlier"}).status, 1);
}

TEST_F(Measuring, AReleaseThatTakesTooManyRegistersFailsTheLaunchAndIsFound) {
  const std::string manifest = growing_case();
  const Run ran = run({manifest, "--toolkit", "13.0.88,13.1.80", "--retries", "0"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, ContainsRegex("^FAIL k: [^\n]*too many registers"));
  EXPECT_EQ(ran.file.at("results").at(1).at("error").at("code"), 701);
  EXPECT_THAT(
      call({"bisect", manifest, "--toolkit", "13.0.48,13.0.88,13.1.80", "--measure", "registers"})
          .out,
      StartsWith("k became costlier between 13.0.88 and 13.1.80: registers"));
}

TEST_F(Measuring, SharedMemoryIsHeldToTheArchsLimit) {
  const std::string manifest = write_case("__global__ void k(int* out) { *out = 7; }", R"(
      "launch": {"grid": 1, "block": 1, "shared_bytes": 120000},
      "args": [{"name": "out", "type": "i32", "expected": [7]}])");
  const Run ran = run({manifest, "--arch", "sm_80,sm_86"});
  EXPECT_EQ(ran.result().at("status"), "pass");
  EXPECT_THAT(ran.out, HasSubstr("a block can opt in to 101376 in all"));
}

TEST_F(Measuring, AChangeInAGpusTimeIsMeasuredAgain) {
  const auto taking = [&](const char* microseconds, Words arguments) {
    const ScopedVariable time("MOCK_GPU_KERNEL_US", microseconds);
    arguments.insert(arguments.end(), {"--driver", installed_path("tests/libmock_gpu.so")});
    return run(arguments);
  };
  taking("500", {with_index("3"), "--out", folder() / "before"});
  const Run ran = taking("2000", {with_index("4"), "--baseline", folder() / "before"});
  EXPECT_THAT(ran.out, HasSubstr("kernel time 500 -> 2000 us"));
  EXPECT_THAT(ran.result().at("measured_again"), ::testing::Contains("kernel_us"));
  EXPECT_THAT(taking("2000", {with_index("3"), "--baseline", folder() / "before"}).file["changes"],
              IsEmpty());
}

TEST_F(Measuring, NotesOnLostPerformanceAreWarnings) {
  const std::string manifest = write_case(R"(__global__ void k(float* out, long long a) {
        float w = out[0], x = out[1], y = out[2], z = out[3];
        asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4,"
                     " 1, 1, 1, 0, 0;" : "+f"(w), "+f"(x), "+f"(y), "+f"(z) : "l"(a));
        asm volatile("wgmma.commit_group.sync.aligned;");
        out[threadIdx.x] = w + x + y + z;
      })",
                                          R"("archs": ["sm_90a"], "routes": ["ptx", "cubin"])");
  const Run ran = run({manifest});
  for (const Json& result : ran.file.at("results")) {
    EXPECT_EQ(result.at("status"), "pass");
    EXPECT_EQ(result.at("diagnostics").at(0).at("severity"), "warning");
    EXPECT_THAT(result.at("diagnostics").at(0).dump(), HasSubstr("C75"));
  }
}

TEST_F(Measuring, OtherMachineCodeOfTheSamePtxIsNamedAndAloneRunsAgain) {
  const std::string manifest =
      ptx_case("ld.u32 %x, [%a];\nabs.s32 %x, %x;\ndiv.s32 %x, 100, %x;\nst.u32 [%a], %x;",
               R"("launch": {"grid": 1, "block": 1},
         "args": [{"name": "p", "type": "i32", "input": [-4], "expected": [25]}])");
  const std::string releases = "12.2.140,13.3.33";
  EXPECT_THAT(call({"bisect", manifest, "--toolkit", releases}).out,
              StartsWith("p has the same PTX but other machine code between 12.2.140 and 13.3.33"));
  EXPECT_THAT(run({manifest, "--toolkit", releases}).out,
              HasSubstr("Same PTX, other machine code"));

  const Path before = folder() / "before";
  run({manifest, "--toolkit", "12.2.140", "--out", before});
  const Run ran = run({manifest, "--toolkit", releases, "--changed-since", before});
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_EQ(ran.result().at("code_unchanged"), true);
  EXPECT_EQ(ran.file.at("results").at(1).at("status"), "pass");
  const Run same =
      run({manifest, "--toolkit", "12.2.140", "--changed-since", before, "--baseline", before});
  EXPECT_EQ(same.status, 0) << same.out;
  EXPECT_THAT(same.file.at("changes"), IsEmpty());
}

TEST_F(Measuring, ReduceKeepsARiseInCost) {
  const std::string manifest = write_case(R"(extern "C" __global__ void k(int* out, int n) {
        int own[128];
        out[1] = 12345;
      #if __CUDACC_VER_MAJOR__ > 12
        own[n] = 1;
        own[out[2]] = 2;
        *out = own[out[3]];
      #endif
      })",
                                          R"("kernel": "k")");
  const Path out = folder() / "small";
  const Outcome outcome = call({"reduce", manifest, "--toolkit", "13.0.88", "--control", "12.6.85",
                                "--measure", "stack_bytes", "--budget", "15", "--out", out});
  ASSERT_EQ(outcome.ending.code, 0) << outcome.err;
  EXPECT_THAT(read_file(out / "k.cu"), Not(HasSubstr("12345")));
  const Run ran = run({out / "reduced.json", "--toolkit", "12.6.85,13.0.88"});
  EXPECT_THAT(ran.out, HasSubstr("stack 0 -> "));
}

TEST_F(Measuring, RegistersThatMatterAreThoseOfAWholeProgram) {
  // As relocatable code it takes 38 or 39.
  const Run ran = run({"kernels/n_body", "--route", "ptx,cubin", "--toolkit", "13.3.33"});
  EXPECT_EQ(figures(ran, 0).at("registers"), figures(ran, 1).at("registers"));
  EXPECT_LE(figures(ran, 0).at("registers"), 32);
}

}  // namespace
}  // namespace kerndiff
