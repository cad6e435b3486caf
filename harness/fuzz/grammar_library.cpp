#include <fmt/core.h>

#include "harness/fuzz/grammar.hpp"

namespace kerndiff {
namespace {

struct LibraryEntry {
  std::string_view name;
  std::string_view text;
};

// clang-format off
constexpr auto entries = std::to_array<LibraryEntry>({
    {"f16", "#include <cuda_fp16.h>\nusing f16 = __half;"},
    {"bf16", "#include <cuda_bf16.h>\nusing bf16 = __nv_bfloat16;"},
    {"i8", "using i8 = signed char;"},
    {"u8", "using u8 = unsigned char;"},
    {"i16", "using i16 = short;"},
    {"u16", "using u16 = unsigned short;"},
    {"i32", "using i32 = int;"},
    {"u32", "using u32 = unsigned;"},
    {"i64", "using i64 = long long;"},
    {"u64", "using u64 = unsigned long long;"},
    {"i128", "using i128 = __int128;"},
    {"u128", "using u128 = unsigned __int128;"},
    {"f32", "using f32 = float;"},
    {"f64", "using f64 = double;"},
    {"pool", "extern __shared__ __align__(16) unsigned char pool[];"},
    {"quotient", R"(template <class T> __device__ constexpr T quotient(T x, T y) {
return y == 0 || (y < 0 && y == T(-1)) ? x : T(x / y);
})"},
    {"leftover", R"(template <class T> __device__ constexpr T leftover(T x, T y) {
return y == 0 || (y < 0 && y == T(-1)) ? x : T(x % y);
})"},
    {"rotated", R"(template <class T> __device__ constexpr T rotated(T x, unsigned count) {
constexpr unsigned mask = 8 * sizeof(T) - 1;
return x << (count & mask) | x >> (-count & mask);
})"},
    {"number", "template <class T> __device__ T number(T x) { return x == x ? x : T(7); }"},
    {"quieted", "template <class T> __device__ T quieted(T x) { return x == x ? x : T(nanf(\"\")); }"},
    {"modest", "template <class T> __device__ T modest(T x) { return x > -2e9f && x < 2e9f ? x : T(3); }"},
    {"truncated", R"(template <class T, class Real> __device__ T truncated(Real x) {
constexpr Real half = Real(T(1) << (8 * sizeof(T) - 2));
return x > (T(-1) < 0 ? -2 * half : -1) && x / 2 < (T(-1) < 0 ? half : 2 * half) ? T(x) : T(5);
})"},
    {"mixed", R"(template <int rounds, class T> __device__ T mixed(T x, T y) {
if constexpr (rounds == 0) return x; else return mixed<rounds - 1, T>(y ^ x >> rounds, x);
})"},
    {"folded", R"(template <class T, class... More> __device__ T folded(T x, More... more) {
return ((x = x >> 1 ^ T(more)), ...);
})"},
    {"recursive", R"(__device__ unsigned recursive(unsigned x, unsigned depth) {
return depth == 0 ? x : recursive(x * 3 + 1, depth - 1) - recursive(x >> 1, depth / 2);
})"},
    {"first_of", "template <class T> __device__ __noinline__ T first_of(T x, T) { return x; }"},
    {"second_of", "template <class T> __device__ __noinline__ T second_of(T, T y) { return y; }"},
    {"through_volatile", R"(template <class T> __device__ T through_volatile(T x) {
volatile T kept = x;
return kept;
})"},
    {"through_union", R"(template <class T> __device__ T through_union(u64 whole, u16 part, int at) {
union Either { u64 whole; u16 parts[4]; } first{whole}, second;
second = first;
memcpy((char*)&second + 2 * at, &part, 2);
T result;
memcpy(&result, &second, sizeof(T));
return result;
})"},
});

/// The host build has no version of the toolkit, and takes the C++ in place of the PTX.
struct PtxEntry {
  std::string_view name;
  std::string_view head;
  std::string_view on_device;
  std::string_view on_host;
};

constexpr auto ptx_entries = std::to_array<PtxEntry>({
    {"ptx_choose", "__device__ u32 ptx_choose(u32 x, u32 y, u32 z)",
     R"(asm("lop3.b32 %0, %0, %1, %2, 0xca;" : "+r"(x) : "r"(y), "r"(z));)", "x = x & y | ~x & z;"},
    {"ptx_add_with_carry", "__device__ u64 ptx_add_with_carry(u64 x, u64 y)",
     R"(asm("add.cc.u64 %0, %0, %1; addc.u64 %0, %0, 0;" : "+l"(x) : "l"(y));)",
     "x = x + y + (x + y < y);"},
    {"ptx_subtract_in_place", "__device__ i16 ptx_subtract_in_place(i16 x, i16 y)",
     R"(asm volatile("sub.s16 %0, %0, %1;" : "+h"(x) : "h"(y));)", "x -= y;"},
    {"ptx_add_immediate", "template <int y> __device__ i32 ptx_add_immediate(i32 x)",
     R"(asm("add.s32 %0, %1, %2;" : "=r"(x) : "r"(x), "n"(y));)", "x = u32(x) + y;"},
});

/// The intrinsics came with sm_80.
constexpr auto reductions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"add", "x + y"}, {"min", "min(x, y)"}, {"max", "max(x, y)"},
    {"and", "x & y"}, {"or", "x | y"}, {"xor", "x ^ y"}});
// clang-format on

std::vector<Definition> make_library() {
  std::vector<Definition> library;
  const auto add = [&](std::string_view name, std::string_view text) {
    library.push_back({std::string(name), {.pattern = std::string(text)}});
  };
  for (const auto& [name, text] : entries) {
    add(name, text);
  }
  for (const auto& [name, head, on_device, on_host] : ptx_entries) {
    add(name,
        fmt::format("{} {{\n#ifdef __CUDACC_VER_MAJOR__\n{}\n#else\n{}\n#endif\nreturn x;\n}}",
                    head, on_device, on_host));
  }
  for (const auto& [name, combination] : reductions) {
    add(fmt::format("warp_{}", name),
        fmt::format(R"(template <class T> __device__ T warp_{0}(T x) {{
#if __CUDA_ARCH__ >= 800
return __reduce_{0}_sync(~0u, x);
#else
for (int step = 1; step < 32; step *= 2) {{ T y = __shfl_xor_sync(~0u, x, step); x = {1}; }}
return x;
#endif
}})",
                    name, combination));
  }
  add("exchanged", fmt::format(R"(template <class T> __device__ T exchanged(T x, unsigned from) {{
T* cells = (T*)(pool + {});
cells[threadIdx.x] = x;
__syncthreads();
x = cells[from % {}];
__syncthreads();
return x;
}})",
                               fuzz_threads * shared_bytes_per_thread, fuzz_threads));
  return library;
}

}  // namespace

const std::vector<Definition>& program_library() {
  static const std::vector<Definition> library = make_library();
  return library;
}

}  // namespace kerndiff
