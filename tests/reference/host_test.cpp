#include <future>

#include "harness/judge/fault.hpp"
#include "harness/support/error.hpp"
#include "harness/support/process.hpp"
#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

const std::string advice = "; state the result with `expected` or `reference`";

class HostReference : public HostFixture {
 protected:
  Numbers one_int_from(const std::string& source) {
    return first_buffer(run_source(source, {output(i32, 1)}));
  }

  Numbers value_of(const std::string& expression) {
    return first_buffer(run("(int* out) { *out = " + expression + "; }", {output(i32, 1)}));
  }

  void write_beside(const std::string& name, const std::string& text) {
    write_file(test_case.source().path.parent_path() / name, text);
  }

  static std::ptrdiff_t files_in_cache() {
    return std::distance(std::filesystem::directory_iterator(cache_folder() / "host"), {});
  }
};

TEST_F(HostReference, PassesBuffersValuesAndStructs) {
  test_case.steps = {{threads(2)}};
  const Expectation expectation = run_source(
      R"(struct Pair { short low, high; };
         extern "C" __global__ void k(float* __restrict__ out, const float* x, double a,
                                      const __grid_constant__ Pair pair, bool add) {
           out[threadIdx.x] = a * x[threadIdx.x] + (add ? pair.high - pair.low : 0);
         })",
      {output(f32, 2), input("x", f32, {1, 2}), by_value("a", f64, {0.5}),
       by_value("pair", i16, {1, 11}), by_value("add", u8, {1})});
  EXPECT_THAT(first_buffer(expectation), ElementsAre(10.5, 11));
  ASSERT_EQ(expectation.buffers.size(), 5);
  EXPECT_THAT(numbers_in(expectation.buffers[3].values), ElementsAre(1, 11));
}

TEST_F(HostReference, RoundsEachOperationAsWritten) {
  EXPECT_THAT(
      first_buffer(run("(float* x) { *x = *x * *x - 1; }", {input("x", f32, {1 + 0x1p-13})})),
      ElementsAre(0x1p-12));
}

TEST_F(HostReference, FindsEveryKindOfKernel) {
  const std::string source = R"(
    __global__ void plain(int* out) { *out = 1; }
    __global__ void plain(float* out) { *out = -1; }
    namespace a { namespace b {
      __global__ void __launch_bounds__(32, 2) inner(int* out) noexcept { *out = 2; }
      extern "C" __global__ void unmangled(int* out) { *out = 3; }
    } }
    template <class T, int N> __global__ void generic(T* out) { *out = N; }
    template __global__ void generic<int, 4>(int*);
    static __global__ void hidden(int* out) { *out = 5; }
    namespace { __global__ void nameless(int* out) { *out = 6; } })";
  double wanted = 0;
  for (const char* entry : {"_Z5plainPi", "_ZN1a1b5innerEPi", "unmangled", "_Z7genericIiLi4EEvPT_",
                            "_Z6hiddenPi", "_ZN31_GLOBAL__N__0123abcd_4_k_cu_abc8namelessEPi"}) {
    settings.symbols.kernels = {entry};
    EXPECT_THAT(one_int_from(source), ElementsAre(++wanted)) << entry;
  }
}

TEST_F(HostReference, IgnoresInlinePtxThatTheKernelDoesNotReach) {
  EXPECT_THAT(one_int_from(R"(
    __global__ void other(int* out) { asm("mov.u32 %0, %%laneid;" : "=r"(*out)); }
    extern "C" __global__ void k(int* out) { *out = 1; })"),
              ElementsAre(1));
}

TEST_F(HostReference, TakesOddFilesAndFolders) {
  test_case.source().path = scratch.path() / "it's \"odd\" $here" / "a \"b\".cu";
  write_beside("seven.h", "#define SEVEN 7\r\n");
  EXPECT_THAT(one_int_from("\xef\xbb\xbf#include \"seven.h\"\r\n#define TWICE(x) \\\r\n  2 * x\r\n"
                           "extern \"C\" __global__ void k(int* out) { *out = TWICE(SEVEN); } //"),
              ElementsAre(14));
}

