// From users' own programs to cases, with the real nvcc.

#include <csignal>

#include "harness/support/text.hpp"
#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

/// Each kernel stands for one thing that capture must get right.
constexpr const char* varied_program = R"(#include <cassert>
#include <cmath>
#include <cstdio>
#include <vector>
#include "../common/scale.h"
__constant__ float taps[3];
__device__ const int primes[4] = {2, 3, 5, 7};
__device__ int blocks_seen;
struct View { float* data; int count; };
__global__ void filter(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(n > 0);
  if (i < n) c[i] = a[i] * b[i] + taps[i % 3] * primes[i % 4];
}
namespace {
template <int By> __global__ void strided(View v) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < v.count; i += gridDim.x * blockDim.x)
    v.data[i] = expf(v.data[i] / By) * SCALE;
  if (threadIdx.x == 0) atomicAdd(&blocks_seen, 1);
}
}
__global__ void rows(float** table, float* out, const float* bias, const float* on_host) {
  out[threadIdx.x] = table[threadIdx.x & 1][threadIdx.x] + (bias ? *bias : on_host != nullptr);
}
__global__ void again(const float* first, const float* last, float* out) { out[threadIdx.x] = first[last - first + threadIdx.x - 64]; }
__global__ void total(const float* x, float* sum) { atomicAdd(sum, x[blockIdx.x * 256 + threadIdx.x] + 1); }
__global__ void racy(float* out) { out[0] = threadIdx.x; }
__global__ void where(float** out, float* in) { *out = in; }
__global__ void idle() {}
int main() {
  const int n = (1 << 19) - 100;
  std::vector<float> host(2 * n);
  for (int i = 0; i < 2 * n; ++i) host[i] = std::sin(i);
  float *arena, *out, **table;
  cudaMalloc(&arena, 3 * n * sizeof(float));
  cudaMalloc(&out, 32 * sizeof(float));
  cudaMalloc(&table, 16);
  cudaMemcpy(arena, host.data(), 2 * n * sizeof(float), cudaMemcpyHostToDevice);
  const float weights[] = {1, 2, 3};
  cudaMemcpyToSymbol(taps, weights, sizeof weights);
  for (int turn = 0; turn < 20; ++turn) filter<<<(n + 255) / 256, 256>>>(arena, arena + n, arena + 2 * n, n);
  strided<3><<<4, 64>>>({arena, 1000});
  float* starts[] = {arena, arena + 64};
  cudaMemcpy(table, starts, sizeof starts, cudaMemcpyHostToDevice);
  rows<<<1, 32>>>(table, out, nullptr, weights);
  cudaMemcpy(out, arena, 32 * sizeof(float), cudaMemcpyDeviceToDevice);
  again<<<1, 32>>>(arena, arena + 64, out);
  total<<<128, 256>>>(arena, out);
  racy<<<1, 32>>>(out);
  cudaMemset(table, 0, 16);
  where<<<1, 1>>>(table, out);
  idle<<<1, 1>>>();
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
  return 3;
})";

