// Divergence, calls, and the functions of the device runtime.

#include <fmt/core.h>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// A global variable that holds `text`.
std::string string_variable(const std::string& name, const std::string& text) {
  std::string bytes;
  for (const char character : text) {
    bytes += std::to_string(character) + ", ";
  }
  return fmt::format(".global .b8 {}[] = {{{}0}};\n", name, bytes);
}

/// Calls `function` with 64-bit arguments, and leaves its 64-bit result in %rd0.
std::string call(const std::string& function, const std::vector<std::string>& arguments,
                 bool has_result = true) {
  std::string text = "{ .param .b64 result;";
  std::string list;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    text += fmt::format(".param .b64 p{0}; st.param.b64 [p{0}], {1};", index, arguments[index]);
    list += fmt::format("{}p{}", index == 0 ? "" : ", ", index);
  }
  const std::string prototype = function.starts_with('%') ? ", prototype" : "";
  return text + fmt::format("call {} {}, ({}){}; {} }}", has_result ? "(result)," : "", function,
                            list, prototype, has_result ? "ld.param.b64 %rd0, [result];" : "");
}

TEST(Branches, EachThreadTakesItsOwnPathThroughALoop) {
  const Words steps = results_of(R"(
      add.u32 %r1, %thread, 1;
      mov.u32 %r0, 0;
    again:
      setp.eq.u32 %p0, %r1, 1;
      @%p0 bra done;
      add.u32 %r0, %r0, 1;
      and.b32 %r2, %r1, 1;
      setp.eq.u32 %p1, %r2, 0;
      @!%p1 bra odd;
      shr.u32 %r1, %r1, 1;
      bra.uni again;
    odd:
      mad.lo.u32 %r1, %r1, 3, 1;
      bra again;
    done:)",
                                 {100, 7});
  EXPECT_EQ(steps, tabulate(700, [](unsigned thread) {
              unsigned count = 0;
              for (unsigned value = thread + 1; value != 1; ++count) {
                value = value % 2 == 0 ? value / 2 : value * 3 + 1;
              }
              return count;
            }));
}

TEST(Branches, ThreadsMeetAgainAfterDiverging) {
  EXPECT_THAT(results_of(R"(
      mov.u32 %r1, %thread;
    again:
      sub.u32 %r1, %r1, 1;
      setp.ge.s32 %p0, %r1, 0;
      @%p0 bra again;
      activemask.b32 %r0;)",
                         {64}),
              Each(0xffff'ffff));
}

TEST(Branches, ATableSendsEachThreadToItsEntry) {
  const std::string body = R"(
      table: .branchtargets second, first;
      brx.idx %thread, table;
      first: mov.u32 %r0, 10; bra done;
      second: mov.u32 %r0, 20;
      done:)";
  EXPECT_THAT(results_of(body, {2}), ElementsAre(20, 10));
  EXPECT_EQ(run(kernel(body), {0}, {3}).code, CUDA_ERROR_INVALID_PC);
}

TEST(Branches, InnerScopesHaveTheirOwnRegistersAndLabels) {
  EXPECT_THAT(results_of(R"(
      mov.u32 %r0, 1;
      { .reg .b32 %r<4>; mov.u32 %r0, 2; bra skip; trap; skip: }
      { bra skip; trap; skip: add.u32 %r0, %r0, 10; })"),
              Each(11));
}

TEST(Progress, ASpinLockEnds) {
  // The holder leaves the loop first, and the others must step aside for it.
  const Result result = run(kernel(R"(
    acquire:
      atom.cas.b32 %r0, [%data], 0, 1;
      setp.ne.u32 %p0, %r0, 0;
      @%p0 bra acquire;
      ld.u32 %r1, [%data+4];
      add.u32 %r1, %r1, 1;
      st.u32 [%data+4], %r1;
      membar.gl;
      atom.exch.b32 %r0, [%data], 0;)"),
                            {0, 0}, {96, 3});
  EXPECT_THAT(result.data, ElementsAre(0, 288));
}

