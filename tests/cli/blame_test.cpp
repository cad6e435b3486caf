// `kerndiff blame`, on kernels that are at fault and on compilers and mock GPUs that are.

#include <fmt/core.h>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

constexpr const char* out_and_in = R"({"name": "out", "type": "i32", "count": 4},
    {"name": "in", "type": "i32", "input": [2147483647, -2, 3, 4]})";

class Blaming : public Program {
 protected:
  static Outcome outcome_of(Words arguments) {
    for (const auto& [flag, value] :
         {std::pair{"--toolkit", "13.0.88"}, {"--driver", "emulator"}, {"--control", "none"}}) {
      if (std::ranges::count(arguments, flag) == 0) {
        arguments.insert(arguments.end(), {flag, value});
      }
    }
    arguments.insert(arguments.begin(), "blame");
    return run_program(command(arguments));
  }

  static Json blame(Words arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = outcome_of(arguments);
    EXPECT_EQ(outcome.err, "");
    return Json::parse(outcome.out);
  }

  /// On four threads, with `i` as the thread and the body from line 3.
  std::string kernel(const std::string& body, const std::string& args = out_and_in,
                     const std::string& type = "int") {
    return write_case(
        fmt::format("__global__ void k({0}* out, {0}* in) {{\n  int i = threadIdx.x;\n  {1}\n}}\n",
                    type, body),
        R"("launch": {"grid": 1, "block": 4}, "args": [)" + args + "]");
  }

  void expect_blame(const Json& found, const std::string& side, const std::string& words) {
    EXPECT_EQ(found["side"], side) << found.dump(2);
    EXPECT_THAT(found["reason"].get<std::string>(), HasSubstr(words)) << found.dump(2);
  }

  static std::string lookup(const Json& list, const char* key, const char* name,
                            const char* field) {
    const auto found =
        std::ranges::find_if(list, [&](const Json& one) { return one[key] == name; });
    return found == list.end() ? "(absent)" : (*found)[field].get<std::string>();
  }

  static std::string driver(const char* name) {
    return installed_path(fmt::format("tests/lib{}.so", name));
  }
};

TEST_F(Blaming, ASignedOverflowIsTheKernels) {
  expect_blame(blame({kernel("out[i] = (in[i] + 1) / 2 > in[i] / 4;")}), "kernel",
               "k.cu:3: signed integer overflow");
}

TEST_F(Blaming, AnUninitialisedValueIsTheKernels) {
  expect_blame(blame({kernel("int x; if (in[i] == 3) x = 5; out[i] = x;")}), "kernel",
               "uninitialised value, from 'x', ends up in byte 0 of 'out'");
}

TEST_F(Blaming, ARaceInSharedMemoryIsTheKernels) {
  const Json found = blame({kernel("__shared__ int s[4]; s[i] = in[i]; out[i] = s[3 - i];")});
  EXPECT_EQ(found["side"], "kernel");
  EXPECT_EQ(lookup(found["evidence"], "check", "emulator's hazards", "finding"), "objects");
}

TEST_F(Blaming, ALostUpdateOfABufferIsTheKernels) {
  const Json found = blame({kernel("in[2] += 1; out[i] = 1;")});
  expect_blame(found, "kernel", "races with");
  EXPECT_THAT(lookup(found["evidence"], "check", "races on buffers", "detail"),
              HasSubstr("a race on byte 8 of 'in'"));
}

TEST_F(Blaming, DifferentWritesToOnePlaceAreTheKernels) {
  const Json found = blame({kernel("out[0] = i;")});
  expect_blame(found, "kernel", "races with");
  EXPECT_THAT(lookup(found["evidence"], "check", "races on buffers", "detail"),
              HasSubstr("writes another value"));
}

TEST_F(Blaming, AResultThatHangsOnTheOrderOfAtomicsIsTheKernels) {
  expect_blame(blame({kernel("out[i] = atomicAdd(&in[2], 1);")}), "kernel", "opposite order");
}

