// Real builds through the stand-in, whose programs then run on the emulator.

#include "harness/capture/nvcc/stand_in.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>

#include "harness/capture/format/code.hpp"
#include "harness/capture/format/variables.hpp"
#include "harness/support/process.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::capture {
namespace {

namespace fs = std::filesystem;

/// Prints what a kernel gets from value(), and the arch that it was compiled for.
constexpr const char* printer = R"(#include <cstdio>
#include "value.h"
__global__ void get(int* out) {
#ifdef __CUDA_ARCH__
  out[0] = value();
  out[1] = __CUDA_ARCH__;
#endif
}
int main() {
  int *data, got[2] = {};
  cudaMalloc(&data, sizeof got);
  get<<<1, 1>>>(data);
  cudaMemcpy(got, data, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("%d on %d\n", got[0], got[1]);
})";

class StandInTest : public InFolder {
 protected:
  void prepare() { stand_in_ = prepare_stand_in(toolkit_, "g++"); }

  Outcome inside(const std::string& script, const std::string& settings = "") {
    if (stand_in_.folder.empty()) {
      prepare();
    }
    return run_program({{"sh", "-ec", settings + '\n' + script}, stand_in_.environment, folder()});
  }

  std::string printed_by(const std::string& script) {
    const Outcome outcome = inside(script);
    EXPECT_TRUE(outcome.ending.succeeded()) << outcome.out << outcome.err;
    return outcome.out;
  }

  /// As after capture has ended.
  Outcome outside(const std::string& script) const {
    return run_program({{"sh", "-ec", script}, {"PATH=/usr/bin:/bin"}, folder()});
  }

  /// Of the first fat binary in the file that has any.
  Code code_in(const std::string& name) const {
    const std::string bytes = read_file(folder() / name);
    constexpr std::string_view magic = "\x50\xed\x55\xba";
    for (auto at = bytes.find(magic); at != std::string::npos; at = bytes.find(magic, at + 1)) {
      if (std::optional<Code> code = find_code(image_at(&bytes[at]))) {
        return *code;
      }
    }
    ADD_FAILURE() << "no code for " << name;
    return {.units = {Unit{}}};
  }

  Toolkit toolkit_ = ToolkitCache().find({{13, 0, 88}}).value();
  ScopedVariable cache_{"KERNDIFF_CACHE", folder() / "the cache"};
  StandIn stand_in_;
};

std::vector<std::string> names_in(const std::vector<RecordedFile>& files) {
  std::vector<std::string> names;
  for (const RecordedFile& file : files) {
    names.push_back(Path(file.path).filename());
  }
  return names;
}

TEST_F(StandInTest, PreparingAgainTouchesNothingAndMendsWhatIsWrong) {
  const auto times = [&] {
    std::map<Path, fs::file_time_type> all;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(stand_in_.folder)) {
      all[entry] = entry.last_write_time();
    }
    return all;
  };
  prepare();
  const auto before = times();
  prepare();
  EXPECT_EQ(times(), before);

  fs::remove(stand_in_.folder / "include/cuda.h");
  fs::create_symlink("nowhere", stand_in_.folder / "include/stale.h");
  prepare();
  EXPECT_TRUE(fs::exists(stand_in_.folder / "include/cuda.h"));
  EXPECT_FALSE(fs::is_symlink(stand_in_.folder / "include/stale.h"));
  EXPECT_THAT(printed_by("nvcc --version"), HasSubstr("V13.0.88"));
}

TEST_F(StandInTest, MakeBuildsOneTargetAndStoresWhatTheCompileRead) {
  const Path source = write("my src/main.cu", printer);
  write("my inc/value.h", R"(#include <base.h>
      #if __CUDACC_VER_MAJOR__ < 12
      #include "old.h"
      #endif
      __device__ int value() { return BASE + FIRST + MORE; })");
  write("my inc/old.h", "");
  write("vendor/base.h", "#include <stdint.h>\n#define BASE 30\n");
  write("first.h", "#define FIRST 10\n");
  write("flags.rsp", "-gencode arch=compute_75,code=sm_75 -I'my inc'");
  write("Makefile",
        "app:\n\tnvcc -O2 -Xcompiler -Wall -optf flags.rsp -gencode arch=compute_90,code=sm_90 "
        "-isystem vendor -I\"$(CUDA_HOME)/include\" -include first.h 'my src/main.cu' -o $@\n");
  printed_by("NVCC_APPEND_FLAGS='-DMORE=2 --use_fast_math' make");
  write("first.h", "edited since");
  EXPECT_EQ(outside("./app").out, "42 on 750\n");

  const Code code = code_in("app");
  EXPECT_EQ(code.arch, "sm_75");
  EXPECT_THAT(code.ptx, HasSubstr(".entry _Z3getPi"));
  const Unit& unit = code.units.at(0);
  EXPECT_EQ(unit.compiler, CudaCompiler::nvcc);
  EXPECT_EQ(unit.source.path, source);
  EXPECT_EQ(unit.source.text, printer);
  EXPECT_THAT(names_in(unit.headers), ElementsAre("first.h", "value.h", "base.h", "old.h"));
  EXPECT_EQ(unit.headers.at(0).text, "#define FIRST 10\n");
  EXPECT_THAT(unit.pre_includes, ElementsAre(folder() / "first.h"));
  EXPECT_THAT(unit.include_folders, ElementsAre(folder() / "my inc", folder() / "vendor"));
  EXPECT_THAT(unit.options, ElementsAre("--use_fast_math", "-DMORE=2"));
}