TEST_F(HostReference, LeavesLiteralsAlone) {
  EXPECT_THAT(value_of(R"x(sizeof("__shared__ {\"") + '"' + 1'000 + sizeof(R"-(" __global__ )" ;
#)-"))x"),
              ElementsAre(14 + 34 + 1000 + 20));
}

TEST_F(HostReference, PassesOnOptionsInEverySpelling) {
  write_beside("one/f.h", "#define F 1");
  write_beside("two/g.h", "#define G 1");
  write_beside("h.h", "__device__ int h() { return A; }");
  write_beside("j.h", "#define J 1");
  test_case.program.options = {"-DA",          "-D B=2",
                               "-D",           "C(x)=(x + 1)",
                               "-DValue=4",    "--define-macro=GONE",
                               "-UGONE",       "-DLOST",
                               "-Ione",        "--undefine-macro=LOST",
                               "-include h.h", "--include-path=two",
                               "--fmad=false", "--pre-include=j.h"};
  EXPECT_THAT(one_int_from(R"(
    #include <f.h>
    #include "g.h"
    #if !defined(GONE) && !defined(LOST) && defined(__CUDACC__) && defined(__CUDACC_RTC__)
    extern "C" __global__ void k(int* out) { *out = h() + B + C(2) + Value + F + G + J; }
    #endif)"),
              ElementsAre(13));
}

TEST_F(HostReference, TellsASourceThatItIsTheHost) {
  EXPECT_THAT(value_of("KERNDIFF_HOST_BUILD"), ElementsAre(1));
}

TEST_F(HostReference, FollowsTheStandardAndTheArch) {
  EXPECT_THAT(value_of("__cplusplus / 100"), ElementsAre(2017));
  test_case.program.options = {"--std=c++11"};
  EXPECT_THAT(value_of("__cplusplus / 100"), ElementsAre(2011));
  test_case.program.options = {"-std=c++20"};
  settings.arch = "sm_100a";
  EXPECT_THAT(value_of("__cplusplus / 100 + __CUDA_ARCH__"), ElementsAre(3020));
}

TEST_F(HostReference, WorksWithClang) {
  if (!find_program("clang++")) {
    GTEST_SKIP() << "clang++ is not installed";
  }
  const ScopedVariable compiler("KERNDIFF_HOST_CXX", "clang++");
  test_case.steps = {{Launch{{1, 1, 1}, {32, 1, 1}, 4}}};
  EXPECT_THAT(first_buffer(run(R"((int* out) {
                                    extern __shared__ int total[];
                                    *total = __reduce_add_sync(~0u, __clang__);
                                    *out = *total + expf(0);
                                  })",
                               {output(i32, 1)})),
              ElementsAre(33));
}

TEST_F(HostReference, CachesByContent) {
  const std::string source = R"(#include "n.h"
                                extern "C" __global__ void k(int* out) { *out = N; })";
  write_beside("n.h", "#define N 1");
  EXPECT_THAT(one_int_from(source), ElementsAre(1));
  const Path library = *std::filesystem::directory_iterator(cache_folder() / "host");
  const auto built = std::filesystem::last_write_time(library);
  EXPECT_THAT(one_int_from(source + " // A comment changes nothing."), ElementsAre(1));
  EXPECT_EQ(files_in_cache(), 1);
  EXPECT_EQ(std::filesystem::last_write_time(library), built);

  write_beside("n.h", "#define N 2");
  EXPECT_THAT(one_int_from(source), ElementsAre(2));
  EXPECT_EQ(files_in_cache(), 2);
}

TEST_F(HostReference, FindsTheBuildOfASourceWithoutHeadersBeforePreprocessing) {
  write_beside("counting++", "#!/bin/sh\necho >>\"$0.calls\"\nexec g++ \"$@\"\n");
  settings.compiler = test_case.source().path.parent_path() / "counting++";
  std::filesystem::permissions(settings.compiler, std::filesystem::perms::owner_all);
  const auto calls = [&] { return read_file(settings.compiler.string() + ".calls").size(); };
  const std::string source = R"(extern "C" __global__ void k(int* out) { *out = N; })";
  test_case.program.options = {"-DN=1"};
  EXPECT_THAT(one_int_from(source), ElementsAre(1));
  const std::size_t first_calls = calls();
  EXPECT_THAT(one_int_from(source), ElementsAre(1));
  EXPECT_EQ(calls(), first_calls);
  test_case.program.options = {"-DN=2"};
  EXPECT_THAT(one_int_from(source), ElementsAre(2));
  std::filesystem::remove_all(cache_folder() / "host");
  EXPECT_THAT(one_int_from(source), ElementsAre(2));
  test_case.program.options = {"--pre-include=n.h"};
  for (const int number : {3, 4}) {
    write_beside("n.h", "#define N " + std::to_string(number));
    EXPECT_THAT(one_int_from(source), ElementsAre(number));
  }
}

