#include "harness/jit/compiler.hpp"

#include "tests/jit/toolkits.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* saxpy = "__global__ void k(float* y, float a) { y[0] = a * y[1] + y[2]; }";

class Compile : public InFolder {
 protected:
  Case source(const std::string& text) { return {.program = {{{folder() / "k.cu", text}}}}; }
  static Case fault(const std::string& name) { return built_in("faults/" + name); }

  /// A toolkit of this release's compiler alone.
  Toolkit bare_copy(std::string_view version, bool with_builtins) {
    const Toolkit whole = installed(version);
    fs::create_directory(folder() / "lib");
    fs::copy(whole.nvrtc, folder() / "lib");
    if (with_builtins) {
      fs::copy(whole.builtins(), folder() / "lib");
    }
    return toolkit_at(folder());
  }
};

TEST_F(Compile, EachRouteGivesItsKindOfCode) {
  const Compilation ptx = compile("12.6.85", source(saxpy));
  EXPECT_THAT(ptx.image(), AllOf(HasSubstr("V12.6.85"), HasSubstr(".target sm_80")));
  const Compilation cubin = compile("12.6.85", source(saxpy), {"sm_90", Route::cubin});
  EXPECT_THAT(cubin.image(), StartsWith("\177ELF"));
  EXPECT_THAT(cubin.ptx, HasSubstr(".target sm_90"));
}

TEST_F(Compile, ContractionCanBeForbiddenOverTheCasesOwnOption) {
  Case test_case = source(saxpy);
  test_case.program.options = {"--fmad=true"};
  EXPECT_THAT(compile("13.0.88", test_case).ptx, HasSubstr("fma.rn.f32"));
  EXPECT_THAT(Compiler(installed("13.0.88"))
                  .compile(test_case, {"sm_80"}, generous, Build::uncontracted)
                  .ptx,
              AllOf(HasSubstr("mul.rn.f32"), Not(HasSubstr("fma.rn"))));
}

TEST_F(Compile, EachReleaseUsesItsOwnLibrariesAndHeaders) {
  write("beside.h", "#include <cuda_fp16.h>\n");
  for (const char* version : {"11.8.89", "12.6.85", "13.3.33"}) {
    const Compiler compiler(installed(version));
    const std::string root = fs::canonical(compiler.toolkit().root);
    EXPECT_THAT(compiler.loaded_files(),
                AllOf(::testing::SizeIs(2), ::testing::Each(StartsWith(root))));
    const auto compile_after = [&](const std::string& first) {
      return compiler.compile(source(first + "\n#include \"beside.h\""), {"sm_80"}, generous);
    };
    EXPECT_FALSE(compile_after("").failure);
    // A clash makes the compiler say which copy of the header it read.
    EXPECT_THAT(compile_after("int __float2half;").log,
                ::testing::ContainsRegex(root + "/[a-z_0-9/-]*/cuda_fp16.h"));
  }
}

TEST_F(Compile, CodeThatDependsOnTheCompilersAddressesIsTheSameInEveryRun) {
  if (!run_program({{"setarch", "--addr-no-randomize", "true"}}).ending.succeeded()) {
    GTEST_SKIP() << "this system always randomises addresses";
  }
  // With random addresses, about one compile in four splits a load of `a` in another way.
  const Case test_case = source(R"(__global__ void k(unsigned long long* out, const int* in) {
    signed char a[12] = {1, 2};
    a[__byte_perm(a[4], in[0], a[unsigned(in[1]) % 12]) % 12] = in[2];
    memcpy(out, a, 12);
  })");
  const std::string first = compile("13.0.88", test_case).ptx;
  EXPECT_THAT(first, HasSubstr("ld.local"));
  for (int run = 0; run < 20; ++run) {
    ASSERT_EQ(compile("13.0.88", test_case).ptx, first);
  }
}

TEST_F(Compile, AnErrorIsAValue) {
  const Failure failure = compile("12.6.85", fault("duplicate_after_warnings")).failure.value();
  EXPECT_EQ(failure.kind, Failure::Kind::reported);
  EXPECT_EQ(failure.code, 6);
  EXPECT_EQ(failure.code_name, "NVRTC_ERROR_COMPILATION");
  EXPECT_THAT(failure.message, HasSubstr("has already been defined"));
}