TEST(Progress, AThreadCanWaitWithPlainLoadsForOneThatIsAhead) {
  const Result result = run(kernel(R"(
      setp.eq.u32 %p0, %thread, 5;
      @%p0 bra signal;
    wait:
      ld.u32 %r0, [%data];
      setp.eq.u32 %p1, %r0, 0;
      @%p1 bra wait;
      red.add.u32 [%data+4], %r0;
      exit;
    signal:
      st.u32 [%data], 2;)"),
                            {0, 0}, {32});
  EXPECT_THAT(result.data, ElementsAre(2, 62));
}

TEST(Progress, SurvivorsDoNotWaitForeverForAThreadThatFaulted) {
  const Result result = run(kernel(R"(
    acquire:
      atom.exch.b32 %r0, [%data], 1;
      setp.ne.u32 %p0, %r0, 0;
      @%p0 bra acquire;
      trap;)"),
                            {0}, {2});
  EXPECT_EQ(result.code, CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(result.message, "trap; block: [0,0,0], thread: [0,0,0]");
}

std::string function(const std::string& name, const std::string& body) {
  return fmt::format(R"(.func (.param .b64 out) {}(.param .b64 in) {{
      .reg .b64 %rd<4>; .reg .pred %p;
      ld.param.b64 %rd0, [in];
      {}
      st.param.b64 [out], %rd0;
      ret;
    }})",
                     name, body);
}

TEST(Calls, RecursionKeepsEachThreadsRegistersAndLocals) {
  const std::string fibonacci = function(
      "fibonacci",
      ".local .u64 kept; setp.lt.u64 %p, %rd0, 2; @%p bra done;"
      "sub.u64 %rd1, %rd0, 1; sub.u64 %rd2, %rd0, 2;" +
          call("fibonacci", {"%rd1"}) + "st.local.u64 [kept], %rd0;" + call("fibonacci", {"%rd2"}) +
          "ld.local.u64 %rd1, [kept]; add.u64 %rd0, %rd0, %rd1; done:");
  EXPECT_THAT(results_of("cvt.u64.u32 %rd1, %thread;" + call("fibonacci", {"%rd1"}) +
                             "cvt.u32.u64 %r0, %rd0;",
                         {12}, fibonacci),
              ElementsAre(0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89));
}

TEST(Calls, ACalleeCanUseItsCallersLocals) {
  EXPECT_THAT(results_of(".local .u32 x; cvta.local.u64 %rd1, x;" + call("set", {"%rd1"}) +
                             "ld.local.u32 %r0, [x];",
                         {3}, function("set", ".local .u32 y[9]; st.u32 [%rd0], %tid.x;")),
              ElementsAre(0, 1, 2));
}

TEST(Calls, APointerMayDifferBetweenThreads) {
  const std::string functions = function("twice", "add.u64 %rd0, %rd0, %rd0;") +
                                function("square", "mul.lo.u64 %rd0, %rd0, %rd0;") +
                                ".global .u64 table[4] = {square, twice, square, 24};";
  const std::string body = R"(
      prototype: .callprototype (.param .b64 _) _ (.param .b64 _);
      mad.wide.u32 %rd1, %thread, 8, table;
      ld.global.u64 %rd1, [%rd1];)" +
                           call("%rd1", {"5"}) + "cvt.u32.u64 %r0, %rd0;";
  EXPECT_THAT(results_of(body, {3}, functions), ElementsAre(25, 10, 25));
  const Result wild = run(kernel(body, functions), {0}, {4});
  EXPECT_EQ(wild.code, CUDA_ERROR_INVALID_PC);
  EXPECT_THAT(wild.message, HasSubstr("a call of 0x18, which is not a function"));
}