TEST_F(HostReference, NamesADamagedFileInTheCache) {
  EXPECT_EQ(problem_of(run("() {}", {})), "");
  const Path library = *std::filesystem::directory_iterator(cache_folder() / "host");
  write_file(library, "");
  EXPECT_THAT(problem_of(run("() {}", {})),
              AllOf(HasSubstr(library.string()), HasSubstr("delete")));
}

TEST_F(HostReference, MayRunInSeveralThreadsAtOnce) {
  test_case.source().text = "extern \"C\" __global__ void k(int* out) { *out = 5; }";
  test_case.buffers = {output(i32, 1)};
  std::array<std::future<Expectation>, 3> runs;
  for (auto& one : runs) {
    one = std::async(std::launch::async,
                     [&] { return make_expectation(test_case, make_inputs(test_case), settings); });
  }
  for (auto& one : runs) {
    EXPECT_THAT(first_buffer(one.get()), ElementsAre(5));
  }
  EXPECT_EQ(files_in_cache(), 1);
}

TEST_F(HostReference, ThrowsWithoutACompiler) {
  const ScopedVariable no_choice("KERNDIFF_HOST_CXX", "");
  const ScopedVariable path("PATH", scratch.path());
  EXPECT_THAT([&] { value_of("1"); }, ThrowsMessage<Error>(HasSubstr("install g++")));
  const ScopedVariable compiler("KERNDIFF_HOST_CXX", "absent++");
  EXPECT_THAT(
      [&] { value_of("1"); },
      ThrowsMessage<Error>("KERNDIFF_HOST_CXX is 'absent++', but there is no such program"));
}

using HostProblem = HostFixture;

TEST_F(HostProblem, GivesTheFirstCompileError) {
  EXPECT_THAT(problem_of(run("() {\n  texCubemap(); other(); }", {})),
              AllOf(StartsWith("the host cannot build this source: test.cu:2:"),
                    HasSubstr("texCubemap"), Not(HasSubstr("other")), EndsWith(advice)));
  EXPECT_THAT(problem_of(run_source("#include <absent.h>", {})),
              HasSubstr("test.cu:1:10: fatal error"));
  EXPECT_EQ(problem_of(run("() { void elsewhere(int); elsewhere(1); }", {})),
            "the host has no definition of elsewhere" + advice);
}

TEST_F(HostProblem, NamesInlinePtx) {
  for (const std::string statement :
       {R"(asm("mov.u32 %0, %%laneid;" : "=r"(*out));)",
        R"(asm volatile("mov.u64 %0, 7;" : "=l"(*out));)", R"(asm volatile("membar.gl;");)"}) {
    EXPECT_EQ(problem_of(run("(int* out) {" + statement + "}", {output(i32, 1)})),
              "the host cannot build inline PTX" + advice);
  }
}

TEST_F(HostProblem, RefusesOtherLanguages) {
  test_case.source().language = Language::ptx;
  EXPECT_EQ(problem_of(run_source(".version 8.0", {})),
            "the host can build only CUDA C++" + advice);
}

TEST_F(HostProblem, SaysHowArgumentsDifferFromParameters) {
  const auto problem = [&](std::vector<BufferSpec> arguments) {
    return problem_of(run("(int* out, float scale, int2 pair) {}", std::move(arguments)));
  };
  const BufferSpec out = output(i32, 1);
  const BufferSpec scale = by_value("scale", f32, {1});
  const BufferSpec pair = by_value("pair", i32, {1, 2});
  EXPECT_EQ(problem({out, scale, pair}), "");
  EXPECT_EQ(problem({out, scale}), "the kernel takes 3 parameters, but `args` has 2");
  EXPECT_EQ(problem({by_value("out", u64, {0}), scale, pair}), "");
  EXPECT_EQ(problem({by_value("out", u64, {64}), scale, pair}),
            "args[0] 'out' is 1 value of type u64 (8 bytes), but the kernel takes a pointer there");
  EXPECT_EQ(problem({out, input("scale", f32, {1}), pair}),
            "args[1] 'scale' is a buffer, but the kernel takes a float of 4 bytes there");
  EXPECT_THAT(problem({out, by_value("scale", i32, {1}), pair}),
              HasSubstr("1 value of type i32 (4 bytes)"));
  EXPECT_THAT(problem({out, by_value("scale", f64, {1}), pair}),
              HasSubstr("1 value of type f64 (8 bytes)"));
  EXPECT_THAT(problem({out, scale, by_value("pair", i32, {1, 2, 3})}),
              EndsWith("3 values of type i32 (12 bytes), "
                       "but the kernel takes a struct of 8 bytes there"));
}

