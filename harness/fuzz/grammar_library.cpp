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

    // What operations of IR and PTX mean.
    {"cut", "__device__ inline u64 cut(u64 x, int bits) { return x << (64 - bits) >> (64 - bits); }"},
    {"signed_cut", R"(__device__ inline i64 signed_cut(u64 x, int bits) {
return i64(x << (64 - bits)) >> (64 - bits);
})"},
    {"extended", R"(__device__ inline i64 extended(u64 x, int bits, bool is_signed) {
return is_signed ? signed_cut(x, bits) : cut(x, bits);
})"},
    {"funnel", R"(template <class T> __device__ T funnel(T high, T low, unsigned count, bool is_left) {
const unsigned rest = 8 * sizeof(T) - count;
if (count == 0) return is_left ? high : low;
return is_left ? high * u128(1) << count | low >> rest : high * u128(1) << rest | low >> count;
})"},
    {"ones", "template <class T> __device__ int ones(T x) { return __popcll(x); }"},
    {"leading_zeros", R"(template <class T> __device__ int leading_zeros(T x) {
return __clzll(x) + 8 * int(sizeof(T)) - 64;
})"},
    {"trailing_zeros", R"(template <class T> __device__ int trailing_zeros(T x) {
return x == 0 ? 8 * sizeof(T) : __ffsll(x) - 1;
})"},
    {"reversed", R"(template <class T> __device__ T reversed(T x, unsigned bits) {
T result = 0;
for (unsigned at = 0; at < 8 * sizeof(T); at += bits) result = u128(result) << bits | cut(x >> at, bits);
return result;
})"},
    {"looked_up", R"(__device__ inline u32 looked_up(u32 x, u32 y, u32 z, u32 truths) {
u32 result = 0;
for (int at = 0; at < 32; ++at) result |= (truths >> (x >> at & 1) * 4 + (y >> at & 1) * 2 + (z >> at & 1) & 1) << at;
return result;
})"},
    {"floor_leftover", R"(template <class T> __device__ T floor_leftover(T x, T y) {
return x % y != 0 && x % y < 0 != y < 0 ? x % y + y : x % y;
})"},
    {"floor_quotient", R"(template <class T> __device__ T floor_quotient(T x, T y) {
return x / y - (floor_leftover(x, y) != x % y);
})"},
    {"overflows", R"(template <class T> __device__ bool overflows(T x, T y, char how) {
const u128 exact = how == '+' ? u128(x) + u128(y) : how == '-' ? u128(x) - u128(y) : u128(x) * u128(y);
return exact != u128(T(exact));
})"},
    {"dot_of_bytes", R"(template <class Left, class Right> __device__ u32 dot_of_bytes(u32 x, u32 y) {
u32 sum = 0;
for (int at = 0; at < 32; at += 8) sum += Left(x >> at) * Right(y >> at);
return sum;
})"},
    {"by_lanes", R"(template <class Lane, class T, class Join> __device__ T by_lanes(T x, T y, Join join) {
T result = 0;
for (unsigned at = 0; at < 8 * sizeof(T); at += 8 * sizeof(Lane))
result |= T(cut(join(Lane(x >> at), Lane(y >> at)), 8 * sizeof(Lane))) * u128(1) << at;
return result;
})"},
    {"lanes_below", R"(template <class Lane, class T> __device__ u32 lanes_below(T x, T y) {
u32 result = 0;
for (unsigned at = 0; at < sizeof(T) / sizeof(Lane); ++at)
result |= u32(Lane(x >> 8 * sizeof(Lane) * at) < Lane(y >> 8 * sizeof(Lane) * at)) << at;
return result;
})"},
    {"with_lane", R"(template <class T, class Lane> __device__ T with_lane(T x, Lane lane, u32 at) {
memcpy((Lane*)&x + at % (sizeof(T) / sizeof(Lane)), &lane, sizeof lane);
return x;
})"},
    {"loaded", R"(template <class T> __device__ T loaded(const u8* from, int count) {
T x = 0;
memcpy(&x, from, count);
return x;
})"},
    {"store", "template <class T> __device__ void store(u8* to, T x, int count) { memcpy(to, &x, count); }"},
    {"store_pair", R"(template <class T, class Next> __device__ void store_pair(u8* to, T x, Next y) {
store(to, x, sizeof x);
store(to + sizeof x, y, sizeof y);
})"},
    {"move_bytes", R"(__device__ inline void move_bytes(u8* to, const u8* from, int count) {
u8 kept[32];
for (int at = 0; at < count; ++at) kept[at] = from[at];
for (int at = 0; at < count; ++at) to[at] = kept[at];
})"},
    {"swapped", R"(template <class T, class Join> __device__ T swapped(T* place, T y, Join join) {
const T x = *place;
*place = join(x, y);
return x;
})"},
    {"compared", R"(template <class T> __device__ T compared(T* place, T expected, T y) {
const T x = *place;
*place = x == expected ? y : x;
return x + (x == expected);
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

/// Each is the library's on a device, and plain code on the host.
struct LibraryCall {
  std::string_view name;
  std::string_view header;
  std::string_view head;
  std::string_view on_device;
  std::string_view on_host;
};

constexpr auto library_calls = std::to_array<LibraryCall>({
    {"through_tuple", "cuda/std/tuple", "template <class T, class Other> __device__ T through_tuple(T x, Other other, T y, bool which)",
     "auto first = cuda::std::make_tuple(other, x), second = cuda::std::make_tuple(other, y);\n"
     "if (which) first.swap(second);\nreturn cuda::std::get<1>(first);", "return which ? y : x;"},
    {"through_array", "cuda/std/array", "template <class T> __device__ T through_array(T x, T y, T z, u32 at)",
     "cuda::std::array<T, 3> all{x, y, z}, copy;\ncopy.fill(x);\ncopy.swap(all);\nreturn copy[at % 3];",
     "return at % 3 == 0 ? x : at % 3 == 1 ? y : z;"},
    {"through_optional", "cuda/std/optional", "template <class T> __device__ T through_optional(T x, T y, bool has)",
     "cuda::std::optional<T> kept;\nif (has) kept = x;\nreturn kept.value_or(y);", "return has ? x : y;"},
    {"cub_warp_sum", "cub/warp/warp_reduce.cuh", "template <int width, class T> __device__ T cub_warp_sum(T x)",
     "__shared__ typename cub::WarpReduce<T, width>::TempStorage room[64 / width];\n"
     "return __shfl_sync(~0u, cub::WarpReduce<T, width>(room[threadIdx.x / width]).Sum(x), 0, width);",
     "return gathered(x, threadIdx.x / width * width, width, false);"},
    {"cub_warp_max", "cub/warp/warp_reduce.cuh", "template <int width, class T> __device__ T cub_warp_max(T x)",
     "__shared__ typename cub::WarpReduce<T, width>::TempStorage room[64 / width];\n"
     "x = cub::WarpReduce<T, width>(room[threadIdx.x / width]).Reduce(x, [](T a, T b) { return max(a, b); });\n"
     "return __shfl_sync(~0u, x, 0, width);",
     "return gathered(x, threadIdx.x / width * width, width, true);"},
    {"cub_warp_scan", "cub/warp/warp_scan.cuh", "template <int width, class T> __device__ T cub_warp_scan(T x)",
     "__shared__ typename cub::WarpScan<T, width>::TempStorage room[64 / width];\n"
     "cub::WarpScan<T, width>(room[threadIdx.x / width]).ExclusiveSum(x, x);\nreturn x;",
     "return gathered(x, threadIdx.x / width * width, threadIdx.x % width, false);"},
    {"cub_block_sum", "cub/block/block_reduce.cuh", "template <class T> __device__ T cub_block_sum(T x)",
     "__shared__ typename cub::BlockReduce<T, 64>::TempStorage room;\n"
     "return exchanged(cub::BlockReduce<T, 64>(room).Sum(x), 0);", "return gathered(x, 0, 64, false);"},
    {"cub_block_scan", "cub/block/block_scan.cuh", "template <class T> __device__ T cub_block_scan(T x)",
     "__shared__ typename cub::BlockScan<T, 64>::TempStorage room;\n"
     "cub::BlockScan<T, 64>(room).InclusiveSum(x, x);\n__syncthreads();\nreturn x;",
     "return gathered(x, 0, threadIdx.x + 1, false);"},
    {"cub_block_sort", "cub/block/block_radix_sort.cuh", "template <class T> __device__ T cub_block_sort(T x)",
     "__shared__ typename cub::BlockRadixSort<T, 64, 1>::TempStorage room;\nT keys[] = {x};\n"
     "cub::BlockRadixSort<T, 64, 1>(room).Sort(keys);\n__syncthreads();\nreturn keys[0];",
     "T all[64];\nfor (int from = 0; from < 64; ++from) all[from] = exchanged(x, from);\n"
     "for (T key : all) {\nu32 below = 0, within = 0;\nfor (T other : all) below += other < key, within += other <= key;\n"
     "if (below <= threadIdx.x && threadIdx.x < within) x = key;\n}\nreturn x;"},
});

/// With what each is on the host.
constexpr auto bit_functions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"popcount", "ones(x)"}, {"countl_zero", "leading_zeros(x)"}, {"countr_zero", "trailing_zeros(x)"},
    {"countl_one", "leading_zeros(T(~x))"}, {"countr_one", "trailing_zeros(T(~x))"},
    {"rotl", "rotated(x, count...)"}, {"rotr", "rotated(x, -count...)"}});