/// Its kernels take what is neither a number nor a pointer, or need more than a grid and a block.
constexpr const char* program_with_views = R"(#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/ptx>
#include <vector>
namespace cg = cooperative_groups;
struct Image { int scale; cudaTextureObject_t texels; };
__global__ void sample(float* out, Image image, size_t one) {
  out[threadIdx.x] = tex2D<float>(image.texels, threadIdx.x / 20.f, 0.4f) * image.scale + one;
}
__global__ void paint(cudaSurfaceObject_t canvas, cudaTextureObject_t line) {
  surf2Dwrite(tex1Dfetch<float>(line, threadIdx.x) + 1, canvas, threadIdx.x * 4, 1);
}
__global__ void bindless(float* out, const cudaTextureObject_t* all) { *out = tex1Dfetch<float>(*all, 3); }
__device__ void store_tile(const CUtensorMap* map) {
  __shared__ alignas(128) float tile[32];
  tile[threadIdx.x] = threadIdx.x;
  cuda::ptx::fence_proxy_async();
  __syncthreads();
  if (threadIdx.x > 0) return;
  cuda::ptx::cp_async_bulk_tensor(cuda::ptx::space_global, cuda::ptx::space_shared, map, {4, 1}, tile);
  cuda::ptx::cp_async_bulk_commit_group();
  cuda::ptx::cp_async_bulk_wait_group(cuda::ptx::n32_t<0>());
}
__global__ void by_value(int, const __grid_constant__ CUtensorMap map) { store_tile(&map); }
__global__ void by_pointer(const CUtensorMap* map) { store_tile(map); }
__global__ void swap_blocks(float* x) {
  __shared__ float own;
  own = x[blockIdx.x];
  cg::this_cluster().sync();
  x[blockIdx.x] = *cg::this_cluster().map_shared_rank(&own, blockIdx.x % 2 ^ 1);
  cg::this_cluster().sync();
}
__global__ void rotate(float* x) {
  const float next = x[(blockIdx.x + 1) % gridDim.x];
  cg::this_grid().sync();
  x[blockIdx.x] = next;
}
int main() {
  std::vector<float> host(64);
  for (int i = 0; i < 64; ++i) host[i] = i * i;
  float *x, *out;
  void* stored;
  cudaMalloc(&x, 256);
  cudaMalloc(&out, 128);
  cudaMalloc(&stored, 128);
  cudaMemcpy(x, host.data(), 256, cudaMemcpyHostToDevice);
  const cudaChannelFormatDesc texel = cudaCreateChannelDesc<float>();
  cudaResourceDesc array{cudaResourceTypeArray}, linear{cudaResourceTypeLinear};
  cudaMallocArray(&array.res.array.array, &texel, 16, 4, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(array.res.array.array, 0, 0, host.data(), 64, 64, 4, cudaMemcpyHostToDevice);
  linear.res.linear = {x, texel, 256};
  cudaTextureDesc wrapped{}, plain{};
  wrapped.normalizedCoords = 1;
  cudaTextureObject_t image, line;
  cudaSurfaceObject_t canvas;
  cudaCreateTextureObject(&image, &array, &wrapped, nullptr);
  cudaCreateTextureObject(&line, &linear, &plain, nullptr);
  cudaCreateSurfaceObject(&canvas, &array);
  sample<<<1, 32>>>(out, {3, image}, image);
  paint<<<1, 16>>>(canvas, line);
  cudaMemcpy(stored, &line, 8, cudaMemcpyHostToDevice);
  bindless<<<1, 1>>>(out, static_cast<cudaTextureObject_t*>(stored));

  CUtensorMap map;
  const cuuint64_t extents[] = {12, 4}, strides[] = {64};
  const cuuint32_t box[] = {16, 2}, steps[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, x, extents, strides, box, steps, {}, {}, {}, {});
  by_value<<<1, 32>>>(7, map);
  cudaMemcpy(stored, &map, sizeof map, cudaMemcpyHostToDevice);
  by_pointer<<<1, 32>>>(static_cast<CUtensorMap*>(stored));

  cudaLaunchAttribute pairs{cudaLaunchAttributeClusterDimension};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{6, 1, 0, nullptr, &pairs, 1};
  cudaLaunchKernelEx(&config, swap_blocks, x);
  void* arguments[] = {&x};
  cudaLaunchCooperativeKernel(rotate, 40, 1, arguments);
  return cudaDeviceSynchronize();
})";

/// Its second kernel is miscompiled for sm_100 from 13.1.80.
constexpr const char* miscompiled_program = R"(#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = 1048577 + threadIdx.x; }
__global__ void widen(long long* out, const int* x) { *out = __mul24(x[0], x[1]); }
int main() {
  int* x;
  long long* out;
  cudaMalloc(&x, 8);
  cudaMallocManaged(&out, 8);
  fill<<<1, 2>>>(x);
  widen<<<1, 1>>>(out, x);
  cudaDeviceSynchronize();
  std::printf("%lld\n", *out);
})";

/// Given an argument, it then crashes or waits.
constexpr const char* small_program = R"(#include <cstdlib>
#include <unistd.h>
__global__ void squares(int* x) { x[threadIdx.x] = threadIdx.x * threadIdx.x; }
int main(int count, char** words) {
  int* x;
  cudaMalloc(&x, 400);
  squares<<<1, 100>>>(x);
  cudaDeviceSynchronize();
  if (count > 1 && words[1][0] == 'c') std::abort();
  if (count > 1) pause();
})";