TEST(Calls, RunawayRecursionIsAFault) {
  const Result result =
      run(kernel(call("forever", {"0"}), function("forever", call("forever", {"0"}))), {0}, {33});
  EXPECT_EQ(result.code, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_THAT(result.message, HasSubstr("stack overflow in a call of forever"));
  EXPECT_EQ(result.faulting_threads, 33);
}

/// A kernel that goes `depth` calls deep, with `locals` in each frame.
std::string descent(unsigned depth, const std::string& locals = "") {
  const std::string down = locals +
                           "setp.eq.u64 %p, %rd0, 0; @%p bra done; sub.u64 %rd1, %rd0, 1;" +
                           call("down", {"%rd1"}) + "done:";
  return kernel(call("down", {std::to_string(depth)}), function("down", down));
}

TEST(Calls, RecursionHasAGpusStack) {
  EXPECT_EQ(run(descent(64), {0}).code, CUDA_SUCCESS);
  const Result deep = run(descent(65), {0});
  EXPECT_EQ(deep.code, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_THAT(deep.message, HasSubstr("with a stack of 1024 bytes (raise `stack_bytes`"));
  EXPECT_EQ(run(descent(5, ".local .b8 table[256];"), {0}).code, CUDA_ERROR_ILLEGAL_ADDRESS);

  const ScopedContext context;
  ASSERT_EQ(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 32768), CUDA_SUCCESS);
  EXPECT_EQ(run(descent(2000), {0}).code, CUDA_SUCCESS);
}

TEST(Calls, NeitherALargeFrameNorADebugBuildOverflowsIt) {
  EXPECT_EQ(run(descent(0, ".local .b8 table[65536];"), {0}).code, CUDA_SUCCESS);
  std::string debug = descent(200, ".local .b8 table[256];");
  debug.insert(debug.find("\n.address_size"), ", debug");
  EXPECT_EQ(run(debug, {0}).code, CUDA_SUCCESS);
}

TEST(Calls, TakeRegistersAndConstantsAsWellAsParameters) {
  const std::string sum = R"(.extern .func malloc();
      .func (.param .b32 total) sum(.param .b32 a, .param .b64 b, .param .f32 c) {
        .reg .b32 %x, %y;
        ld.param.u32 %x, [a];
        ld.param.u32 %y, [b+4]; add.u32 %x, %x, %y;
        ld.param.f32 %y, [c]; cvt.rzi.u32.f32 %y, %y; add.u32 %x, %x, %y;
        st.param.u32 [total], %x;
      })";
  EXPECT_THAT(results_of("mov.u32 %r0, 9; setp.ne.u32 %p0, %thread, 1;"
                         "@%p0 call (%r0), sum, (%thread, 0x1400000000, 0f43960000);",
                         {3}, sum),
              ElementsAre(320, 9, 322));
  EXPECT_THAT(
      results_of("call (%rd0), malloc, (4); st.u32 [%rd0], 5; ld.u32 %r0, [%rd0];", {}, sum),
      ElementsAre(5));
}

TEST(Calls, DoNotInheritTheArgumentOrTheResultOfAnEarlierOne) {
  const std::string functions = R"(
      .func (.param .b64 y) same(.param .b64 x) { .reg .b64 %x; ld.param.b64 %x, [x]; st.param.b64 [y], %x; }
      .func (.param .b64 y) silent(.param .b64 x) { ret; })";
  const auto after_a_call = [&](const std::string& second) {
    return results_of(call("same", {"7"}) + second + "cvt.u32.u64 %r0, %rd0;", {}, functions);
  };
  EXPECT_THAT(after_a_call(call("same", {"8"})), ElementsAre(8));
  EXPECT_THAT(after_a_call(call("silent", {"7"})), ElementsAre(0xdeadbeef));
  EXPECT_THAT(after_a_call("{ .param .b64 y; .param .b64 x; call (y), same, (x);"
                           "ld.param.b64 %rd0, [y]; }"),
              ElementsAre(0xdeadbeef));
}

