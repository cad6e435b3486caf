// Blame for a kernel's own inline PTX, and for the compiler's bugs that look like a kernel's.

#include "harness/support/text.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class WhoseFault : public Program {
 protected:
  static std::string first_line(const Words& arguments) {
    const Outcome outcome = run_program(command(arguments));
    const std::string text = outcome.out.empty() ? outcome.err : outcome.out;
    return text.substr(0, text.find('\n'));
  }
};

TEST_F(WhoseFault, ACarryChainWithoutVolatileIsTheKernelsEvenInAHeader) {
  write("case/carry.h", R"cuda(
    #define STEP(name) __device__ unsigned name(unsigned a, unsigned b)
    STEP(first) { unsigned r; asm("add.cc.u32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); return r; }
    STEP(last) { unsigned r; asm("addc.u32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); return r; })cuda");
  const std::string manifest = write_case(R"cuda(#include "carry.h"
    __global__ void k(unsigned* out, const unsigned* in) {
      first(in[0], in[1]);
      *out = last(in[2], 0);
    })cuda",
                                          R"("launch": {"grid": 1, "block": 1}, "args": [
      {"name": "out", "type": "u32", "expected": [6]},
      {"name": "in", "type": "u32", "input": ["0xffffffff", 1, 5]}])");
  const auto blames_kernel =
      AllOf(HasSubstr("the kernel is at fault"), HasSubstr("carry.h:3"), HasSubstr("asm volatile"));
  EXPECT_THAT(first_line({"blame", manifest, "--toolkit", "13.0.88", "--driver", "emulator"}),
              blames_kernel);
  EXPECT_THAT(first_line({"reduce", manifest, "--toolkit", "13.0.88", "--driver", "emulator",
                          "--out", folder() / "reduced"}),
              blames_kernel);
}

TEST_F(WhoseFault, AnAccessWithoutAClobberIsTheKernels) {
  const std::string manifest = write_case(R"cuda(__global__ void k(int* out) {
      int before, after;
      asm("ld.u32 %0, [%1];" : "=r"(before) : "l"(out));
      *out = before + 1;
      asm("ld.u32 %0, [%1];" : "=r"(after) : "l"(out));
      *out = after + 1;
    })cuda",
                                          R"("launch": {"grid": 1, "block": 1},
      "args": [{"name": "out", "type": "i32", "input": [1], "expected": [3]}])");
  EXPECT_THAT(first_line({"blame", manifest, "--toolkit", "13.0.88", "--driver", "emulator"}),
              AllOf(HasSubstr("the kernel is at fault"), HasSubstr("\"memory\" clobber")));
}

TEST_F(WhoseFault, ANameThatUnrollingDoublesIsTheKernels) {
  for (const std::string code :
       {"bra KEEP; KEEP: add.s32 %0, %0, 1;", ".reg .b32 KEEP; add.s32 %0, %0, 1;"}) {
    const std::string manifest =
        write_case("__global__ void k(int* out) { for (int i = 0; i < 2; ++i) asm volatile(\"" +
                       code + R"(" : "+r"(out[i])); })",
                   R"("launch": {"grid": 1, "block": 1},
           "args": [{"name": "out", "type": "i32", "input": [1, 2], "expected": [2, 3]}])");
    for (const char* route : {"ptx", "cubin"}) {
      EXPECT_THAT(first_line({"blame", manifest, "--toolkit", "13.0.88", "--driver", "emulator",
                              "--route", route}),
                  AllOf(HasSubstr("the kernel is at fault"), HasSubstr("'KEEP' outside braces")));
    }
  }
}

TEST_F(WhoseFault, AStoreThatLinkTimeOptimisationLosesIsTheCompilers) {
  EXPECT_EQ(first_line({"bisect", "faults/lto_half_store", "--toolkit", "13.0.88,13.1.80,13.3.33",
                        "--driver", "emulator"}),
            "faults/lto_half_store regressed between 13.0.88 and 13.1.80");
}

TEST_F(WhoseFault, AKnownBugIsNamedWithItsReleasesAndWorkaround) {
  const Run own = run({"faults/mul24_widen", "--toolkit", "13.1.80"});
  EXPECT_EQ(own.status, 1);
  EXPECT_THAT(own.out, AllOf(HasSubstr("faults/mul24_widen (13.1.80..13.2.86)"),
                             HasSubstr("workaround: -G")));
  const std::string args =
      R"({"name": "out", "type": "i64", "count": 4}, {"name": "in", "type": "i32", "count": 5, "input": {"random": "bits"}})";
  const Words flags{"--toolkit", "13.1.80", "--arch", "sm_100"};
  EXPECT_THAT(
      run_kernel("long long* out, int* in", "out[i] = __mul24(in[i], in[i + 1]);", args, flags).out,
      HasSubstr("resembles faults/mul24_widen"));
  const Run other =
      run_kernel("long long* out, int* in", "out[i] = in[i];",
                 replaced(args, R"("count": 4)", R"("expected": [0, 0, 0, 0])"), flags);
  EXPECT_EQ(other.status, 1);
  EXPECT_FALSE(other.result().contains("known_bug"));
}

TEST_F(WhoseFault, WarningsFromNvidiasHeadersAreFolded) {
  const Run ran = run({write_case(
      "#define __CUDA_FP16_TYPES_EXIST__ 2\n#include <cuda_fp16.h>\n"
      "__global__ void k(int* out) { int unused; *out = 1; }",
      R"("launch": {"grid": 1, "block": 1}, "args": [{"name": "out", "type": "i32", "expected": [2]}])")});
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("\"unused\""), HasSubstr("1 warning in NVIDIA's own headers"),
                    Not(HasSubstr("cuda_fp16.h"))));
}

TEST_F(WhoseFault, APassThatBecomesAnErrorIsAChange) {
  const std::string manifest = write_case(
      R"cuda(__global__ void k(int* out) {
      __shared__ int cells[2];
      cells[threadIdx.x + (__CUDACC_VER_MAJOR__ >= 13)] = 1;
      __syncthreads();
      *out = cells[blockIdx.x];
    })cuda",
      R"("launch": {"grid": 1, "block": 1}, "args": [{"name": "out", "type": "i32", "expected": [1]}])");
  const Outcome outcome = run_program(command(
      {"bisect", manifest, "--toolkit", "12.4.127,12.6.85,13.0.88", "--driver", "emulator"}));
  EXPECT_THAT(outcome.out, StartsWith("k goes from `pass` to `error` between 12.6.85 and 13.0.88"));
  EXPECT_EQ(outcome.ending.code, 2);
}

}  // namespace
}  // namespace kerndiff
