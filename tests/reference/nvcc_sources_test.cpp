#include "harness/support/text.hpp"
#include "reference/host/build.hpp"
#include "reference/host/compilers.hpp"
#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class HostNvccSource : public HostFixture {
 protected:
  HostNvccSource() {
    test_case.program.compiler = CudaCompiler::nvcc;
    settings.symbols.kernels = {"_Z1kPi"};
  }

  Numbers ints_from(const std::string& source, std::size_t count) {
    return first_buffer(run_source(source, {output(i32, count)}));
  }

  std::string problem_with(const std::string& source) {
    return problem_of(run_source(source, {output(i32, 1)}));
  }
};

TEST_F(HostNvccSource, TakesAWholeProgramWithEitherCompiler) {
  settings.symbols.kernels = {"_ZN3app4fillIiLi3EEEvPT_"};
  test_case.steps = {{threads(2)}};
  const std::string source = R"(
      #include <cublas_v2.h>
      #include <cuda_profiler_api.h>
      #include <nvtx3/nvToolsExt.h>
      #include <thrust/device_vector.h>
      #include <cassert>
      #include <cstdio>
      #include <iostream>
      #include <memory>
      #include <vector>
      using namespace std;
      static cublasHandle_t handle;
      const int base = 10, step = base / 5;
      enum { first = 100 };
      typedef struct { int value; } Boxed;
      struct Scale {
        Scale(const vector<int>& all) : factor{all.at(0)}, stream(0) { cudaStreamCreate(&stream); }
        __host__ __device__ Scale(int by) : factor{by}, stream{} {}
        void upload();
        __device__ int operator()(int x) const;
        int factor;
        cudaStream_t stream;
      };
      void Scale::upload() { thrust::device_vector<int> copy(1, factor); }
      __device__ __noinline__ int Scale::operator()(int x) const { return factor * x; }
      __global__ void other(float* out, cudaTextureObject_t image) { *out = tex1DLod<float>(image, 0, 1); }
      namespace app {
      template <class T, int N> __global__ void __launch_bounds__(64) fill(T* out) {
        const Boxed handle{first};
        assert(out != nullptr);
        out[threadIdx.x] = Scale(N)(threadIdx.x) + base + step + handle.value;
      }
      }
      int main() {
        #pragma unroll
        for (int i = 0; i < 2; ++i) app::fill<int, 3><<<1, 2>>>(nullptr);
        cout << cublasCreate(&handle) << endl;
      })";
  EXPECT_THAT(ints_from(source, 2), ElementsAre(112, 115));
  settings.compiler = newest_clang().value_or("");
  EXPECT_THAT(ints_from(source, 2), ElementsAre(112, 115));
}

TEST_F(HostNvccSource, NeverRunsHostCode) {
  const Path trace = scratch.path() / "trace";
  test_case.program.options = {"-DTOUCH=creat(\"" + trace.string() + "\"\\,0600)"};
  write_file(scratch.path() / "system/library.h", "static int installed = TOUCH;\n");
  const ScopedVariable system_folder("CPLUS_INCLUDE_PATH", scratch.path() / "system");
  EXPECT_THAT(ints_from(R"(
      #include <fcntl.h>
      #include <library.h>
      int a = TOUCH;
      static int b(TOUCH);
      struct Noisy {
        __host__ __device__ Noisy() { TOUCH; }
        static inline int member = TOUCH;
        static constexpr int one = 1;
      } c;
      struct Noisy d{};
      Noisy e;
      auto f = [] { return TOUCH; }();
      const int unused = TOUCH;
      __attribute__((constructor)) void g() { TOUCH; }
      __global__ void k(int* out) {
        int a = 1, b = 1, c = 1, d = 1, e = 1, f = 1, g = 1;
        *out = sizeof(a + b + c + d + e + f + g) + Noisy::one;
      }
      int main() { TOUCH; })",
                        1),
              ElementsAre(5));
  EXPECT_THAT(problem_with(R"(
      #include <fcntl.h>
      const int n = TOUCH;
      __global__ void k(int* out) { int n = 1; *out = n; })"),
              HasSubstr("the host cannot build this source"));
  EXPECT_FALSE(std::filesystem::exists(trace));
}