TEST(Calls, WithAnArgumentThatPtxasRefusesAreInvalid) {
  const std::string callee = ".func f(.param .b32 a) { ret; }";
  EXPECT_EQ(run(kernel("call f, (param0);", callee), {0}).code, CUDA_ERROR_INVALID_PTX);
  EXPECT_EQ(run(kernel(".param .b8 param0[0]; call f, (param0);", callee), {0}).code,
            CUDA_ERROR_INVALID_PTX);
}

TEST(Calls, AMissingFunctionIsNamedWhenItIsCalled) {
  const std::string declaration = ".extern .func cudaMalloc(.param .b64 size);";
  EXPECT_EQ(run(kernel("ret;" + call("cudaMalloc", {"1"}, false), declaration), {0}).code,
            CUDA_SUCCESS);
  const Result result = run(kernel(call("cudaMalloc", {"1"}, false), declaration), {0});
  EXPECT_EQ(result.code, CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(result.message, "the emulator lacks the external function cudaMalloc");
}

TEST(DeviceRuntime, AFailedAssertionReadsAsTheDriversDoes) {
  const std::string declarations =
      ".extern .func __assertfail();" + string_variable("text", "i < 5") +
      string_variable("file", "k.cu") + string_variable("name", "void k(int *)");
  const Result result =
      run(kernel("setp.lt.u32 %p0, %thread, 5; @%p0 ret;" +
                     call("__assertfail", {"text", "file", "12", "name", "1"}, false),
                 declarations),
          {0}, {4, 3});
  EXPECT_EQ(result.code, CUDA_ERROR_ASSERT);
  EXPECT_EQ(result.message,
            "k.cu:12: void k(int *): block: [1,0,0], thread: [1,0,0] Assertion `i < 5` failed.");
  EXPECT_EQ(result.faulting_threads, 7);
}

TEST(DeviceRuntime, PrintfReadsAlignedArguments) {
  const std::string declarations = ".extern .func vprintf();" + string_variable("word", "abc") +
                                   string_variable("format", "%d %5.2f|%*llx|%.2s %c 100%% %q\n");
  testing::internal::CaptureStdout();
  const Words counts = results_of(R"(
      .local .align 8 .b8 values[44];
      st.local.u32 [values], -3;
      st.local.f64 [values+8], 1.5;
      st.local.u32 [values+16], -11;
      st.local.u64 [values+24], 0xab00000000;
      st.local.u64 [values+32], word;
      add.u32 %r1, %thread, 120;
      st.local.u32 [values+40], %r1;
      cvta.local.u64 %rd1, values;)" + call("vprintf", {"format", "%rd1"}) +
                                      "cvt.u32.u64 %r0, %rd0;",
                                  {2}, declarations);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "-3  1.50|ab00000000 |ab x 100% %q\n-3  1.50|ab00000000 |ab y 100% %q\n");
  EXPECT_THAT(counts, Each(6));
}

TEST(DeviceRuntime, PrintfLeavesWhatAGpuDoesNotConvert) {
  const auto printed = [](const std::string& format) {
    testing::internal::CaptureStdout();
    results_of(
        call("vprintf", {"format", "zeros"}), {},
        ".extern .func vprintf(); .global .u64 zeros[40];" + string_variable("format", format));
    return testing::internal::GetCapturedStdout();
  };
  EXPECT_EQ(printed("%zu %jd %td %lu"), "%zu %jd %td 0");
  std::string many;
  for (int count = 0; count < 32; ++count) {
    many += "%d";
  }
  EXPECT_EQ(printed(many + " %5d%%"), std::string(32, '0') + " %5d%");
}

TEST(DeviceRuntime, TheHeapHasTheContextsLimit) {
  const auto gets_block = [] {
    return results_of(call("malloc", {"9<<20"}) + "set.ne.u32.u64 %r0, %rd0, 0;", {},
                      ".extern .func malloc();")
               .at(0) != 0;
  };
  EXPECT_FALSE(gets_block());
  const ScopedContext context;
  ASSERT_EQ(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 16 << 20), CUDA_SUCCESS);
  EXPECT_TRUE(gets_block());
}