TEST_F(HostProblem, RefusesImpossibleLaunches) {
  const auto problem = [&](const Launch& launch) {
    test_case.steps = {{launch}};
    return problem_of(run("() {}", {}));
  };
  EXPECT_EQ(problem(threads(1024)), "");
  EXPECT_THAT(problem(threads(1025)), HasSubstr("block[0] is 1025, outside 1 to 1024"));
  EXPECT_THAT(problem(threads(1, 0)), HasSubstr("grid[0] is 0, outside 1 to 2147483647"));
  EXPECT_THAT(problem({.block = {64, 32, 1}}), HasSubstr("a block has 2048 threads"));
  EXPECT_THAT(problem({.shared_bytes = 1 << 20}), HasSubstr("shared_bytes is 1048576"));
}

TEST_F(HostProblem, EndsAnEndlessKernel) {
  settings.limits.seconds = 0.2;
  EXPECT_EQ(problem_of(run("(volatile int* out) { while (*out) {} }", {output(i32, 1)})),
            "the kernel's host build " + describe({Ending::Kind::timed_out, 0, settings.limits}) +
                advice);
}

TEST_F(HostProblem, NamesADivisionByZero) {
#ifndef __x86_64__
  GTEST_SKIP() << "only x86 traps on it";
#endif
  EXPECT_THAT(problem_of(run("(int* x) { x[0] /= x[1]; }", {input("x", i32, {1, 0})})),
              HasSubstr("thread: [0,0,0] divides an integer by zero"));
}

TEST_F(HostProblem, NamesBothSidesOfADeadlock) {
  test_case.steps = {{threads(32)}};
  EXPECT_EQ(problem_of(run("() { if (threadIdx.x == 3) __syncthreads(); else __syncwarp(); }", {})),
            "the kernel deadlocks: block: [0,0,0], thread: [0,0,0] waits in a warp operation with "
            "mask 0xffffffff, and lane 3 at __syncthreads" +
                advice);
  EXPECT_THAT(problem_of(run("() { __syncwarp(threadIdx.x == 1 ? 3 : ~0u); }", {})),
              HasSubstr("lane 1 in one with mask 0x00000003"));
  EXPECT_THAT(problem_of(run("() { __syncwarp(1); }", {})),
              HasSubstr("thread: [1,0,0] is not in the mask 0x00000001"));
}

class HostFault : public HostFixture {
 protected:
  /// "CLASS: MESSAGE" for statements that have four ints in `in` and in `out`.
  std::string fault_of(const std::string& statements) {
    const Expectation expectation = run("(int* out, int* in) {\n" + statements + "}",
                                        {output(i32, 4), input("in", i32, {0, 1, 2, 3})});
    EXPECT_EQ(problem_of(expectation), "");
    EXPECT_EQ(expectation.buffers.empty(), expectation.fault.has_value());
    return expectation.fault
               ? fmt::format("{}: {}", name_of(*expectation.fault), expectation.fault_message)
               : "";
  }
};

TEST_F(HostFault, AssertGivesTheDriversLine) {
  test_case.steps = {{threads(8, 2)}};
  EXPECT_EQ(fault_of("assert(blockIdx.x * threadIdx.x < 5);"),
            "assert: test.cu:2: void k(int *, int *): block: [1,0,0], thread: [5,0,0] Assertion "
            "`blockIdx.x * threadIdx.x < 5` failed.");
  test_case.program.options = {"-DNDEBUG"};
  EXPECT_EQ(fault_of("assert(false);"), "");
}

TEST_F(HostFault, Trap) {
  EXPECT_EQ(fault_of("__trap();"), "trap: block: [0,0,0], thread: [0,0,0] traps");
}

TEST_F(HostFault, AnAccessOutsideABufferNamesIt) {
  EXPECT_EQ(fault_of("out[3] = in[3]; assert((size_t)out % 256 == 0);"), "");
  EXPECT_EQ(fault_of("out[4] = in[4];"),
            "illegal-address: the kernel writes byte 16 of 'out', which has 16 bytes");
  EXPECT_EQ(fault_of("*out = in[4];"),
            "illegal-address: the kernel reads outside 'in', which has 16 bytes");
  EXPECT_THAT(fault_of("in[-1] = 0;"), EndsWith("writes byte -1 of 'in', which has 16 bytes"));
  EXPECT_EQ(fault_of("*out = in[1000];"),
            "illegal-address: block: [0,0,0], thread: [0,0,0] accesses byte 4000 of 'in', which "
            "has 16 bytes");
  test_case.steps[0].launch.shared_bytes = 8;
  EXPECT_THAT(fault_of("extern __shared__ int tile[]; tile[2] = 0;"),
              EndsWith("byte 8 of dynamic shared memory, which has 8 bytes"));
}

