#include <algorithm>

#include "harness/capture/format/code.hpp"
#include "harness/capture/jit/watch.hpp"
#include "harness/ptx/interface.hpp"
#include "harness/support/process.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::capture {
namespace {

constexpr const char* calling_kernel = R"(
extern "C" __device__ int twice(int);
extern "C" __global__ void k(int* x) { *x = twice(*x); })";
constexpr const char* called_function =
    R"(extern "C" __device__ int twice(int x) { return 2 * x; })";

constexpr const char* sine_ir =
    R"(target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-)"
    R"(f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
declare float @__nv_sinf(float)
define void @k(float* %x) {
  %a = load float, float* %x
  %b = call float @__nv_sinf(float %a)
  store float %b, float* %x
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (float*)* @k, !"kernel", i32 1}
!nvvmir.version = !{!1}
!1 = !{ i32 2, i32 0, i32 3, i32 2 }
)";

std::vector<std::string> paths_of(const std::vector<RecordedFile>& files) {
  std::vector<std::string> paths;
  std::ranges::transform(files, std::back_inserter(paths), &RecordedFile::path);
  return paths;
}

std::vector<std::string> source_paths(const Code& code) {
  std::vector<std::string> paths;
  for (const Unit& unit : code.units) {
    paths.push_back(unit.source.path);
  }
  return paths;
}

class Watcher : public InFolder {
 protected:
  static Toolkit release(std::string_view version) {
    return ToolkitCache().find(Version::parse(version).value()).value();
  }

  /// Runs jit_client, and returns the record of its output.
  std::optional<Code> use(const std::string& library, const std::string& kind,
                          const std::string& output, const std::vector<std::string>& words) const {
    const Path& file = library == "nvrtc"  ? toolkit.nvrtc
                       : library == "nvvm" ? toolkit.nvvm
                                           : toolkit.nvjitlink;
    Command command = {{installed_path("tests/jit_client"), library, file, kind, output},
                       is_watched ? jit_watch_environment() : std::vector<std::string>(),
                       folder()};
    command.arguments.insert(command.arguments.end(), words.begin(), words.end());
    const Outcome outcome = run_program(command);
    EXPECT_TRUE(outcome.ending.succeeded());
    EXPECT_EQ(outcome.err, "");
    return find_code(read_file(folder() / output));
  }

  /// The extension of `output` says what to make.
  void compile(const Path& output, const char* source) const {
    const std::string name = Path(output).replace_extension(".cu");
    write(name, source);
    const bool is_lto = output.extension() == ".ltoir";
    use("nvrtc",
        is_lto                         ? "LTOIR"
        : output.extension() == ".ptx" ? "PTX"
                                       : "CUBIN",
        output, {"file:" + name, "-arch=sm_80", "-rdc=true", is_lto ? "-dlto" : "-w"});
  }

  Toolkit old_toolkit = release("12.2.140");
  Toolkit toolkit = release("13.0.88");
  bool is_watched = true;

 private:
  ScopedVariable cache_{"KERNDIFF_CACHE", folder() / "cache"};
};

TEST_F(Watcher, RecordsAllThatNvrtcReadsButTheToolkit) {
  for (const Toolkit& each : {old_toolkit, Toolkit(toolkit)}) {
    toolkit = each;
    write("src/fill.cu", R"(
#include <cuda_fp16.h>
#include "beside.h"
#include "given.h"
#include <deep/far.h>
template <int N> __global__ void fill(int* x) { *x = N + A + B + C + D + E; })");
    write("src/beside.h", "#define A 1");
    write("given.h", "#define B 2");
    write("my include/deep/far.h", "#define C 3");
    write("my include/first.h", "#define D 4");
    write("my include/unread.h", "");
    std::vector<std::string> words = {
        "file:src/fill.cu", "header:given.h", "name:fill<5>",         "-arch=sm_80", "-I",
        "my include",       "-DE=6",          "--pre-include=first.h"};
    for (const Path& own : toolkit.include_folders) {
      words.push_back("-I" + own.string());
    }
    const Code code = use("nvrtc", "CUBIN", "out", words).value();
    EXPECT_EQ(code.arch, "sm_80");
    EXPECT_THAT(code.ptx, HasSubstr(".entry _Z4fillILi5EEvPi"));
    const Unit& unit = code.units.at(0);
    const Path include = folder() / "my include";
    EXPECT_EQ(unit.source.path, folder() / "src/fill.cu");
    EXPECT_THAT(paths_of(unit.headers),
                ElementsAre("given.h", include / "deep/far.h", include / "first.h",
                            folder() / "src/beside.h"));
    EXPECT_EQ(unit.headers.at(0).text, "#define B 2");
    EXPECT_THAT(unit.include_folders, ElementsAre(include));
    EXPECT_THAT(unit.pre_includes, ElementsAre(include / "first.h"));
    EXPECT_THAT(unit.options, ElementsAre("-DE=6"));
    EXPECT_THAT(unit.name_expressions, ElementsAre("fill<5>"));
  }
}