TEST(DeviceRuntime, HeapBlocksHaveBoundsAndALifetime) {
  const std::string heap = ".extern .func malloc(); .extern .func free();";
  const std::string allocate = call("malloc", {"8"});
  const std::string release = call("free", {"%rd0"}, false);
  EXPECT_THAT(
      results_of(allocate + "st.u32 [%rd0+4], %thread; ld.u32 %r0, [%rd0+4];" + release, {3}, heap),
      ElementsAre(0, 1, 2));
  EXPECT_THAT(results_of(call("malloc", {"1<<30"}) + "popc.b64 %r0, %rd0;" + release, {}, heap),
              Each(0));
  EXPECT_THAT(run(kernel(allocate + "st.u32 [%rd0+8], 0;", heap), {0}).message,
              HasSubstr("offset 8 of the 8-byte heap block"));
  EXPECT_EQ(run(kernel(allocate + release + "st.u32 [%rd0], 0;", heap), {0}).code,
            CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_THAT(run(kernel(call("free", {"%data"}, false), heap), {0}).message,
              HasSubstr("which is not a heap block"));
}

TEST(Clock, IsUnspecifiedUnlessItOnlyDecidesHowLongToSleep) {
  const auto unspecified_after = [](const std::string& code) {
    return run(kernel("mov.u64 %rd0, %globaltimer; cvt.u32.u64 %r0, %rd0;" + code), {0})
        .unspecified;
  };
  const std::string sleep = "setp.lt.u32 %p0, %r0, 9; @%p0 bra done; nanosleep.u32 %r0; done:";
  EXPECT_EQ(unspecified_after(sleep), "");
  EXPECT_EQ(unspecified_after(sleep + "st.u32 [%data], %r0;"), "a read of the clock");
  EXPECT_EQ(unspecified_after(sleep + "@%p0 st.u32 [%data], 1;"), "a read of the clock");
  EXPECT_EQ(unspecified_after("nanosleep.u32 5;"), "a read of the clock");
}

/// What %r0 of thread 0 holds after `code`, under each value of the setting.
Words under_each_open_choice(const std::string& code) {
  Words results;
  for (const char* choice : {"0", "1", "2", "3"}) {
    const ScopedVariable open(variable::open, choice);
    results.push_back(results_of(code).at(0));
  }
  return results;
}

TEST(OpenResults, ChangeWithTheSetting) {
  const std::string elapsed = "mov.u32 %r1, %clock; mov.u32 %r2, %clock; sub.u32 %r0, %r2, %r1;";
  for (const std::string& code : std::vector<std::string>{
           "mov.u32 %r0, %globaltimer_lo;",
           "mov.u64 %rd0, %clock64; mov.b64 {%r1, %r0}, %rd0;",
           "and.b32 %r0, %clock, 1;",
           elapsed,
           elapsed + "and.b32 %r0, %r0, 1;",
           elapsed + "shr.u32 %r0, %r0, 20;",
           "div.u32 %r0, 7, 0;",
           "rem.s32 %r0, 0x80000000, -1;",
           "div.u32 %r1, 7, 0; div.u32 %r2, 8, 0; sub.u32 %r0, %r1, %r2;",
           "shfl.sync.idx.b32 %r0, 1, 20, 31, -1;",
           "vote.sync.ballot.b32 %r0, 1, 2;",
       }) {
    const Words results = under_each_open_choice(code);
    EXPECT_THAT(results, testing::Contains(testing::Ne(results[0]))) << code;
  }
}

TEST(OpenResults, LeaveTheRestAloneAndClocksRising) {
  EXPECT_THAT(under_each_open_choice("div.u32 %r1, 7, 0; div.u32 %r0, 7, 2;"), testing::Each(3));
  EXPECT_THAT(under_each_open_choice("mov.u64 %rd0, %clock64; mov.u64 %rd1, %clock64;"
                                     "set.gt.u32.s64 %r0, %rd1, %rd0;"),
              testing::Each(~0U));
}

}  // namespace
}  // namespace kerndiff::emulator::test