TEST_F(HostFault, WildAccessesAndRunawayRecursion) {
  EXPECT_THAT(fault_of("*(int*)nullptr = 1;"), EndsWith("an address outside every buffer"));
  EXPECT_THAT(fault_of("k(out, in); ++*in;"), StartsWith("illegal-address"));
}

TEST_F(HostFault, AMisalignedAccess) {
  EXPECT_EQ(fault_of("*(int2*)out = *(int2*)(in + 2);"), "");
  EXPECT_EQ(fault_of("*(int2*)out = *(int2*)(in + 1);"),
            "misaligned-address: block: [0,0,0], thread: [0,0,0] makes a misaligned access to byte "
            "4 of 'in', which has 16 bytes");
}

using Poison = HostFixture;

TEST_F(Poison, MarksWhatStaysUnwritten) {
  const Expectation expectation =
      run("(unsigned* out, int* all) { out[0] = 0xdededede; out[2] = *all = 1; }",
          {output(u32, 3), output(i32, 1, "all")});
  EXPECT_THAT(first_buffer(expectation), ElementsAre(0xdededede, 0xdededede, 1));
  EXPECT_THAT(expectation.buffers.at(0).unwritten, ElementsAre(false, true, false));
  EXPECT_THAT(expectation.buffers.at(1).unwritten, IsEmpty());
}

TEST_F(Poison, StaysInThePartsOfAnElementThatAreNotWritten) {
  const Expectation expectation =
      run("(unsigned* out, char* real) { *out = *out & ~31u | 7; real[3] = 0; }",
          {output(u32, 1), output(f32, 1, "real")});
  EXPECT_THAT(first_buffer(expectation), ElementsAre(0xdededec7));
  EXPECT_EQ(expectation.buffers.at(1).values[0], 0x00dedede);
  EXPECT_THAT(expectation.buffers.at(0).unwritten, IsEmpty());
}

TEST_F(Poison, ShowsWhichBufferIsReadBeforeItIsWritten) {
  for (const std::string statement : {"*out = 1; *sum += 1;", "*out = *sum > 0;", "*sum = ~*sum;",
                                      "*in = *sum;", "*out = *sum;", "assert(*sum < 0);"}) {
    EXPECT_EQ(problem_of(run("(int* out, int* sum, int* spare, int* in) {" + statement + "}",
                             {output(i32, 1), output(i32, 1, "sum"), output(i32, 1, "spare"),
                              input("in", i32, {0})})),
              "the kernel reads 'sum' before it writes it; give that buffer an `input`")
        << statement;
  }
  EXPECT_THAT(problem_of(run("(float* out) { *out = fabsf(*out); }", {output(f32, 1)})),
              HasSubstr("reads 'out'"));
}

TEST_F(Poison, IsNotBlamedForAResultThatVariesByItself) {
  EXPECT_THAT(
      problem_of(run("(int* out) { int getpid(); *out = getpid(); }", {input("out", i32, {0})})),
      HasSubstr("differs from run to run"));
}

TEST_F(Poison, TheSecondRunHasFreshGlobals) {
  EXPECT_THAT(first_buffer(run_source(R"(
    __device__ int runs;
    __constant__ int steps[] = {3, 4};
    extern "C" __global__ void k(int* out) { *out = runs += steps[1]; })",
                                      {output(i32, 1)})),
              ElementsAre(4));
}

TEST_F(Poison, OutputsAreUninitialisedChangedOrGivenATolerance) {
  BufferSpec loose = input("loose", f32, {1});
  loose.rule.tolerance.kind = Tolerance::Kind::ulp;
  const Expectation expectation =
      run("(int* out, int* changed, float* loose, int* same, int n) { ++*changed; }",
          {output(i32, 1), input("changed", i32, {1}), loose, input("same", i32, {1}),
           by_value("n", i32, {1})});
  const auto is_output = testing::Field(&ExpectedBuffer::is_output, true);
  EXPECT_THAT(expectation.buffers,
              ElementsAre(is_output, is_output, is_output, Not(is_output), Not(is_output)));
}

}  // namespace
}  // namespace kerndiff
