// One launch on several host threads must give all that it gives on one.

#include <fmt/core.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <filesystem>
#include <random>
#include <tuple>
#include <utility>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

/// Blocks of 96 threads have words that straddle cache lines and pages.
constexpr Shape many_blocks{.threads = 96, .blocks = 403};
constexpr unsigned grid_threads = many_blocks.threads * many_blocks.blocks;

constexpr const char* device_runtime = R"(
    .extern .func (.param .b32 n) vprintf(.param .b64 format, .param .b64 arguments);
    .extern .func (.param .b64 block) malloc(.param .b64 size);
    .extern .func free(.param .b64 block);
    .global .b8 format[4] = {37, 100, 10, 0};
    .global .u32 late[64];)";

/// The first thread of each block prints the word at %mine.
constexpr const char* print_mine = R"(
    setp.eq.u32 %p9, %tid.x, 0; mov.u64 %rd9, format;
    @%p9 call (%r9), vprintf, (%rd9, %mine);)";

/// Takes long enough for host threads to overlap, and leaves a hash of the thread in %r0.
constexpr const char* churn = R"(
    mov.u32 %r0, %thread; mov.u32 %r8, 0;
    churn: mad.lo.u32 %r0, %r0, %r0, 12345; xor.b32 %r0, %r0, %thread;
    add.u32 %r8, %r8, 1; setp.lt.u32 %p8, %r8, 40; @%p8 bra churn;)";

/// Stands in for standard output, and notes how many threads the process has at each write.
class Terminal {
 public:
  Terminal() : saved_(std::exchange(stdout, fopencookie(this, "w", {.write = write}))) {
    std::setvbuf(stdout, nullptr, _IONBF, 0);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { std::fclose(std::exchange(stdout, saved_)); }

  static std::ptrdiff_t threads_now() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  }

  std::string text;
  std::ptrdiff_t most_threads = 0;

 private:
  static ssize_t write(void* cookie, const char* bytes, std::size_t size) {
    Terminal& terminal = *static_cast<Terminal*>(cookie);
    terminal.text.append(bytes, size);
    terminal.most_threads = std::max(terminal.most_threads, threads_now());
    return static_cast<ssize_t>(size);
  }

  FILE* saved_;
};

struct Seen {
  Result result;
  std::string output;
  std::ptrdiff_t most_threads;
  /// A thread that has been joined may still be listed, so this only tells that none was started.
  bool stayed_alone;
};

Seen run_on(const char* threads, const std::string& body, Shape shape = many_blocks) {
  static const Words data = tabulate(grid_threads * 4, [](unsigned index) {
    return index < 1024 ? 0 : (index * 2654435761U >> 9) | 0x3f00'0000;
  });
  const ScopedVariable count(variable::threads, threads);
  const std::ptrdiff_t threads_before = Terminal::threads_now();
  Terminal terminal;
  Result result = run(kernel(churn + body, device_runtime), data, shape);
  return {std::move(result), terminal.text, terminal.most_threads,
          terminal.most_threads <= threads_before};
}

auto report_of(const Result& result) {
  return std::tie(result.code, result.message, result.unspecified, result.faulting_threads,
                  result.approximated, result.fusable, result.hazard, result.barriers);
}

bool holds_in_a_child(const std::function<bool()>& check) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

/// Returns what one thread gave.
Seen expect_same_on_several(const std::string& body, CUresult code = CUDA_SUCCESS) {
  Seen alone = run_on("1", body);
  EXPECT_EQ(alone.result.code, code) << alone.result.message << '\n' << body;
  for (const char* threads : {"2", "5"}) {
    const Seen together = run_on(threads, body);
    EXPECT_EQ(report_of(together.result), report_of(alone.result)) << body;
    EXPECT_EQ(together.output, alone.output) << body;
    EXPECT_TRUE(together.result.data == alone.result.data) << threads << " threads\n" << body;
  }
  return alone;
}

TEST(Threads, IndependentBlocks) {
  expect_same_on_several("ld.u32 %r1, [%mine]; add.u32 %r1, %r1, %r0; st.u32 [%mine], %r1;");
  expect_same_on_several(
      "cvt.u64.u32 %rd0, %thread; add.u64 %rd0, %rd0, %data; st.u8 [%rd0], %r0;");
  const Seen reduction = expect_same_on_several(R"(
      .shared .u32 sum;
      st.shared.u32 [sum], 0; bar.sync 0; red.shared.add.u32 [sum], %r0; bar.sync 0;
      ld.shared.u32 %r1, [sum]; mad.wide.u32 %rd0, %ctaid.x, 4, %data; st.u32 [%rd0], %r1;)");
  EXPECT_EQ(reduction.result.barriers, 2 * many_blocks.blocks);
}

