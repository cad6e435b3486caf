#include <fmt/core.h>

#include <cmath>

#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::ElementsAreArray;

/// Device expressions, each with the value that it must have.
using Table = std::vector<std::pair<std::string, double>>;

/// As text, all NaNs are alike and the two zeros are not.
std::vector<std::string> spelled(const Numbers& numbers) {
  std::vector<std::string> texts;
  for (const double number : numbers) {
    texts.push_back(to_decimal(f64, from_double(f64, number)));
  }
  return texts;
}

class Shim : public HostFixture {
 protected:
  /// Evaluates the whole table in one kernel, after `declarations`.
  void expect_values(const Table& table, const std::string& declarations = "") {
    std::string source = declarations + "\nextern \"C\" __global__ void k(double* out) {\n";
    for (const auto& [expression, value] : table) {
      source +=
          fmt::format("*out++ = [] {{ {}{}; }}();\n",
                      expression.find("return ") == std::string::npos ? "return " : "", expression);
    }
    const Numbers got = first_buffer(run_source(source + "}", {output(f64, table.size())}));
    for (std::size_t row = 0; row < got.size(); ++row) {
      const auto& [expression, wanted] = table[row];
      EXPECT_EQ(spelled({got[row]}), spelled({wanted})) << expression;
    }
  }