constexpr auto atomic_functions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fetch_add", "u64(x) + y"}, {"fetch_sub", "u64(x) - y"}, {"fetch_and", "x & y"},
    {"fetch_or", "x | y"}, {"fetch_xor", "x ^ y"}, {"exchange", "y"}});

/// The intrinsics came with sm_80.
constexpr auto reductions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"add", "x + y"}, {"min", "min(x, y)"}, {"max", "max(x, y)"},
    {"and", "x & y"}, {"or", "x | y"}, {"xor", "x ^ y"}});
// clang-format on

std::string text_of(const LibraryCall& call) {
  return fmt::format(
      "#ifdef __CUDACC_VER_MAJOR__\n#include <{}>\n#endif\n{} {{\n#ifdef "
      "__CUDACC_VER_MAJOR__\n{}\n#else\n{}\n#endif\n}}",
      call.header, call.head, call.on_device, call.on_host);
}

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
  add("gathered",
      R"(template <class T> __device__ T gathered(T x, u32 first, u32 count, bool is_max) {
T all = 0;
for (u32 from = 0; from < 64; ++from) {
const T one = exchanged(x, from);
if (from - first < count) all = is_max ? max(all, one) : all + one;
}
return all;
})");
  for (const LibraryCall& call : library_calls) {
    add(call.name, text_of(call));
  }
  for (const auto& [name, on_host] : bit_functions) {
    const std::string own = fmt::format("libcu_{}", name);
    add(own, text_of({own, "cuda/std/bit",
                      fmt::format(
                          "template <class T, class... Count> __device__ T {}(T x, Count... count)",
                          own),
                      fmt::format("return cuda::std::{}(x, count...);", name),
                      fmt::format("return {};", on_host)}));
  }
  for (const auto& [name, on_host] : atomic_functions) {
    const std::string own = fmt::format("libcu_{}", name);
    add(own,
        text_of(
            {own, "cuda/atomic",
             fmt::format("template <class T, class Given> __device__ T {}(T* place, Given y)", own),
             fmt::format("return cuda::atomic_ref<T, cuda::thread_scope_device>(*place).{}(y);",
                         name),
             fmt::format("const T x = *place;\n*place = {};\nreturn x;", on_host)}));
  }
  return library;
}

}  // namespace

const std::vector<Definition>& program_library() {
  static const std::vector<Definition> library = make_library();
  return library;
}

}  // namespace kerndiff