TEST(Threads, BlocksThatRace) {
  for (const int distance : {-4000, -960, 1, 960, 4000}) {
    expect_same_on_several(fmt::format(R"(
        ld.u32 %r1, [%mine+{}]; ld.u32 %r2, [%mine+16000];
        mad.lo.u32 %r1, %r1, %r0, %r2; st.u32 [%mine+16000], %r1;)",
                                       16000 + distance * 4));
  }
  expect_same_on_several("st.u32 [%data], %thread;");
}

TEST(Threads, AtomicsKeepTheirOrder) {
  const std::string bin = "and.b32 %r1, %r0, 62; mad.wide.u32 %rd0, %r1, 4, %data;";
  for (const char* atomic : {
           "red.add.u32 [%rd0], %r0;",
           "atom.exch.b32 %r2, [%rd0], %thread;",
           "cvt.rn.f32.s32 %r2, %r0; red.add.f32 [%rd0], %r2;",
           "cvt.rn.f64.s32 %rd2, %r0; sqrt.rn.f64 %rd2, %rd2; red.max.s64 [%rd0], %rd2;",
           "and.b32 %r2, %r0, 0x8fff8fff; red.add.noftz.f16x2 [%rd0], %r2;",
           "atom.add.u32 %r2, [%rd0], 1; st.u32 [%mine+4096], %r2;",
           "red.add.u32 [%rd0], 1; ld.u32 %r2, [%rd0]; st.u32 [%mine+4096], %r2;",
           ("ld.u32 %r2, [%mine]; red.add.u32 [%mine], %r2; ld.u32 %r2, [%mine];"
            "red.add.u32 [%mine], %r2; red.xor.b32 [%mine], %r0;"),
           "red.add.u32 [%mine], 7; st.u32 [%mine], %r0;",
       }) {
    expect_same_on_several(bin + atomic);
  }
}

TEST(Threads, BlocksThatWaitForEarlierOnes) {
  for (const char* strength : {".volatile", ""}) {
    const Seen chain = expect_same_on_several(fmt::format(R"(
        setp.ne.u32 %p0, %tid.x, 0; @%p0 exit;
        mad.wide.u32 %rd0, %ctaid.x, 4, %data; mov.u32 %r1, 0;
        setp.lt.u32 %p0, %ctaid.x, 10; @%p0 bra go;
        spin: ld{0}.u32 %r1, [%rd0+-40]; setp.eq.u32 %p0, %r1, 0; @%p0 bra spin;
        go: add.u32 %r1, %r1, 1; st{0}.u32 [%rd0], %r1;)",
                                                          strength));
    EXPECT_EQ(chain.result.data.at(402), 41U);
  }
}

TEST(Threads, ABufferThatOnlyALateBlockWrites) {
  expect_same_on_several(R"(
      ld.global.u32 %r1, [late]; st.u32 [%mine], %r1;
      setp.eq.u32 %p0, %ctaid.x, 208; @%p0 st.global.u32 [late], %r0;)");
}

TEST(Threads, OutputHeapAndClock) {
  const Seen printed =
      expect_same_on_several(std::string("st.u32 [%mine], %ctaid.x;") + print_mine);
  EXPECT_THAT(printed.output, testing::EndsWith("\n400\n401\n402\n"));
  expect_same_on_several(R"(
      rem.u32 %r1, %thread, 7001; setp.ne.u32 %p0, %r1, 0; @%p0 exit;
      call (%rd0), malloc, (64); shr.u64 %rd1, %rd0, 24; st.u32 [%mine], %rd1;
      setp.eq.u32 %p0, %thread, 21003; @%p0 call free, (%rd0);)");
  for (const char* choice : {"0", "1", "2", "3"}) {
    const ScopedVariable open(variable::open, choice);
    expect_same_on_several(R"(
        setp.gt.u32 %p0, %ctaid.x, 200; @%p0 mov.u32 %r0, %clock; st.u32 [%mine], %r0;
        setp.eq.u32 %p0, %tid.x, 3; @%p0 div.u32 %r0, %r0, 0; st.u32 [%mine+200000], %r0;)");
  }
}

TEST(Threads, TheReportHasTheFirstOfEachNote) {
  const Seen seen = expect_same_on_several(R"(
      setp.eq.u32 %p0, %ctaid.x, 219; @%p0 div.u32 %r0, %r0, 0;
      setp.eq.u32 %p0, %ctaid.x, 220; @%p0 div.s32 %r0, 0x80000000, -1;
      setp.eq.u32 %p0, %ctaid.x, 300; @%p0 ex2.approx.f32 %r0, %r0;)");
  EXPECT_EQ(seen.result.unspecified, "an integer division by zero");
  EXPECT_TRUE(seen.result.approximated);
}

