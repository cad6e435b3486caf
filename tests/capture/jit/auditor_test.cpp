#include "harness/capture/format/code.hpp"
#include "harness/capture/format/variables.hpp"
#include "harness/capture/jit/watch.hpp"
#include "harness/support/process.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::capture {
namespace {

class Auditor : public InFolder {
 protected:
  Outcome run_watched(const std::vector<std::string>& arguments) const {
    Outcome outcome = run_program({arguments, jit_watch_environment(), folder()});
    EXPECT_TRUE(outcome.ending.succeeded());
    EXPECT_EQ(outcome.err, "");
    return outcome;
  }
};

TEST_F(Auditor, KeepsTheUsersOwnAndIsAddedOnce) {
  const ScopedVariable own("LD_AUDIT", "/own.so");
  const std::string setting = jit_watch_environment().at(0);
  EXPECT_THAT(setting, StartsWith("LD_AUDIT=/own.so:/"));
  const ScopedVariable nested("LD_AUDIT", setting.substr(setting.find('=') + 1));
  EXPECT_EQ(jit_watch_environment().at(0), setting);
}

TEST_F(Auditor, LeavesRoomForALibraryWithLargeThreadLocals) {
  write("large.cpp", R"(
[[gnu::tls_model("initial-exec")]] thread_local char large[300000];
char* get() { return large; })");
  write("main.cpp", R"(
#include <stdio.h>
char* get();
int main(int, char** words) { printf("%d %s %s", *get(), words[0], words[1]); })");
  run_watched({"c++", "-shared", "-fPIC", "large.cpp", "-o", "large.so"});
  run_watched({"c++", "main.cpp", "./large.so", "-o", "main"});
  EXPECT_EQ(run_watched({"sh", "-c", "./main 'a b'"}).out, "0 ./main a b");
}

TEST_F(Auditor, SeesASanitizedProgramThatIsLinkedToNvrtc) {
  const Toolkit toolkit = ToolkitCache().find(Version::parse("13.0.88").value()).value();
  const ScopedVariable cache("KERNDIFF_CACHE", folder() / "cache");
  write("main.cpp", R"(
#include <nvrtc.h>
#include <stdio.h>
char ptx[9999];
int main() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, "__global__ void k() {}", nullptr, 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 0, nullptr);
  nvrtcGetPTX(program, ptx);
  fputs(ptx, stdout);
  return nvrtcDestroyProgram(&program);
})");
  run_watched({"g++", "-fsanitize=address", "main.cpp", "-I", toolkit.include_folders.at(0),
               toolkit.nvrtc, "-Wl,-z,now,-rpath," + toolkit.nvrtc.parent_path().string(), "-o",
               "main"});
  const std::string ptx =
      run_watched({"env", "ASAN_OPTIONS=detect_leaks=0", folder() / "main"}).out;
  const Unit unit = find_code(ptx).value().units.at(0);
  EXPECT_EQ(unit.source.path, "module.cu");
  EXPECT_EQ(unit.source.text, "__global__ void k() {}");
}

TEST_F(Auditor, GivesTheRecorderForAnyPathOfTheDriverButToTheRecorder) {
  write("main.cpp", R"(
#include <dlfcn.h>
#include <stdio.h>
int main(int, char** words) {
  auto* const init = reinterpret_cast<int (*)(int)>(dlsym(dlopen(words[1], RTLD_NOW), "cuInit"));
  Dl_info found;
  dladdr(reinterpret_cast<void*>(init), &found);
  puts(found.dli_fname);
  return init(0);
})");
  run_watched({"c++", "main.cpp", "-ldl", "-o", "main"});
  const Path real = folder() / "libcuda.so.1";
  std::filesystem::create_symlink(installed_path("lib/kerndiff/libkerndiff-emulator.so"), real);
  const ScopedVariable driver(variable::driver, real);
  EXPECT_THAT(run_watched({folder() / "main", real}).out, HasSubstr("libkerndiff-recorder.so"));
}

}  // namespace
}  // namespace kerndiff::capture