TEST_F(StandInTest, CMakeLinksSeparateUnitsAndItsFolderWorksLaterWithoutCapture) {
  write("main.cu", printer);
  write("value.h", "__device__ int value();\n");
  write("value.cu", "__device__ int value() { return 1; }\n");
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(app CXX CUDA)
      find_package(CUDAToolkit REQUIRED)
      set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
      add_library(value STATIC value.cu)
      add_executable(app main.cu)
      target_link_libraries(app value CUDA::cuda_driver CUDA::nvrtc CUDA::cublas))");
  printed_by("cmake -B 'my build' -G Ninja '-DCMAKE_CUDA_ARCHITECTURES=75;80;90'");
  EXPECT_THAT(printed_by("ninja -C 'my build'; 'my build/app'"), HasSubstr("1 on 800\n"));
  prepare();
  EXPECT_THAT(printed_by("ninja -C 'my build'"), HasSubstr("no work to do"));

  write("value.cu", "__device__ int value() { return 2; }\n");
  const Outcome later = outside("ninja -C 'my build'; 'my build/app'");
  EXPECT_THAT(later.out, HasSubstr("2 on 800\n")) << later.err;
}

TEST_F(StandInTest, ALinkHasTheUnitsThatWereLinkedAndWhetherThatWasOptimised) {
  write("main.cu", printer);
  write("value.h", "__device__ int value();\n");
  write("other/main.cu", "__device__ int value() { return 7; }\n");
  EXPECT_EQ(printed_by("nvcc -dlto -dc other/main.cu -o value.o; ar rcT libvalue.a value.o\n"
                       "nvcc -dlto -dc main.cu; nvcc -dlto -dlink main.o -L. -lvalue -o link.o\n"
                       "g++ main.o link.o value.o -L\"$CUDA_HOME/lib64\" -lcudadevrt -lcudart\n"
                       "./a.out"),
            "7 on 800\n");
  const Code code = code_in("link.o");
  EXPECT_TRUE(code.is_lto);
  ASSERT_EQ(code.units.size(), 2);
  EXPECT_THAT((std::vector{code.units[0].source.path, code.units[1].source.path}),
              testing::UnorderedElementsAre(folder() / "main.cu", folder() / "other/main.cu"));
}

TEST_F(StandInTest, FilesForTheDriverKeepTheirArchAndTheirOwnSource) {
  write("k.cu", "__global__ void k(int* x) { *x = 1; }\n");
  write("same.cu", "__global__ void k(int* x) { *x = 1; }  // Another project's.\n");
  printed_by("nvcc --cubin -arch sm_90 k.cu; nvcc -ptx k.cu; nvcc -fatbin k.cu same.cu");
  for (const auto& [name, arch] : {std::pair("k.cubin", "sm_90"), {"k.fatbin", "sm_80"}}) {
    const std::optional<Code> code = find_code(image_at(read_file(folder() / name).c_str()));
    ASSERT_TRUE(code) << name;
    EXPECT_EQ(code->arch, arch);
    EXPECT_EQ(code->units.at(0).source.path, folder() / "k.cu");
  }
  EXPECT_EQ(find_code(read_file(folder() / "k.ptx")).value().units.at(0).language, Language::cuda);
}

TEST_F(StandInTest, OnlyAGpuGetsMachineCodeAndFailuresPassThrough) {
  write("k.cu", "__global__ void k() { undeclared(); }\n");
  const Outcome failed = inside("nvcc -c k.cu");
  EXPECT_FALSE(failed.ending.succeeded());
  EXPECT_THAT(failed.err, StartsWith("k.cu(1): error: identifier \"undeclared\" is undefined"));
  EXPECT_THAT(inside("nvcc -arch=sm80 -c k.cu").err, HasSubstr("nvcc fatal"));
  EXPECT_THAT(inside("nvcc --dryrun -arch=sm_90 -c k.cu").err, HasSubstr("capture --arch sm_90"));

  const std::string plan = "nvcc --dryrun -arch=native -c k.cu";
  EXPECT_THAT(inside(plan).err, Not(HasSubstr("ptxas -arch")));
  EXPECT_THAT(inside(plan, fmt::format("export {}=/usr/lib/libcuda.so.1 {}=sm_89", variable::driver,
                                       variable::arch))
                  .err,
              HasSubstr("ptxas -arch=sm_89"));
}

TEST_F(StandInTest, AClosedLibraryStopsTheProgramUnlessAGpuHasIt) {
  toolkit_.library_include_folders = {
      write("headers/cufft.h", "int cufftPlan1d\n(int size, double scale);\n").parent_path()};
  write("app.c", R"(#include <cufft.h>
      #include <stdio.h>
      int main() { puts("before"); printf("%d\n", cufftPlan1d(6, 0.5)); })");
  write("real.c", "int cufftPlan1d(int size, double scale) { return size * scale; }\n");
  printed_by("nvcc app.c -lcufft -o app; gcc -shared -fPIC real.c -o libcufft.so.12");
  const Outcome stopped = outside("LD_LIBRARY_PATH=. ./app");
  EXPECT_EQ(stopped.ending.code, 1);
  EXPECT_EQ(stopped.out, "before\n");
  EXPECT_EQ(stopped.err, "kerndiff: cufftPlan1d is in cuFFT, which runs only on a GPU\n");
  EXPECT_EQ(outside(fmt::format("LD_LIBRARY_PATH=. {}=/libcuda.so.1 ./app", variable::driver)).out,
            "before\n3\n");
}

}  // namespace
}  // namespace kerndiff::capture