TEST(Threads, TheFirstFaultAndWhatFollowsIt) {
  const std::string before = std::string("st.u32 [%mine], %r0; bar.sync 0;") + print_mine +
                             "setp.lt.u32 %p0, %ctaid.x, 219; @%p0 exit;";
  const Seen fault =
      expect_same_on_several(before + "st.u32 [%mine+9000000], 1;", CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_THAT(fault.result.message, testing::HasSubstr("block: [219,0,0], thread: [0,0,0]"));
  EXPECT_EQ(fault.result.faulting_threads, (many_blocks.blocks - 219) * many_blocks.threads);
  const Seen deadlock =
      expect_same_on_several(before + "bar.sync 1, 128;", CUDA_ERROR_LAUNCH_TIMEOUT);
  EXPECT_EQ(std::ranges::count(deadlock.output, '\n'), 220);
  expect_same_on_several(before + "frobnicate.u32 %r0;", CUDA_ERROR_NOT_SUPPORTED);
}

/// Pinned memory is all that a client can still read after a fault.
Words pinned_words_after(const char* threads, const std::string& body) {
  const ScopedVariable count(variable::threads, threads);
  const ScopedContext context;
  void* pinned = nullptr;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  EXPECT_EQ(cuMemAllocHost(&pinned, grid_threads * sizeof(std::uint32_t)), CUDA_SUCCESS);
  EXPECT_EQ(cuModuleLoadData(&module, kernel(churn + body).c_str()), CUDA_SUCCESS);
  EXPECT_EQ(cuModuleGetFunction(&function, module, "k"), CUDA_SUCCESS);
  std::array<void*, 1> arguments{static_cast<void*>(&pinned)};
  cuLaunchKernel(function, many_blocks.blocks, 1, 1, many_blocks.threads, 1, 1, 0, nullptr,
                 arguments.data(), nullptr);
  EXPECT_NE(cuCtxSynchronize(), CUDA_SUCCESS);
  const auto* const words = static_cast<const std::uint32_t*>(pinned);
  return {words, words + grid_threads};
}

TEST(Threads, MemoryAfterAFault) {
  for (const char* ending : {"trap;", "bar.sync 1, 128;"}) {
    const std::string body = fmt::format(
        "red.add.u32 [%mine], 1; st.u16 [%mine+2], %r0; setp.eq.u32 %p0, %ctaid.x, 219; @%p0 {}",
        ending);
    const Words expected = pinned_words_after("1", body);
    EXPECT_NE(expected.front(), 0U);
    EXPECT_TRUE(pinned_words_after("5", body) == expected) << ending;
  }
}

/// Each block adds one to what a block of an earlier batch has written through another mapping.
bool counts_through_two_mappings() {
  constexpr std::size_t granule = 2 << 20;
  constexpr unsigned blocks = 400;
  const ScopedVariable count(variable::threads, "5");
  const ScopedContext context;
  const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory = 0;
  CUdeviceptr range = 0;
  cuMemCreate(&memory, granule, &properties, 0);
  cuMemAddressReserve(&range, 2 * granule, 0, 0, 0);
  cuMemMap(range, granule, 0, memory, 0);
  cuMemMap(range + granule, granule, 0, memory, 0);
  cuMemSetAccess(range, 2 * granule, &access, 1);
  cuMemsetD32(range, 0, blocks);

  const std::string body = fmt::format(R"(
      mad.wide.u32 %rd0, %ctaid.x, 4, %data; ld.u32 %r1, [%rd0+{}]; {}
      add.u32 %r1, %r1, 1; st.u32 [%rd0+16], %r1;)",
                                       granule, churn);
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  cuModuleLoadData(&module, kernel(body).c_str());
  cuModuleGetFunction(&function, module, "k");
  std::array<void*, 1> arguments{&range};
  cuLaunchKernel(function, blocks, 1, 1, 1024, 1, 1, 0, nullptr, arguments.data(), nullptr);
  std::uint32_t last = 0;
  cuMemcpyDtoH(&last, range + blocks * sizeof last, sizeof last);
  return last == blocks / 4;
}

TEST(Threads, BlocksThatShareMemoryThroughTwoMappings) {
  EXPECT_TRUE(holds_in_a_child(counts_through_two_mappings));
}

TEST(Threads, AFaultOnAValueThatCameTooEarlyIsNoFault) {
  expect_same_on_several(R"(
      st.u32 [%mine+3840], 77;
      setp.lt.u32 %p0, %ctaid.x, 10; @%p0 exit;
      ld.u32 %r1, [%mine]; setp.ne.u32 %p0, %r1, 77; @%p0 trap;)");
}