class Capture : public Program {
 protected:
  Command capture_command(const Words& words, Words flags = {}) const {
    if (std::ranges::count(flags, "--driver") == 0) {
      flags.insert(flags.end(), {"--driver", "emulator"});
    }
    flags.insert(flags.begin(), {"capture", "--out", "my cäses"});
    flags.emplace_back("--");
    flags.insert(flags.end(), words.begin(), words.end());
    Command whole = command(flags);
    whole.folder = folder();
    whole.environment = {"API_TOKEN=hunter2"};
    return whole;
  }

  Outcome capture(const std::string& script, const Words& flags = {}) const {
    return run_program(capture_command({"sh", "-ec", script}, flags));
  }

  Path cases() const { return folder() / "my cäses"; }

  Json manifest(const std::string& name) const {
    return Json::parse(read_file(cases() / (name + ".json")), nullptr, true, true);
  }

  void build_small_program() {
    write("small.cu", small_program);
    const Outcome built = run_program(capture_command({"nvcc", "small.cu", "-o", "small"}));
    ASSERT_TRUE(built.ending.succeeded()) << built.err;
  }
};

TEST_F(Capture, TexturesTensorMapsAndLaunchAttributesGoIntoTheCases) {
  write("views.cu", program_with_views);
  const Outcome ran =
      capture("nvcc -arch=sm_90 views.cu -o views -lcuda; ./views", {"--arch", "sm_90"});
  ASSERT_TRUE(ran.ending.succeeded()) << ran.err;
  EXPECT_THAT(ran.err, AllOf(HasSubstr("where no case can put one\n  bindless"),
                             HasSubstr("no manifest can describe\n  by_pointer"),
                             HasSubstr("7 kernels seen, 5 captured")));
  const Json sample = manifest("views/sample").at("args");
  EXPECT_EQ(sample.at(2).at("texture").at("extents"), Json::array({16, 4}));
  EXPECT_EQ(sample.at(2).at("texture").at("address"), "wrap");
  // It equals a handle, and is none.
  EXPECT_EQ(sample.at(3).at("value"), 1);
  EXPECT_TRUE(manifest("views/paint").at("args").at(0).contains("surface"));
  EXPECT_EQ(manifest("views/by_value").at("args").at(1).at("tensor_map").at("strides").at(0), 16);
  EXPECT_EQ(manifest("views/swap_blocks").at("launch").at("cluster"), Json::array({2}));
  EXPECT_EQ(manifest("views/rotate").at("launch").at("cooperative"), true);

  const Run again = run({cases()});
  EXPECT_EQ(again.status, 0) << again.out << again.err;
  EXPECT_THAT(again.out, HasSubstr("5 pass"));
}

TEST_F(Capture, WideningAddsCasesThatReachMoreAndKeepsTheProgramsOwn) {
  write("modes.cu", R"(#include <cassert>
__global__ void modes(unsigned* out, int mode) {
  assert(mode != 5);
  out[threadIdx.x] = mode == 77 ? 1000 / (threadIdx.x + 1) : threadIdx.x;
}
int main() {
  unsigned* out;
  cudaMalloc(&out, 128);
  modes<<<1, 32>>>(out, 0);
  return cudaDeviceSynchronize();
})");
  const Outcome ran = capture("nvcc modes.cu -o modes; ./modes", {"--widen"});
  ASSERT_TRUE(ran.ending.succeeded()) << ran.err;
  EXPECT_EQ(manifest("modes/modes").at("args").at(1).at("value"), 0);
  EXPECT_EQ(manifest("modes/modes_branches1").at("args").at(1).at("value"), 77);
  const Run again = run({cases(), "--arch", "sm_80"});
  EXPECT_THAT(again.out, HasSubstr("(2 pass)")) << again.err;
}

