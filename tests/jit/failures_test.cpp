// How the real libraries fail, and what kerndiff makes of it.

#include <fmt/core.h>
#include <sys/resource.h>

#include "harness/jit/diagnostics.hpp"
#include "harness/support/text.hpp"
#include "tests/jit/toolkits.hpp"

namespace kerndiff {
namespace {

using ::testing::EndsWith;

constexpr const char* sound_kernel = "extern \"C\" __global__ void k(int* x) { *x = 1; }";

class Failures : public InFolder {
 protected:
  Case source(const std::string& name, const std::string& text) {
    return {.program = {{{folder() / name, text,
                          name.ends_with(".ptx") ? Language::ptx : Language::cuda}}}};
  }
  Case ptx(const std::string& body, const std::string& head = ".version 7.0\n.target sm_80") {
    return source("k.ptx", head + "\n.address_size 64\n.visible .entry k() {\n" + body + "ret; }");
  }
  static Case ir_calling(const std::string& function) {
    Case test_case = built_in("routes/ir_fmod");
    test_case.source().text = replaced(test_case.source().text, "__nv_fmodf", function);
    return test_case;
  }
  static Failure failure(const char* version, const Case& test_case, Route route,
                         const char* arch = "sm_80") {
    return compile(version, test_case, {arch, route}).failure.value();
  }
  static std::size_t peak_memory() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
  }
};

TEST_F(Failures, WithoutLibdeviceEachRouteNamesTheFunctionTheFileAndThePlaces) {
  for (const std::string function : {"__nv_fmodf", "__nv_powf"}) {
    Case test_case = ir_calling(function);
    test_case.program.withholds_libdevice = true;
    const std::string why =
        ": it needs libdevice.10.bc, which the case withholds; looked in ir_fmod.ll";
    for (const Route route : {Route::ptx, Route::lto}) {
      const Failure unresolved = failure("13.0.88", test_case, route);
      EXPECT_EQ(unresolved.error_class, ErrorClass::link);
      EXPECT_EQ(unresolved.message, fmt::format("unresolved function '{}'{}", function, why));
    }
    // 12.4 has the cause only on stderr.
    for (const char* version : {"12.4.127", "13.0.88"}) {
      const Compilation linked = compile(version, test_case, {"sm_80", Route::cubin});
      EXPECT_EQ(linked.failure.value().code, 6);
      EXPECT_EQ(linked.failure->message,
                fmt::format("Undefined reference to '{}' in 'ir_fmod.ll'{}", function, why));
      EXPECT_THAT(linked.cubin, IsEmpty());
    }
  }
}

TEST_F(Failures, AFunctionThatLibdeviceLacksSaysWhichCopyWasSearched) {
  EXPECT_THAT(failure("12.6.85", ir_calling("__nv_floormodf"), Route::ptx).message,
              AllOf(HasSubstr("libdevice.10.bc has no such function"),
                    EndsWith(installed("12.6.85").libdevice.string())));
}

TEST_F(Failures, OnlyAFunctionThatAKernelCanReachMustBeResolved) {
  const std::string declared = "__device__ int gone(int); __device__ int f() { return gone(1); }\n";
  Case test_case = source("k.cu", declared + sound_kernel);
  test_case.program.options = {"-G"};
  EXPECT_FALSE(compile("12.6.85", test_case).failure);
  test_case.source().text = declared + "__global__ void k(int* x) { printf(\"%d\", f()); }";
  EXPECT_EQ(failure("12.6.85", test_case, Route::ptx).message,
            "unresolved function 'gone(int)'; looked in k.cu");
  test_case.program.options = {"-rdc=true"};
  EXPECT_FALSE(compile("12.6.85", test_case).failure);
}

TEST_F(Failures, ATruncatedLibdeviceIsABrokenToolkitAndNoCrashOfTheCase) {
  Toolkit toolkit = installed("12.4.127");
  toolkit.libdevice = write("libdevice.10.bc", read_file(toolkit.libdevice).substr(0, 200'000));
  const Compiler compiler(toolkit);
  EXPECT_THAT(error_of([&] { compiler.compile(ir_calling("__nv_fmodf"), {"sm_80"}, generous); }),
              AllOf(HasSubstr("libdevice.10.bc is damaged"), HasSubstr("died of SIGABRT")));
  EXPECT_FALSE(compiler.compile(built_in("routes/ir_divide"), {"sm_80"}, generous).failure);
}

TEST_F(Failures, TheVerifierNamesAnUnsupportedIntrinsic) {
  for (const char* version : {"12.4.127", "13.2.78"}) {
    const Failure refused = failure(version, ir_calling("llvm.pow.f32"), Route::ptx);
    EXPECT_EQ(refused.code, 6);
    EXPECT_EQ(refused.error_class, ErrorClass::compile);
    EXPECT_EQ(refused.message, "error: Unsupported intrinsic: llvm.pow.f32 (in 'k')");
  }
}

TEST_F(Failures, AKernelLinkedTwiceFailsEvenWhereEveryCallSucceeds) {
  Case twice = source("k.cu", sound_kernel);
  twice.program.sources.push_back({folder() / "again.cu", sound_kernel});
  for (const auto& [version, code] : {std::pair{"12.4.127", 3}, {"13.0.88", 0}, {"13.2.78", 0}}) {
    const Failure refused = failure(version, twice, Route::cubin);
    EXPECT_EQ(refused.code, code);
    EXPECT_EQ(refused.error_class, ErrorClass::link);
    EXPECT_THAT(refused.message, StartsWith("Multiple definition of 'k'"));
  }
}

TEST_F(Failures, EachLibraryRefusesADroppedArchWithItsOwnStatus) {
  for (const auto& [test_case, code] : {std::pair{source("k.cu", sound_kernel), 5},
                                        {built_in("routes/ir_divide"), 7},
                                        {ptx("", ".version 7.0\n.target sm_50"), 17}}) {
    const Failure refused = failure("13.0.88", test_case, Route::cubin, "sm_50");
    EXPECT_EQ(refused.code, code);
    EXPECT_EQ(refused.kind, Failure::Kind::not_applicable);
    EXPECT_EQ(refused.message, "the toolkit lacks sm_50");
    EXPECT_FALSE(compile("12.6.85", test_case, {"sm_50", Route::cubin}).failure);
  }
}

TEST_F(Failures, PtxNewerThanTheLinkerDoesNotApply) {
  const Case newer = ptx("", ".version 9.0\n.target sm_80");
  const Failure refused = failure("12.6.85", newer, Route::cubin);
  EXPECT_EQ(refused.code, 4);
  EXPECT_EQ(refused.message, "the PTX is newer than the toolkit");
  EXPECT_THAT(refused.cause.value().message, StartsWith("Unsupported .version 9.0"));
  EXPECT_THAT(compile("13.0.88", newer, {"sm_80", Route::cubin}).cubin, StartsWith("\177ELF"));
}

TEST_F(Failures, OfThreeHundredErrorsTheFrontEndGivesAHundredAndPtxasAll) {
  std::string cuda;
  std::string assembly;
  for (int index = 0; index < 300; ++index) {
    cuda += "static_assert(false, \"no\");\n";
    assembly += "frob;\n";
  }
  EXPECT_EQ(failure("12.6.85", source("k.cu", cuda), Route::ptx).count, 100);
  const Failure refused = failure("12.6.85", ptx(assembly), Route::cubin);
  EXPECT_EQ(refused.count, 300);
  EXPECT_EQ(refused.error_class, ErrorClass::compile);
  EXPECT_EQ(refused.cause.value().line, 5);
}

TEST_F(Failures, AReleaseThatLacksAComponentOrAnIrVersionDoesNotApply) {
  EXPECT_EQ(failure("11.8.89", source("k.cu", sound_kernel), Route::lto).message,
            "the toolkit lacks nvJitLink");
  EXPECT_EQ(failure("11.8.89", built_in("routes/ir_divide"), Route::ptx).message,
            "the toolkit takes another version of NVVM IR");
  Case newer = built_in("routes/ir_divide");
  newer.source().text.insert(newer.source().text.rfind('}'), ", i32 3, i32 2");
  EXPECT_EQ(failure("12.2.140", newer, Route::ptx).message,
            "the toolkit takes another version of NVVM IR");
}

TEST_F(Failures, AWrongNameExpressionGetsTheCompilersReason) {
  Case test_case = source("k.cu", "template <class T> __global__ void k(T*) {}");
  test_case.kernel = "k<flot>";
  EXPECT_THAT(failure("12.6.85", test_case, Route::ptx).message,
              HasSubstr("\"flot\" is undefined"));
  // The demangled name of an instantiation is no expression here, and still serves.
  test_case.source().text += "\nnamespace { struct Tag {}; } template __global__ void k(Tag*);";
  test_case.kernel = "k<(anonymous namespace)::Tag>";
  EXPECT_FALSE(compile("12.6.85", test_case).failure);
}

TEST_F(Failures, OtherComponentsAreTriedOnlyOnceTheyAreNeeded) {
  const Compiler compiler(installed("12.6.85"));
  compiler.compile(source("k.cu", sound_kernel), {"sm_80", Route::cubin}, generous);
  EXPECT_EQ(compiler.loaded_files().size(), 2);
  const Compilation linked =
      compiler.compile(built_in("routes/ir_fmod"), {"sm_80", Route::lto}, generous);
  EXPECT_THAT(linked.image_for(true), HasSubstr(".entry k"));
  EXPECT_THAT(linked.image_for(false), StartsWith("\177ELF"));
  const Toolkit& toolkit = compiler.toolkit();
  EXPECT_THAT(compiler.loaded_files(),
              ::testing::IsSupersetOf({canonical(toolkit.nvvm).string(),
                                       canonical(toolkit.libdevice).string(),
                                       canonical(toolkit.nvjitlink).string()}));
}

TEST_F(Failures, TheCauseIsFoundAtTheEndOfAHundredMegabytesOfLog) {
  // Each warning echoes its line.
  std::string line = "__global__ void k() {" + std::string(1'000'000, ' ');
  for (int index = 0; index < 110; ++index) {
    line += fmt::format("int unused{}; ", index);
  }
  const std::size_t before = peak_memory();
  const Compilation code = compile("12.6.85", source("k.cu", line + "}\nint gone = x;"));
  EXPECT_LT(peak_memory() - before, 20 * mebibyte);
  EXPECT_THAT(code.failure.value().message, StartsWith("k.cu(2): error: "));
  ASSERT_TRUE(code.whole_log);
  EXPECT_GT(code.whole_log->size(), 100'000'000);
}

TEST_F(Failures, AHundredMegabytesOfHostileStderrAreReadHarmlessly) {
  Toolkit toolkit = installed("12.6.85");
  toolkit.nvjitlink = installed_path("tests/libnoisy_linker.so");
  const std::size_t before = peak_memory();
  const Compilation code =
      Compiler(toolkit).compile(source("noisy.ptx", ""), {"sm_80", Route::cubin}, generous);
  ASSERT_TRUE(code.whole_log);
  code.whole_log->copy_to(folder() / "kept.log");
  EXPECT_LT(peak_memory() - before, 20 * mebibyte);
  EXPECT_GT(file_size(folder() / "kept.log"), 100'000'000);
  EXPECT_EQ(code.failure.value().message, R"(bad \x1b[2J\xc3( name)");
  EXPECT_EQ(code.diagnostics.size(), 1 + diagnostic_limit);
}

}  // namespace
}  // namespace kerndiff