TEST(Threads, UnwrittenStateTellsNothingOfEarlierBlocks) {
  expect_same_on_several(R"(
      .param .b32 argument;
      addc.u32 %r1, 0, 0; ld.param.u32 %r2, [argument]; add.u32 %r1, %r1, %r2;
      st.u32 [%mine], %r1; add.cc.u32 %r1, %r0, 0x80000000; st.param.u32 [argument], %r0;)");
}

TEST(Threads, OtherOrdersAndTheHazardSearch) {
  const std::string race = "ld.u32 %r1, [%mine+4000]; add.u32 %r1, %r1, %r0; st.u32 [%mine], %r1;";
  {
    const ScopedVariable blocks(variable::blocks, "backward");
    expect_same_on_several(race);
  }
  const ScopedVariable hazards(variable::hazards, "1");
  EXPECT_NE(expect_same_on_several(race).result.hazard, "");
}

/// An access of any kind and width. Most are to bytes of the thread's own, and few blocks stray.
std::string random_access(std::minstd_rand& random) {
  constexpr std::array accesses{
      "ld.u32 %r1, [%rd0]",
      "ld.u8 %r1, [%rd0+1]",
      "ld.volatile.u32 %r1, [%rd0]",
      "ld.v2.u32 {%r1, %r0}, [%rd0]",
      "st.u32 [%rd0], %r0",
      "st.u16 [%rd0+2], %r0",
      "st.u8 [%rd0+1], %r0",
      "st.v2.u32 [%rd0], {%r0, %r1}",
      "red.add.u32 [%rd0], %r0",
      "red.inc.u32 [%rd0+4], %r0",
      "atom.add.u32 %r1, [%rd0], %r0",
      "cp.async.ca.shared.global [tile], [%rd0], 8; ld.shared.u32 %r1, [tile+4]"};
  const std::string own = "mov.u32 %r2, %thread; setp.eq.u32 %p0, 0, 0;";
  const std::string some = "mov.u32 %r2, %thread; setp.lt.s32 %p0, %r0, 0;";
  const std::string stray = fmt::format(
      "mad.lo.u32 %r2, %thread, {}, {}; rem.u32 %r2, %r2, {};"
      "rem.u32 %r3, %ctaid.x, {}; setp.eq.u32 %p0, %r3, 16;",
      std::array{0, 1, 3, 1001}[random() % 4], random() % 3000, grid_threads, random() % 200 + 17);
  return fmt::format("{} mad.wide.u32 %rd0, %r2, 8, %data; @%p0 {}; mad.lo.u32 %r0, %r0, 3, %r1;\n",
                     std::array{own, own, some, stray}[random() % 4],
                     accesses[random() % accesses.size()]);
}

TEST(Threads, RandomAccesses) {
  std::minstd_rand random(1);
  for (int round = 0; round < 40; ++round) {
    std::string body = ".shared .align 8 .b8 tile[8]; mov.u32 %r1, 0;";
    for (int access = 0; access < 6; ++access) {
      body += random_access(random);
    }
    expect_same_on_several(body + "st.u32 [%mine+400000], %r0;");
  }
}

TEST(Threads, AllRoundAsTheKernelSays) {
  const std::string body =
      "cvt.rn.f32.u32 %r1, %r0; mul.rn.f32 %r1, %r1, %r1; st.u32 [%mine], %r1;";
  const Words expected = run_on("1", body).result.data;
  std::fesetround(FE_UPWARD);
  const Words got = run_on("4", body).result.data;
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(got == expected);
}

TEST(Threads, AreAsManyAsTheVariableAndTheAffinityAllow) {
  EXPECT_TRUE(run_on("1", print_mine).stayed_alone);
  EXPECT_GE(run_on("3", print_mine).most_threads, 2);
  EXPECT_TRUE(run_on("3", print_mine, {.threads = 96, .blocks = 20}).stayed_alone);

  cpu_set_t all;
  ASSERT_EQ(sched_getaffinity(0, sizeof all, &all), 0);
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_TRUE(run_on("", print_mine).stayed_alone);
  sched_setaffinity(0, sizeof all, &all);

  for (const char* bad : {"0", "two", "2x", "-1", "100000"}) {
    const Result result = run_on(bad, "").result;
    EXPECT_EQ(result.code, CUDA_ERROR_INVALID_VALUE);
    EXPECT_THAT(result.message, testing::StartsWith("KERNDIFF_EMULATOR_THREADS is "));
  }
}

TEST(Threads, AForkedChildHasItsOwn) {
  const std::string body = "st.u32 [%mine], %r0;";
  const Words expected = run_on("3", body).result.data;
  EXPECT_TRUE(holds_in_a_child([&] { return run_on("3", body).result.data == expected; }));
}

}  // namespace
}  // namespace kerndiff::emulator::test