TEST_F(Capture, AProgramsLaunchesBecomeSmallCasesThatRunElsewhere) {
  write("project/common/scale.h", "#define SCALE FACTOR\n");
  write("project/src/varied.cu", varied_program);
  const Outcome first = capture("nvcc -DFACTOR=2 project/src/varied.cu -o varied; ./varied");
  EXPECT_EQ(first.ending.code, 3) << first.err;
  EXPECT_EQ(first.out, "cudaSuccess\n");
  EXPECT_THAT(first.err,
              AllOf(HasSubstr("20 launches  reference: host, cut"),
                    testing::ContainsRegex(
                        "hazard even without optimisation\n  racy .varied.cu.: (src/)?varied.cu:"),
                    HasSubstr("nothing to check\n  idle (varied.cu)"),
                    HasSubstr("where (varied.cu): its values depend on where the buffers lie"),
                    HasSubstr("8 kernels seen, 5 captured, 3 left out; check 5 cases with: "
                              "kerndiff run 'my cäses'\n")));

  // One allocation has become three, and the last block is still not full.
  const Json filter = manifest("varied/filter");
  EXPECT_EQ(filter.at("launch").at("grid"), Json::array({64}));
  EXPECT_EQ(filter.at("args").at(3).at("value"), 16380);
  EXPECT_TRUE(filter.at("args").at(2).contains("tolerance"));
  EXPECT_EQ(filter.at("args").at(4).at("input"), Json::array({1, 2, 3}));
  EXPECT_EQ(filter.at("args").size(), 5);
  // Its output held the right values already, so only poison shows that they are written. Its two
  // pointers must stay in one buffer.
  const Json again = manifest("varied/again");
  EXPECT_FALSE(again.at("buffers").at(1).contains("input"));
  EXPECT_EQ(again.at("steps").at(0).at("args").at(1).at("offset"), 64);
  EXPECT_EQ(manifest("varied/rows").at("buffers").at(0).at("pointers").size(), 2);
  // It is cut until its sum has a bound that holds for every order.
  EXPECT_EQ(manifest("varied/total").at("args").at(1).at("sum"), "atomic");

  std::size_t bytes = 0;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(cases())) {
    if (file.is_regular_file()) {
      bytes += file.file_size();
      EXPECT_THAT(read_file(file), AllOf(Not(HasSubstr("hunter2")), Not(HasSubstr(folder()))));
    }
  }
  EXPECT_LT(bytes, mebibyte / 2);

  EXPECT_THAT(capture("./varied", {"--kernel", "filt*"}).err,
              AllOf(HasSubstr("already there"), HasSubstr("8 kernels seen, 1 captured")));

  fs::remove_all(folder() / "project");
  fs::rename(cases(), folder() / "moved");
  const Run ran = run({folder() / "moved", "--toolkit", "13.1.80"});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  ASSERT_EQ(ran.file.at("results").size(), 10);
  for (const Json& result : ran.file.at("results")) {
    EXPECT_EQ(result.at("reference"), "host") << result;
  }
}

TEST_F(Capture, AMiscompileInTheSecondKernelBecomesABugReport) {
  write("two.cu", miscompiled_program);
  const Outcome captured = capture(
      "nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_100,code=sm_100 two.cu -o "
      "two; ./two");
  ASSERT_EQ(captured.out, "3145730\n") << captured.err;
  const Run ran = run({cases(), "--toolkit", "13.0.88,13.1.80"});
  EXPECT_THAT(ran.out, AllOf(StartsWith("FAIL two/widen: out[0] is"), HasSubstr("7 pass, 1 fail")));

  const std::string widen = cases() / "two/widen.json";
  EXPECT_THAT(run_program(command({"bisect", widen, "--toolkit", "13.0.88,13.1.80", "--driver",
                                   "emulator"}))
                  .out,
              StartsWith("widen regressed between 13.0.88 and 13.1.80"));
  const Outcome reduced = run_program(command({"reduce", widen, "--toolkit", "13.1.80", "--driver",
                                               "emulator", "--out", folder() / "bug"}));
  ASSERT_TRUE(reduced.ending.succeeded()) << reduced.out << reduced.err;
  EXPECT_THAT(read_file(folder() / "bug/report.md"),
              AllOf(HasSubstr("__mul24"), Not(HasSubstr("cudaMalloc")), Not(HasSubstr("fill"))));
}

TEST_F(Capture, ASourceThatAReleaseRefusesIsReportedOnceForAllItsKernels) {
  write("two.cu", std::string("static_assert(__CUDACC_VER_MINOR__ == 0);\n") + miscompiled_program);
  ASSERT_TRUE(capture("nvcc two.cu -o two; ./two", {"--arch", "sm_90"}).ending.succeeded());
  const Run ran = run({cases(), "--toolkit", "13.1.80"});
  EXPECT_THAT(ran.out, AllOf(StartsWith("FAIL two/fill: two.cu(1): error: static assertion"),
                             testing::ContainsRegex("also +widen\n"),
                             Not(HasSubstr("FAIL two/widen")), HasSubstr("2 fail")));
}