TEST_F(Watcher, SeesTheHeadersBehindAPrecompiledOne) {
  write("k.cu", "#include \"n.h\"\n__global__ void k(int* x) { *x = N; }");
  write("n.h", "#define N 1\n");
  use("nvrtc", "PTX", "out", {"file:k.cu", "--create-pch=k.pch"});
  const Unit unit = use("nvrtc", "PTX", "out", {"file:k.cu", "--use-pch=k.pch"})->units.at(0);
  EXPECT_THAT(paths_of(unit.headers), ElementsAre(folder() / "n.h"));
  EXPECT_THAT(unit.options, IsEmpty());
}

TEST_F(Watcher, RecordsIrThatAnOlderReleaseTakes) {
  write("k.ll", sine_ir);
  const Code code =
      use("nvvm", "", "out",
          {"file:k.ll", "lazy:" + toolkit.libdevice.string(), "-arch=compute_80", "-ftz=1"})
          .value();
  ASSERT_THAT(source_paths(code), ElementsAre("module.ll"));
  EXPECT_EQ(code.units[0].language, Language::nvvm_ir);
  EXPECT_THAT(code.units[0].options, ElementsAre("-ftz=1"));
  EXPECT_THAT(unresolved_functions(code.ptx), IsEmpty());
  EXPECT_TRUE(find_code(code.ptx.substr(0, code.ptx.rfind('}') + 1))) << "Numba strips its PTX";

  write("again.ll", code.units[0].source.text);
  toolkit = old_toolkit;
  EXPECT_TRUE(use("nvvm", "", "out", {"file:again.ll", "-arch=compute_80"}));
}

TEST_F(Watcher, GathersALinkFromInputsOfEveryKind) {
  for (const char* kind : {".ptx", ".cubin", ".ltoir"}) {
    compile(std::string("f") + kind, called_function);
    compile(std::string("k") + kind, calling_kernel);
  }
  for (const auto& [function, kernel] :
       {std::pair("f.ptx", "k.cubin"), std::pair("f.ltoir", "k.ltoir"),
        std::pair("f.ltoir", "k.ptx"), std::pair("f.cubin", "k.ltoir")}) {
    SCOPED_TRACE(std::string(function) + kernel);
    std::vector<std::string> words = {std::string("file:") + function,
                                      std::string("file:") + kernel, "-arch=sm_80", "-lineinfo"};
    const bool is_lto = (words[0] + words[1]).find("ltoir") != std::string::npos;
    words.emplace_back(is_lto ? "-lto" : "-time");
    const Code code = use("link", "Cubin", "out", words).value();
    EXPECT_THAT(source_paths(code), ElementsAre("f.cu", "k.cu"));
    EXPECT_THAT(code.link_options, ElementsAre("-lineinfo"));
    EXPECT_EQ(code.is_lto, is_lto);
    EXPECT_EQ(kernels_in(code.ptx).size(), 1);
    EXPECT_THAT(unresolved_functions(code.ptx), IsEmpty());
  }
}

TEST_F(Watcher, TakesForeignPtxAsASourceAndDropsWhatIsUnused) {
  toolkit = old_toolkit;
  compile("k.ptx", calling_kernel);
  is_watched = false;
  compile("f.ptx", called_function);
  compile("unused.ptx", "__device__ int unused() { return 1; }");
  compile("f.cubin", called_function);
  is_watched = true;
  const Code code =
      use("link", "Cubin", "out", {"file:unused.ptx", "file:f.ptx", "file:k.ptx", "-arch=sm_80"})
          .value();
  ASSERT_EQ(code.units.size(), 2);
  EXPECT_THAT(code.units[0].source.text, HasSubstr("twice"));
  EXPECT_EQ(code.units[0].language, Language::ptx);
  EXPECT_FALSE(use("link", "Cubin", "other", {"file:f.cubin", "file:k.ptx", "-arch=sm_80", "-g"}));
}

}  // namespace
}  // namespace kerndiff::capture