  /// What each thread of one block returns from `statements`, in which `t` is its index.
  Numbers per_thread(std::uint32_t count, const std::string& statements,
                     const std::string& declarations = "") {
    test_case.steps[0].launch.block = {count, 1, 1};
    return first_buffer(run_source(declarations + R"(
      extern "C" __global__ void k(double* out) {
        const int t = threadIdx.x;
        out[t] = [t]() -> double {)" + statements +
                                       "}(); }",
                                   {output(f64, count)}));
  }

  static Numbers tabulate(int count, const auto& function) {
    Numbers numbers;
    for (int t = 0; t < count; ++t) {
      numbers.push_back(function(t));
    }
    return numbers;
  }
};

TEST_F(Shim, HasCudasTypesAndKeywords) {
  expect_values(
      {{"alignof(char2) + alignof(short4) + alignof(int3)", 2 + 8 + 4},
       {"alignof(float4) + alignof(double4) + alignof(ulonglong4_32a)", 16 + 16 + 32},
       {"sizeof(uchar3) + sizeof(double3) + alignof(Wide)", 3 + 24 + 64},
       {"make_int3(1, 2, 3).z + dim3(5).y + warpSize", 36},
       {"twice(std::move(once(2)))", 4},
       {"__float_as_uint(CUDART_NAN_F) + (CUDART_PI_F == acosf(-1))", 0x1p31},
       {"int x = 3, y; memcpy(&y, &x, 4); memset(&x, 0, 4); return __ldg(&y) + x", 3},
       {"int* p = new (malloc(4)) int{7}; int v = *p; free(p); return v", 7},
       {R"(printf("%d %s", 1, "a"))", 2},
       {"cuda::std::numeric_limits<cuda::std::int8_t>::max()", 127},
       {"cuda::std::get<1>(cuda::std::make_tuple(1, cuda::std::array<int, 2>{4, 5}))[1]", 5}},
      R"(#include <cuda/std/array>
         #include <cuda/std/cstdint>
         #include <cuda/std/limits>
         #include <cuda/std/tuple>
         #include <math_constants.h>
         struct __align__(64) Wide {};
         __device__ __noinline__ int twice(int x) { return 2 * x; }
         __host__ __device__ __forceinline__ int once(int x) { return x; })");
}

TEST_F(Shim, TheHostLibraryStandsForLibcuxx) {
  expect_values({{"using namespace cuda::std::chrono; return seconds(minutes(2)).count()", 120},
                 {"int v[] = {1, 2, 4}; return cuda::std::accumulate(v, v + 3, 8)", 15},
                 {"cuda::std::optional<int>().value_or(3)", 3},
                 {"cuda::std::ratio<4, 6>::den", 3},
                 {"cuda::std::variant<int, float>(1.f).index()", 1}},
                R"(#include <cuda/std/chrono>
         #include <cuda/std/numeric>
         #include <cuda/std/optional>
         #include <cuda/std/ratio>
         #include <cuda/std/variant>)");
}

TEST_F(Shim, MathHasItsOverloadsAndSpecialValues) {
  expect_values({
      {"sin(1e300)", -0.8178819121159085},
      {"sizeof(sin(1.f)) + sizeof(sin(1.)) + sizeof(pow(2.f, 3)) + sizeof(fmax(1.f, 2.0))", 24},
      {"powf(2, -149)", 0x1p-149},
      {"rsqrtf(-0.f)", -INFINITY},
      {"fminf(0.f, -0.f)", -0.0},
      {"fmax(-0., 0.)", 0},
      {R"(max(nanf(""), 1.f))", 1},
      {"min(-1, 1u) + abs(-2ll) + abs(-.5f)", 3.5},
      {"float v[] = {3, 4, 12}; return normf(3, v)", 13},
      {"float s, c; sincospif(1.5f, &s, &c); return s + c", -1},
      {"int e; float f = frexpf(12, &e); return f + e", 4.75},
      {"ilogbf(0)", -0x1p31},
      {"lround(-2.5) * llrintf(2.5f)", -6},
      {"jnf(-1, 1)", NAN},
      {"fmaf(0x1.001p0f, 0x1.001p0f, -1)", 0x1.0008p-11},
      {"__fdividef(-1, 0x1p127f)", -0.0},
      {"__saturatef(-0.f) + __saturatef(3)", 1},
      {"isnan(0.f / 0) + isinf(1 / 0.) + signbit(-0.f)", 3},
  });
}

TEST_F(Shim, MathAgreesWithExpressions) {
  constexpr std::size_t count = 2000;
  const BufferSpec x{
      "x", f32, false, count,
      Generator{Generator::Kind::uniform, from_double(f32, -3), from_double(f32, 3)}};
  const BufferSpec bits{"x", f32, false, count, Generator{Generator::Kind::bits}};
  const std::vector<std::string> calls{
      "acos(x)",  "acosh(x)",    "asin(x)",     "asinh(x)",  "atan(x)",  "atanh(x)",
      "cbrt(x)",  "cos(x)",      "cosh(x)",     "erf(x)",    "erfc(x)",  "exp(x)",
      "exp10(x)", "exp2(x)",     "expm1(x)",    "log(x)",    "log10(x)", "log1p(x)",
      "log2(x)",  "sin(x)",      "sinh(x)",     "rsqrt(x)",  "tan(x)",   "tanh(x)",
      "sinpi(x)", "atan2(x, 3)", "hypot(x, 3)", "pow(x, 3)", "pow(3, x)"};
  std::string parameters = "(const float* all";
  std::string body = "const float x = all[blockIdx.x];";
  std::vector<BufferSpec> outputs;
  for (const std::string& call : calls) {
    const std::string name = fmt::format("out{}", outputs.size());
    parameters += ", float* " + name;
    body +=
        fmt::format("{}[blockIdx.x] = {};", name, std::string(call).insert(call.find('('), "f"));
    outputs.push_back(output(f32, count, name));
  }
  test_case.steps = {{threads(1, count)}};
  for (const BufferSpec& operand : {x, bits}) {
    std::vector<BufferSpec> arguments = outputs;
    arguments.insert(arguments.begin(), operand);
    const Expectation built = run(fmt::format("{}) {{ {} }}", parameters, body), arguments);
    for (std::size_t index = 0; index < calls.size(); ++index) {
      arguments[index + 1].reference = calls[index];
    }
    const Expectation exact = run("", arguments);
    for (std::size_t index = 0; index < calls.size(); ++index) {
      EXPECT_TRUE(spelled(numbers_in(built.buffers.at(index + 1).values)) ==
                  spelled(numbers_in(exact.buffers.at(index + 1).values)))
          << calls[index];
    }
  }
}

TEST_F(Shim, RoundsAndConvertsInEveryMode) {
  expect_values({
      {"__fadd_ru(1, 1e-30f)", 1 + 0x1p-23},
      {"__fsub_rd(1, 1)", -0.0},
      {"__fsub_rn(1, 1)", 0},
      {"__dadd_rd(0, 0)", 0},
      {"__fmul_rz(1e30f, 1e30f)", 0x1.fffffep127},
      {"__ddiv_ru(1, 3) - __drcp_rd(3)", 0x1p-54},
      {"__fsqrt_ru(2) - __fsqrt_rz(2)", 0x1p-23},
      {"__fma_rd(0x1p-600, -0x1p-600, 0)", -0x1p-1074},
      {"__float2int_rn(2.5f) + __float2int_ru(2.5f) + __float2int_rd(-.5f)", 4},
      {"__float2int_rz(1e30f)", 0x1p31 - 1},
      {"__float2uint_rz(-5)", 0},
      {"__float2ull_rz(1e30f) == ~0ull", 1},
      {R"(__float2int_rn(nanf("")))", 0},
      {R"(__double2uint_rn(nan("")))", 0x1p31},
      {"__ll2float_ru((1ll << 60) + 1)", 0x1.000002p60},
      {"__ull2double_rz(~0ull)", 0x1.fffffffffffffp63},
      {"__double2float_rd(-1e-300)", -0x1p-149},
      {"__float_as_uint(-1) + __int_as_float(0) * 0.", 0xbf800000},
      {"__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1))", -0.1},
  });
}

TEST_F(Shim, HasIntegerAndSimdIntrinsics) {
  expect_values({
      {"__mul24(1048577, 1048577)", 0x200001},
      {"__mul24(0x7fffffff, 5)", -5},
      {"__umul24(0x7f000002, 5)", 10},
      {"__mulhi(-1, 1) + (int)__umulhi(~0u, 4) + __mul64hi(1ll << 62, -8)", -1 + 3 - 2},
      {"__clz(0) + __clzll(1) + __ffs(0) + __ffsll(8) + __popc(255)", 32 + 63 + 0 + 4 + 8},
      {"__brev(6)", 0x60000000},
      {"__fns(0b101010, 2, 2) + __fns(0b101010, 4, -2)", 5 + 1},
      {"__byte_perm(0x33221100, 0x77665544, 0x0f52)", 0x00775522},
      {"__funnelshift_l(0x80000000, 1, 33)", 3},
      {"__funnelshift_rc(0, 9, 33)", 9},
      {"__hadd(-1, -2) + __rhadd(2147483647, 2147483647)", 0x1p31 - 3},
      {"__sad(-2147483647, 2147483647, 1)", 0x1p32 - 1},
      {"__vadd4(0xff01ff01, 0x01010101)", 0x00020002},
      {"__vaddss2(0x7fff8000, 0x0001ffff)", 0x7fff8000},
      {"__vabsss4(0x80ff017f)", 0x7f01017f},
      {"__vavgs4(0x0000ff01, 0x0000fe02)", 0xfe02},
      {"__vcmplts4(0x000080ff, 0x00000100) + __vsetne2(0x10000, 0)", 0x1ffff},
      {"__vsadu4(0xff000001, 0x00ff0003)", 512},
      {"__dp4a(0x01ff0203, 0x04050607, 100)", 100 + 4 - 5 + 12 + 21},
      {"__dp2a_hi(make_ushort2(1000, 2), make_uchar4(9, 9, 3, 255), 0u)", 3510},
      {"__viaddmax_s32_relu(-5, 1, -9) + __vimin3_u32(4, 2, 3)", 2},
      {"__viaddmin_s16x2(0x7fff0001, 0x00010001, 0x00000005)", 0x80000002},
  });
}

TEST_F(Shim, AtomicsReturnTheOldValue) {
  expect_values(
      {
          {"int x = 5; int old = atomicSub(&x, 7); return 10 * old + x", 48},
          {"unsigned x = 3; atomicInc(&x, 3); atomicDec_block(&x, 9); return x", 9},
          {"long long x = -1; atomicMax(&x, 4); atomicXor_system(&x, 1); return x", 5},
          {"int x = 1; atomicCAS(&x, 2, 9); atomicCAS(&x, 1, 4); return x", 4},
          {"global = 0; atomicAdd(&global, 0x1p-149f); return global", 0},
          {"static __shared__ float x; x = 0; atomicAdd(&x, 0x1p-149f); return x", 0x1p-149},
      },
      "__device__ float global;");
}

TEST_F(Shim, HasHalvesAndTheirPairs) {
  expect_values(
      {
          {"__half_as_ushort(__float2half(1 / 3.f))", 0x3555},
          {"__half_as_ushort(__float2half_ru(1 / 3.f))", 0x3556},
          {"__bfloat16_as_ushort(__double2bfloat16(1 + 0x1p-8 + 0x1p-40))", 0x3f81},
          {"__half_as_ushort(hsqrt(half(-1)))", 0x7fff},
          {"half(2048) + half(1)", 2048},
          {"__hadd(half(65504), half(16))", INFINITY},
          {"__hfma(half(1 + 0x1p-10), half(1 - 0x1p-10), half(-1))", -0x1p-20},
          {"__hfma_relu(half(2), half(-3), half(1)) + __hmul_sat(half(2), half(3))", 1},
          {"half h = 1; h++; h *= half(3); return -h / half(4)", -1.5},
          {"hexp(nv_bfloat16(1))", 2.71875},
          {"__half2short_rz(half(60000)) + (int)half(-2.5f) + (bool)half(.5f)", 32766},
          {"(int)nv_bfloat16(1e30f)", 0x1p31 - 1},
          {"(double)half(nv_bfloat16(3))", 3},
          {"__int2half_rd(2051)", 2050},
          {"half n = 0.f / 0; return __hne(n, n) + 2 * __hneu(n, n) + 4 * __hisnan(n)", 6},
          {"__hmax_nan(half(1), half(0.f / 0))", NAN},
          {"__half_raw raw = half(-2); raw.x &= 0x7fff; return half(raw)", 2},
          {"__high2float(__floats2half2_rn(1, 2) * make_half2(3, 4))", 8},
          {"__hlt2_mask(half2(1, 5), half2(2, 2)) + __hbgt2(half2(3, 3), half2(1, 2))", 0x10000},
          {"__bfloat1622float2(h2rcp(__lowhigh2highlow(nv_bfloat162(2, 4)))).x", 0.25},
          {"half2 z = __hcmadd(half2(1, 2), half2(3, 4), half2(1, 1)); return z.x * z.y", -44},
          {"half2 sum(1, 2); atomicAdd(&sum, half2(3, 4)); return __hge2(sum, half2(4, 7)).x", 1},
          {"__shfl_sync(1, half(7), 0)", 7},
          {"clamp(half(7), half(0), half(1))", 1},
      },
      R"(#include <cuda_bf16.h>
         template <class T> T clamp(T x, T low, T high) { return __hmin(__hmax(x, low), high); })");
}

TEST_F(Shim, AHalfMayBeAParameterOfAMangledKernel) {
  settings.symbols.kernels = {"_Z1kP7__half26__half"};
  EXPECT_THAT(first_buffer(run_source(R"(
    #include <cuda_fp16.h>
    __global__ void k(half2* out, half x) { *out = {x, -x}; })",
                                      {output(f16, 2), by_value("x", f16, {1.5})})),
              ElementsAre(1.5, -1.5));
}

TEST_F(Shim, HasEightBitFloats) {
  expect_values(
      {
          {"__nv_fp8_e4m3(1e9f).__x + __nv_fp8_e5m2(-1e9).__x", 0x7e + 0xfb},
          {"(float)__nv_fp8_e4m3(17) + (float)__nv_fp8_e4m3(half(19))", 16 + 20},
          {"(double)__nv_fp8_e4m3(0x1.1p-10f)", 0x1p-9},
          {"__nv_cvt_float_to_fp8(464, __NV_NOSAT, __NV_E4M3)", 0x7e},
          {"__nv_cvt_float_to_fp8(465, __NV_NOSAT, __NV_E4M3)", 0x7f},
          {"half(__nv_cvt_fp8_to_halfraw(0xfc, __NV_E5M2))", -INFINITY},
          {"half(__nv_cvt_fp8_to_halfraw(0x7c, __NV_E4M3))", 384},
          {"half(__nv_cvt_fp8_to_halfraw(0x7f, __NV_E4M3))", NAN},
          {"float4(__nv_fp8x4_e5m2(make_float4(1, 2, 3, -0.f))).w", -0.0},
      },
      "#include <cuda_fp8.h>");
}

TEST_F(Shim, EveryThreadOfALargeGridRunsOnce) {
  test_case.steps = {{Launch{{16, 8, 8}, {8, 16, 8}}}};
  constexpr int count = 1 << 20;
  const Numbers got = first_buffer(run(R"((int* out) {
      const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
      const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
      out[block * 1024 + thread] += block * 1024 + thread;
    })",
                                       {input("out", i32, Numbers(count))}));
  EXPECT_TRUE(got == tabulate(count, [](int t) { return t; }));
}