TEST_F(Capture, AKernelTakesAlongTheUnitsThatItCalls) {
  write("main.cu", R"(__device__ int twice(int);
__global__ void calling(int* x) { x[threadIdx.x] = twice(threadIdx.x); }
__global__ void alone(int*);
int main() { int* x; cudaMalloc(&x, 128); calling<<<1, 32>>>(x); alone<<<1, 32>>>(x); })");
  write("twice.cu", R"(__device__ int twice(int value) { return 2 * value; }
__global__ void alone(int* x) { x[threadIdx.x] += twice(1); })");
  const Outcome captured = capture("nvcc -dc -dlto main.cu twice.cu; nvcc -dlto *.o; ./a.out");
  ASSERT_THAT(captured.err, HasSubstr("2 captured"));
  EXPECT_EQ(manifest("main/calling").at("source").size(), 2);
  EXPECT_TRUE(manifest("twice/alone").at("source").is_string());
  const Run ran = run({cases(), "--toolkit", "13.1.80", "--arch", "sm_80"});
  EXPECT_THAT(ran.out, HasSubstr("OK: nothing unexpected (4 pass)"));
}

TEST_F(Capture, TheCommandGetsItsWordsAndGivesItsOutputAndStatus) {
  const Outcome echoed =
      run_program(capture_command({"printf", "<%s>", "[a,b]", "", "--out", "--"}));
  EXPECT_EQ(echoed.out, "<[a,b]><><--out><-->");
  EXPECT_THAT(echoed.err, testing::EndsWith("0 kernels seen, 0 captured, 0 left out\n"));
  EXPECT_EQ(capture("kill -TERM $$").ending.code, 128 + SIGTERM);

  const Outcome missing = run_program(capture_command({"no-such-program"}));
  EXPECT_EQ(missing.ending.code, 2);
  EXPECT_THAT(
      missing.err,
      testing::EndsWith("kerndiff: cannot run no-such-program: No such file or directory\n"));
  EXPECT_TRUE(fs::is_empty(cases()));
}

TEST_F(Capture, ACrashOrAKillKeepsTheCasesSoFar) {
  build_small_program();
  const Outcome crashed = run_program(capture_command({"./small", "crash"}));
  EXPECT_EQ(crashed.ending.code, 128 + SIGABRT);
  EXPECT_THAT(crashed.err, AllOf(HasSubstr("died of SIGABRT"), HasSubstr("1 captured")));

  const Path squares = cases() / "small/squares.json";
  const auto is_recorded = [&] {
    return !find_paths(cases(), ".recordings/*/launches/*.record").empty();
  };
  fs::remove(squares);
  {
    Child stopped(capture_command({"./small", "wait"}));
    ASSERT_TRUE(eventually(is_recorded));
    kill(stopped.id(), SIGTERM);
    EXPECT_EQ(stopped.finish({}).ending.code, 128 + SIGTERM);
    EXPECT_TRUE(fs::remove(squares));
  }
  {
    // It is written while the command still runs.
    Child killed(capture_command({"./small", "wait"}));
    ASSERT_TRUE(eventually([&] { return fs::exists(squares); }));
  }
  EXPECT_EQ(run({cases()}).status, 0);
  fs::remove(squares);
  EXPECT_THAT(capture("true").err, HasSubstr("1 kernel seen, 1 captured"));
  EXPECT_TRUE(fs::exists(squares));
  EXPECT_FALSE(is_recorded());
}

TEST_F(Capture, WhatAGpuGaveIsAReferenceOfItsOwn) {
  build_small_program();
  const Outcome captured =
      capture("./small", {"--driver", installed_path("tests/libqueueing_gpu.so")});
  ASSERT_TRUE(captured.ending.succeeded()) << captured.err;
  const Run ran = run({cases(), "--arch", "sm_80"});
  EXPECT_EQ(ran.status, 0) << ran.out << captured.err;
  ASSERT_EQ(ran.file.at("results").size(), 2);
  EXPECT_EQ(ran.result().at("reference"), "host");
  EXPECT_EQ(ran.file.at("results").at(1).at("reference"), "recorded");
  EXPECT_THAT(ran.out, HasSubstr("a recording for small/squares_recorded"));
}

}  // namespace
}  // namespace kerndiff