TEST_F(Compile, ACrashIsAValueAndTheCompilerGoesOn) {
  const Compiler compiler(installed("13.3.33"));
  const Failure failure =
      compiler.compile(fault("cluster_pointer_segv"), {"sm_90"}, generous).failure.value();
  EXPECT_EQ(failure.kind, Failure::Kind::crash);
  EXPECT_EQ(failure.message, "the compiler died of SIGSEGV");
  EXPECT_FALSE(compiler.compile(source(saxpy), {"sm_90"}, generous).failure);
}

TEST_F(Compile, AnExitIsACrashWithItsCauseFromStderr) {
  const Failure failure = compile("12.2.140", fault("self_pointer_exit")).failure.value();
  EXPECT_EQ(failure.kind, Failure::Kind::crash);
  EXPECT_THAT(failure.message, StartsWith("the compiler exited with status 1: LLVM ERROR: "));
}

TEST_F(Compile, TimeAndMemoryAreLimited) {
  const Case endless = fault("concept_chain_hang");
  EXPECT_EQ(compile("12.6.85", endless, {"sm_80"}, {0.5}).failure.value().kind,
            Failure::Kind::timeout);
  EXPECT_EQ(compile("12.6.85", endless, {"sm_80"}, {120, mebibyte}).failure.value().message,
            "the compiler grew past the limit of 1 MiB");
}

TEST_F(Compile, HistoryReachesOnlyTheCaseThatAsksForIt) {
  const Compiler compiler(installed("13.3.33"));
  Case test_case = fault("debug_compile_leaks_state");
  Case fresh = test_case;
  fresh.program.after.clear();
  const std::string before = compiler.compile(fresh, {"sm_120"}, generous).ptx;
  EXPECT_NE(compiler.compile(test_case, {"sm_120"}, generous).ptx, before);
  EXPECT_EQ(compiler.compile(fresh, {"sm_120"}, generous).ptx, before);
}

TEST_F(Compile, AMissingArchDoesNotApply) {
  for (const auto& [version, arch] :
       {std::pair{"12.6.85", "sm_100"}, {"13.0.88", "sm_50"}, {"11.8.89", "sm_90a"}}) {
    const Failure failure = compile(version, source(saxpy), {arch}).failure.value();
    EXPECT_EQ(failure.kind, Failure::Kind::not_applicable);
    EXPECT_EQ(failure.message, std::string("the toolkit lacks ") + arch);
  }
}

TEST_F(Compile, MissingCudaHeadersDoNotApplyButAMissingOwnHeaderFails) {
  const Compiler compiler(bare_copy("12.6.85", true));
  const auto failure = [&](const std::string& text) {
    return compiler.compile(source(text), {"sm_80"}, generous).failure.value();
  };
  EXPECT_EQ(failure("#include <cuda_fp16.h>").message, "the toolkit lacks the CUDA headers");
  EXPECT_EQ(failure("#include \"mine.h\"").kind, Failure::Kind::reported);
}

TEST_F(Compile, AMisspeltHeaderFailsOnlyWhereItsPackageIsWhole) {
  const Case misspelt = source("#include <cuda/atomics>");
  EXPECT_EQ(compile("13.0.88", misspelt).failure.value().kind, Failure::Kind::reported);
  write("include/cuda_fp16.h", "");
  const Compiler compiler(bare_copy("13.0.88", true));
  EXPECT_EQ(compiler.compile(misspelt, {"sm_80"}, generous).failure.value().message,
            "the toolkit lacks libcu++");
}

TEST_F(Compile, AToolkitWithoutItsBuiltinsIsRefusedRatherThanGivenAnothers) {
  const Toolkit toolkit = bare_copy("13.0.88", false);
  EXPECT_THAT(error_of([&] { const Compiler compiler(toolkit); }),
              AllOf(StartsWith("toolkit 13.0.88"), HasSubstr("builtins.so.13.0 is missing")));
  write("lib/libnvrtc-builtins.so.13.0", "damaged");
  EXPECT_THAT(error_of([&] { const Compiler compiler(toolkit); }), HasSubstr("file too short"));
}

}  // namespace
}  // namespace kerndiff