TEST_F(Shim, BarriersOrderSharedMemory) {
  test_case.steps = {{Launch{{3, 1, 1}, {}, 1024 * 4}}};
  EXPECT_THAT(per_thread(1024, R"(
      __shared__ alignas(128 * sizeof(int2)) int fixed[1024];
      assert((size_t)fixed % 1024 == 0);
      fixed[t] = t;
      __syncthreads();
      dynamic<int>()[t] = fixed[1023 - t];
      __syncthreads();
      return rows[(1023 - t) / 2][(1023 - t) % 2];)",
                         R"(
      extern __shared__ volatile int rows[][2];
      template <class T> __device__ T* dynamic() {
        __shared__ extern __align__(16) T all[];
        return all;
      })"),
              ElementsAreArray(tabulate(1024, [](int t) { return t; })));
}

TEST_F(Shim, BarriersCountVotesAndIgnoreThreadsThatEnded) {
  EXPECT_THAT(per_thread(5, R"(
      if (t % 4 == 0) return 0;
      const int count = __syncthreads_count(t > 1);
      return 100 * count + 10 * __syncthreads_and(t) + __syncthreads_or(!t);)"),
              ElementsAre(0, 210, 210, 210, 0));
}

TEST_F(Shim, ShufflesStayInTheirSegment) {
  const auto expected = [](int t) {
    const int up = t % 8 >= 3 ? t - 3 : t;
    const int down = t % 32 < 31 ? t + 1 : t;
    const int across = (t & 4) != 0 ? t - 4 : t;
    return ((up * 64 + down) * 64 + across) * 64 + t / 16 * 16 + 2;
  };
  EXPECT_THAT(per_thread(64, R"(
      double all = __shfl_up_sync(~0u, t, 3, 8);
      all = all * 64 + __shfl_down_sync(~0u, (double)t, 33);
      all = all * 64 + __shfl_xor_sync(~0u, (char)t, 4, 4);
      return all * 64 + __shfl_sync(~0u, (float)t, 18, 16);)"),
              ElementsAreArray(tabulate(64, expected)));
}