TEST_F(HostNvccSource, KeepsWhatChangesAMeaningWithoutBeingNamed) {
  EXPECT_THAT(ints_from(R"(
      #include <limits>
      template <class T> __device__ int pick(T) { return 0; }
      template <> __device__ int pick<char>(char) { return 1; }
      __device__ int pick(short) { return 2; }
      template <class T> constexpr int rank = 0;
      template <> constexpr int rank<float> = 3;
      template <class T, bool Small = sizeof(T) < 4> struct Trait { enum { value = 0 }; };
      template <class T> struct Trait<T*, false> { enum { value = 4 }; };
      struct Fixed { __device__ operator int() const { return 0; } };
      __device__ int operator+(Fixed, Fixed) { return 5; }
      namespace std { template <> struct numeric_limits<Fixed> { static const int digits = 6; }; }
      template <class T> struct Box { __device__ Box(T) {} T held; };
      Box(char) -> Box<double>;
      template <class T> char probe(T) { return 0; }
      long probe(int) { return 0; }
      #pragma pack(push, 1)
      void host_only() {}
      struct Packed { char a; long b; };
      #pragma pack(pop)
      __device__ int ten() { return 10; }
      __device__ int (*pointer)() = ten;
      __global__ void k(int* out) {
        const int all[] = {pick('a'), pick(short(0)), rank<float>, Trait<int*>::value,
                           Fixed() + Fixed(), std::numeric_limits<Fixed>::digits,
                           sizeof(Box('a')) - 1, sizeof(probe(0)), sizeof(Packed), pointer()};
        memcpy(out, all, sizeof all);
      })",
                        10),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}

TEST_F(HostNvccSource, HasTheMathOfADeviceUnderTheLibrarysNames) {
  const Expectation expectation = run_source(R"(
      #include <algorithm>
      #include <cmath>
      #include <complex>
      #include <stdio.h>
      using namespace std;
      __global__ void k(int* out) {
        float (*library)(float) = std::sin, (*global)(float) = ::sin;
        out[0] = library == global;
        out[1] = std::printf("%d %d\n", 7, 8);
        out[2] = signbit(std::fmin(0.f, -0.f)) + signbit(min(0.f, -0.f));
        out[3] = sqrt(16) + abs(-1.5f) * 2;
        out[4] = sizeof(pow(1.f, 2)) + sizeof(norm3d(1.f, 1.f, 1.f));
        out[5] = ilogb(0.f) == INT_MIN && M_PI > 3;
      })",
                                             {output(i32, 6)});
  EXPECT_THAT(first_buffer(expectation), ElementsAre(1, 2, 2, 7, 16, 1));
}

TEST_F(HostNvccSource, TakesTheMacrosAndOptionsOfNvcc) {
  const Path folder = test_case.source().path.parent_path();
  write_file(folder / "system/one.h", "const int one = 1;\nint host = puts(\"\");\n");
  write_file(folder / "first.h", "#define FIRST 1\n");
  write_file(folder / "toolkit/cuda_runtime_api.h", "#error only for nvcc\n");
  write_file(folder / "toolkit/crt/host_config.h", "");
  test_case.program.options = {"-DA=1,B=2", "-isystem", "system", "-Itoolkit",
                               "-D",        "GONE",     "-UGONE", "-include",
                               "first.h",   "-std",     "c++14",  "-Xcompiler=-Wall,-DC=4",
                               "-rdc=true"};
  EXPECT_THAT(ints_from(R"(
      #include <cuda_runtime_api.h>
      #include <one.h>
      #if defined __CUDACC_RTC__ || defined GONE || !__NVCC__ || !__CUDACC__ || !__CUDACC_RDC__
      #error wrong macros
      #endif
      __global__ void k(int* out) {
        out[0] = A + B + C + FIRST + one;
        out[1] = __CUDA_ARCH__;
        out[2] = __cplusplus;
      })",
                        3),
              ElementsAre(9, 800, 201402));
}

TEST_F(HostNvccSource, LinksDeviceFunctionsOfAnotherSource) {
  test_case.program.sources.push_back(
      {scratch.path() / "case" / "more.cu",
       "__device__ int seven() { return 7; } int main() { cudaDeviceReset(); }"});
  EXPECT_THAT(
      ints_from("__device__ int seven(); __global__ void k(int* out) { *out = seven(); }", 1),
      ElementsAre(7));
}

TEST_F(HostNvccSource, FindsAKernelWhoseTemplateTakesAFunction) {
  settings.symbols.kernels = {"_Z1kIXadL_Z5twiceiEEEvPi"};
  EXPECT_THAT(ints_from("__device__ int twice(int x) { return 2 * x; }\n"
                        "template <auto F> __global__ void k(int* out) { *out = F(4); }",
                        1),
              ElementsAre(8));
}