TEST_F(Blaming, AnOverrunOfASharedArrayIsSeenOnTheHost) {
  const Json found = blame(
      {kernel("__shared__ int s[4]; int* p = s; p[i + 1] = 1; __syncthreads(); out[i] = p[1];")});
  EXPECT_EQ(found["side"], "kernel");
  EXPECT_THAT(lookup(found["evidence"], "check", "ASan and UBSan", "detail"), HasSubstr("k.cu:3"));
}

TEST_F(Blaming, SoundUseOfThreadsAndWrappingIntrinsicsRaisesNoObjection) {
  const Outcome outcome = outcome_of({kernel(R"(
      __shared__ int s[4];
      s[i] = in[i];
      out[i] = i;
      __syncthreads();
      int mine = __shfl_xor_sync(15, s[3 - i], 1) ^ out[3 - i];
      __syncwarp(15);
      out[i] = mine;
      in[1] = 7;
      __syncthreads();
      atomicAdd(&in[0], 5);)")});
  EXPECT_THAT(outcome.out, AllOf(StartsWith("k: nothing to blame: the case does not fail\n"),
                                 Not(HasSubstr("not checked"))));
  EXPECT_EQ(outcome.ending.code, 1);
}

TEST_F(Blaming, WhereGccAndClangDisagreeItIsTheReference) {
  // C++ leaves the order of a call's arguments open.
  expect_blame(blame({kernel("int n = 0; auto next = [&] { return ++n; };"
                             "out[i] = [](int a, int b) { return a - b; }(next(), next());")}),
               "reference", "g++ and clang disagree");
}

TEST_F(Blaming, AHostBuildThatItsOptimiserChangesIsTheReferenceAndNoRace) {
  const Json found =
      blame({kernel("\n#ifdef __OPTIMIZE__\nout[i] = 1;\n#else\nout[i] = 2;\n#endif")});
  expect_blame(found, "reference", "unoptimised, out[0] is 2, not 1");
  EXPECT_EQ(lookup(found["evidence"], "check", "races on buffers", "finding"), "clear");
}

TEST_F(Blaming, StatedValuesThatTheHostBuildContradictsAreTheReference) {
  expect_blame(blame({kernel("out[i] = in[i];", R"(
                   {"name": "out", "type": "i32", "expected": [1, 2, 3, 5]},
                   {"name": "in", "type": "i32", "input": [1, 2, 3, 4]})")}),
               "reference", "on the host, out[3] is 4, not 5");
}

TEST_F(Blaming, WrongCodeIsTheFrontHalfsAndHasWorkarounds) {
  const Outcome outcome = outcome_of({"faults/bitfield_after_copy"});
  EXPECT_EQ(outcome.ending.code, 0);
  EXPECT_THAT(outcome.out,
              AllOf(StartsWith("faults/bitfield_after_copy: NVRTC's front end or NVVM is at fault"),
                    testing::ContainsRegex("not checked +GPU"),
                    testing::ContainsRegex("avoids it +arch sm_100"),
                    testing::ContainsRegex("same failure .*arch sm_90")));
}

TEST_F(Blaming, TheFewestOptionsThatProvokeAFaultAreFound) {
  const Json found = blame({"faults/debug_compile_leaks_state", "--toolkit", "13.1.80",
                            "--option-set", "more=-DUNUSED", "--control", "13.0.88"});
  EXPECT_EQ(found["side"], "front-half");
  EXPECT_EQ(found["options"]["provoking"], Json::array({"an earlier compile with -G"}));
  EXPECT_EQ(found["options"]["idle"], Json::array({"-DUNUSED"}));
  EXPECT_EQ(lookup(found["attempts"], "change", "13.0.88", "effect"), "avoids");
}

TEST_F(Blaming, AMathFunctionIsBlamedAtItsWorstInput) {
  const Json found = blame({"math/convert/double2float+const", "--input", "0x7ff0000000000001"});
  EXPECT_EQ(found["side"], "front-half") << found.dump(2);
}

TEST_F(Blaming, ACrashIsTheCompilers) {
  const Json found = blame({"faults/cluster_pointer_segv", "--toolkit", "13.1.80"});
  expect_blame(found, "front-half", "SIGSEGV");
  EXPECT_EQ(lookup(found["attempts"], "change", "-G", "effect"), "avoids");
}

TEST_F(Blaming, AnInternalErrorIsTheCompilersAsSurelyAsACrash) {
  const Json found =
      blame({"faults/stmatrix_literal_address", "--toolkit", "13.3.33", "--control", "none"});
  expect_blame(found, "back-half", "Internal compiler error");
  EXPECT_EQ(found["certain"], true);
  expect_blame(
      blame({kernel("\n#error Internal compiler error: internal error\n"), "--control", "none"}),
      "kernel", "#error");
}

TEST_F(Blaming, AByteThatTheToolkitsHeaderDropsIsNotTheKernelsFault) {
  const std::string manifest = write_case(
      R"(
      #include <cooperative_groups.h>
      #include <cooperative_groups/memcpy_async.h>
      __global__ void k(unsigned char* out, const unsigned char* in) {
        __shared__ __align__(16) unsigned char staged[4];
        auto block = cooperative_groups::this_thread_block();
        cooperative_groups::memcpy_async(block, staged, in + 2, 3);
        cooperative_groups::wait(block);
        out[0] = staged[in[1]];
      })",
      R"("options": ["-std=c++17"], "archs": ["sm_80"], "launch": {"grid": 1, "block": 1},
              "args": [{"name": "out", "type": "u8", "count": 1},
                       {"name": "in", "type": "u8", "input": [1, 2, 3, 4, 5]}])");
  EXPECT_THAT(run({manifest}).reason(),
              AllOf(StartsWith("out[0] is 0, not 5"), HasSubstr("lost a write to shared memory")));
  expect_blame(blame({manifest, "--control", "none"}), "front-half",
               "does not do what the source says");
}

TEST_F(Blaming, AnErrorOfOneReleasesPtxasIsTheBackHalfs) {
  expect_blame(blame({"faults/asm_non_ascii_window", "--control", "12.6.85"}), "back-half",
               "compiles with 12.6.85");
}

TEST_F(Blaming, AnErrorThatAnyCompilerGivesIsTheKernels) {
  const Json found = blame({kernel("out[i] = missing;"), "--control", "12.6.85"});
  expect_blame(found, "kernel", "\"missing\" is undefined");
  EXPECT_EQ(found["certain"], true);
}

TEST_F(Blaming, AnEndlessLoopIsTheKernels) {
  expect_blame(blame({kernel("while (((volatile int*)in)[i] != 0) out[i] = 1;"), "--timeout", "2"}),
               "kernel", "on the host either");
}

TEST_F(Blaming, AGpuThatAgreesWithTheEmulatorConfirmsTheFrontHalf) {
  expect_blame(blame({"faults/memcpy_tail_lost", "--driver", driver("mock_gpu")}), "front-half",
               "the emulator and the GPU agree against the reference");
}

TEST_F(Blaming, AGpuThatAloneDiffersIsTheBackHalf) {
  expect_blame(blame({kernel("out[i] = __mulhi(in[i], in[1]);"), "--driver", driver("skewed_gpu")}),
               "back-half", "the GPU alone differs");
}

TEST_F(Blaming, WithoutAHostBuildTheAnswerIsOnlyProbable) {
  const Json found =
      blame({kernel(R"(asm("mul.hi.s32 %0, %1, %1;" : "=r"(out[i]) : "r"(in[i]));)", R"(
                 {"name": "out", "type": "i32", "expected": [0, 0, 0, 0]},
                 {"name": "in", "type": "i32", "input": [-1, -2, -3, -4]})"),
             "--driver", driver("skewed_gpu")});
  EXPECT_EQ(found["side"], "back-half");
  EXPECT_EQ(found["certain"], false);
  EXPECT_EQ(lookup(found["evidence"], "check", "host build", "detail"),
            "the host cannot build inline PTX");
}

TEST_F(Blaming, BadInputGetsAClearMessage) {
  EXPECT_THAT(outcome_of({"faults/*"}).err, HasSubstr("; give one"));
  EXPECT_THAT(outcome_of({"faults/mul24_widen", "--toolkit", "13.0.88,13.1.80"}).err,
              HasSubstr("--toolkit: that names 2 releases"));
}

}  // namespace
}  // namespace kerndiff