TEST_F(Shim, VotesMatchesAndReductionsKeepToTheirMask) {
  EXPECT_THAT(per_thread(4, R"(
      const unsigned mask = t % 2 ? 0b1010 : 0b0101;
      int alike;
      double all = __ballot_sync(mask, t > 0);
      all = all * 100 + __match_any_sync(~0u, t / 3) + __match_all_sync(mask, t > 0, &alike);
      all = all * 100 + __reduce_add_sync(mask, t) - __reduce_min_sync(~0u, -t);
      return all * 100 + 10 * __any_sync(mask, t == 3) + __all_sync(mask, t < 3);)"),
              ElementsAre(4'07'05'01, 10'17'07'10, 4'07'05'01, 10'18'07'10));
}

TEST_F(Shim, AnExtremeTellsWhichOperandItTook) {
  expect_values({
      {"bool first; return __vibmax_s32(-1, 2, &first) + 10 * first", 2},
      {"bool first; return __vibmin_u32(2, 2, &first) + 10 * first", 12},
      {"bool high, low; return __vibmin_s16x2(0x50003, 0x5ffff, &high, &low)", 0x5ffff},
      {"bool high, low; __vibmin_s16x2(0x50003, 0x5ffff, &high, &low); return 10 * high + low", 10},
  });
}