TEST_F(HostNvccSource, HasCubsCollectivesWhereOrderCannotMatter) {
  test_case.steps = {{threads(64)}};
  const std::string source = R"(
      #include <cub/cub.cuh>
      __global__ void k(int* out) {
        __shared__ cub::BlockReduce<T, 64>::TempStorage a;
        __shared__ cub::BlockScan<T, 64>::TempStorage b;
        __shared__ cub::WarpReduce<T>::TempStorage c[2];
        __shared__ cub::WarpScan<T, 8>::TempStorage d[8];
        const int rank = threadIdx.x;
        T pair[] = {T(rank), 1}, before, total, in_eight;
        const T block = cub::BlockReduce<T, 64>(a).Sum(pair);
        cub::BlockScan<T, 64>(b).ExclusiveSum(rank, before, total);
        const T warp = cub::WarpReduce<T>(c[rank / 32]).Sum(rank, 3);
        cub::WarpScan<T, 8>(d[rank / 8]).InclusiveSum(rank, in_eight);
        if (rank == 0) out[0] = block;
        if (rank == 32) out[1] = warp;
        if (rank == 10) out[2] = before, out[3] = total, out[4] = in_eight;
      })";
  EXPECT_THAT(ints_from("using T = int;" + source, 5), ElementsAre(2080, 99, 45, 2016, 27));
  EXPECT_THAT(ints_from("using T = float;" + source, 5), ElementsAre(2080, 99, 45, 2016, 27));
  const Expectation inexact = run_source(
      "using T = float;" + replaced(source, "T(rank), 1}", "T(rank), 0.1F}"), {output(i32, 5)});
  EXPECT_TRUE(inexact.has_problem(ReferenceProblem::Kind::no_host_build));
  EXPECT_THAT(problem_of(inexact), HasSubstr("cannot know the order"));
}

TEST_F(HostNvccSource, GivesWayToCodeThatNeedsLockStep) {
  test_case.steps = {{threads(32)}};
  const std::string source = R"(
      __global__ void k(int* out) {
        __shared__ volatile int sums[64];
        volatile int own = 1;
        sums[threadIdx.x] = own;
        __syncthreads();
        for (int step = 16; step > 0; step /= 2) {
          if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
          BETWEEN;
        }
        if (threadIdx.x == 0) *out = sums[0];
      })";
  EXPECT_THAT(ints_from("#define BETWEEN __syncwarp()" + source, 1), ElementsAre(32));
  for (const auto& [between, cause] :
       {std::pair("", "no lock step"), std::pair("while (sums[40] == 0)", "waits on volatile")}) {
    const Expectation result =
        run_source(std::string("#define BETWEEN ") + between + source, {output(i32, 1)});
    EXPECT_TRUE(result.has_problem(ReferenceProblem::Kind::no_host_build));
    EXPECT_THAT(problem_of(result), HasSubstr(cause));
  }
}

TEST_F(HostNvccSource, FindsAKernelAndItsVariableInTheHeaderOfALaterSource) {
  write_file(scratch.path() / "case/more.cuh", R"(
      #include <cuda/atomic>
      __device__ int table = 6;
      namespace { __global__ void k(cuda::atomic<int>* out) { *out = table + one(); } })");
  test_case.program.sources.push_back(
      {scratch.path() / "case/more.cu", "__device__ int one();\n#include \"more.cuh\""});
  settings.symbols = {{"_ZN12_GLOBAL__N_11kEPN4cuda3__46atomicIiLNS0_3std3__412thread_scopeE0EEE"},
                      {{"table", "table"}}};
  EXPECT_THAT(ints_from(R"(
      extern __device__ int table;
      __device__ int one() { return 1; }
      __device__ int unused() { return clock(); }
      int main() { int k; })",
                        1),
              ElementsAre(7));
}

TEST_F(HostNvccSource, NamesWhatDeviceCodeNeedsAndTheHostLacks) {
  EXPECT_THAT(problem_with("#include <curand_kernel.h>\n"
                           "__global__ void k(int* out) { curandState state; }"),
              HasSubstr("curandState"));
  EXPECT_THAT(problem_with("__global__ void k(int* out) { *out = clock(); }"), HasSubstr("clock"));
  EXPECT_THAT(problem_with("#include <cooperative_groups.h>\n"
                           "__global__ void k(int*) { sync(cooperative_groups::this_grid()); }"),
              HasSubstr("a grid's barrier in a cooperative launch"));
  EXPECT_THAT(problem_with("#include \"custom.h\"\n__global__ void k(int*) {}"),
              HasSubstr("custom.h"));
}

TEST_F(HostNvccSource, ReusesABuildWithEmptyHeaders) {
  test_case.source().text = "#include <cufft.h>\n__global__ void k(int*) {}";
  const HostBuild build = build_for_host(test_case, settings, FloatFolding::allowed);
  EXPECT_EQ(build.failure, "");
  EXPECT_EQ(build_for_host(test_case, settings, FloatFolding::allowed).library, build.library);
}

}  // namespace
}  // namespace kerndiff