TEST_F(Shim, TheActiveMaskFollowsBranches) {
  EXPECT_THAT(per_thread(3, R"(
      unsigned inside = 0;
      if (t != 1) inside = __activemask();
      return 10 * inside + __activemask();)"),
              ElementsAre(57, 7, 57));
}

TEST_F(Shim, ASpinningThreadLetsTheOthersRun) {
  EXPECT_THAT(per_thread(40, R"(
      while (atomicCAS(&turn, 39 - t, -1) != 39 - t) {}
      atomicExch(&turn, 40 - t);
      return 1;)",
                         "__device__ int turn;"),
              Each(1));
}

TEST_F(Shim, HasCooperativeGroups) {
  const auto expected = [](int t) {
    const int sum = t / 8 * 64 + 28;
    const int odd_below = t % 2 == 1 ? t % 32 / 2 : 0;
    return ((sum * 100 + t % 8) * 100 + t / 8) * 100 + odd_below;
  };
  EXPECT_THAT(per_thread(48, R"(
      const cg::thread_block block = cg::this_thread_block();
      cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
      cg::sync(block);
      double all = cg::reduce(tile, t, cg::plus<int>());
      all = all * 100 + cg::exclusive_scan(tile, 1);
      all = all * 100 + tile.shfl(make_double3(0, 0, cg::this_grid().thread_rank()), 0).z / 8;
      assert(tile.ballot(t % 8 == 2) == 4 && tile.meta_group_size() == 6);
      assert(cg::binary_partition(tile, t % 8 < 3).size() == (t % 8 < 3 ? 3 : 5));
      return all * 100 + (t % 2 ? cg::coalesced_threads().thread_rank() : 0);)",
                         R"(
      #include <cooperative_groups/reduce.h>
      #include <cooperative_groups/scan.h>
      namespace cg = cooperative_groups;)"),
              ElementsAreArray(tabulate(48, expected)));
}

}  // namespace
}  // namespace kerndiff
