#include "harness/fuzz/grammar.hpp"

namespace kerndiff {
namespace {

using namespace type_sets;
using enum Placement;
using F = Feature;

// The first eight words of a thread's `out` are for these rows, each with one type. A condition has
// parentheses of its own, or it could be read as a declaration.
// clang-format off
constexpr auto statement_rules = std::to_array<Production>({
    {F::basics, "", all, "`var` = `T`;"},
    {F::basics, "", integers, "`place` = `T`;"},
    {F::basics, "", integers, "`place` = `int`;"},
    // The bits of a NaN are the device's choice, so none reaches memory.
    {F::basics, "", floats, "`place` = number(`T`);"},
    {F::basics, "", integers, "out[`#0..4`] += u64(`T`);", in_kernel},
    {F::basics, "update", integers, "`place` `? &= |= ^=` `T`;"},
    {F::arithmetic, "update", wrapping, "`place` `? += -=` `T`;"},
    {F::arithmetic, "update", wide_unsigned, "`place` *= `T`;"},
    {F::arithmetic, "update", wrapping, "`? ++ --``place`;"},
    {F::arithmetic, "update", integers, "`place` >>= `#1..7`;"},
    {F::floats, "float-add", floats, "`var` `? += -=` `T`;"},

    {F::branches, "if", all, "if ((`bool`)) {\n`block`}"},
    {F::branches, "if", all, "if ((`bool`)) {\n`block`} else {\n`block`}"},
    {F::branches, "if", all, "if (`var` `? == != < >=` `#T`) {\n`block`}"},
    {F::branches, "switch", machine,
     "switch ((`u32`) % `#3..6`) {\ncase 0:\n`block`break;\ncase 1:\n`block`case 3:\n`block`break;\n"
     "default:\n`block`break;\n}"},
    {F::branches, "switch", all,
     "switch ((`narrow`) % `#5..9`) {\ncase 0: `var` = `#T`; break;\ncase 1: `1` = `#T`; break;\n"
     "case `? 2 -1`: `1` = `#T`; break;\ncase 3: `1` = `#T`; break;\ncase `#4..7`: `1` = `#T`;\n}"},
    {F::branches, "jump", all, "if ((`bool`)) `? break continue`;", in_loop},
    {F::branches, "return", all, "if ((`bool`)) return `result`;", in_function},
    {F::templates, "lambda", all, "[&] {\n`closed`}();"},

    {F::loops, "loop", machine, "for (`=T` `i` = 0; `i` < `trips`; ++`i`) {\n`body`}"},
    {F::loops, "loop", machine, "for (`=T` `i` = `trips`; `i`-- > 0;) {\n`body`}"},
    {F::loops, "loop", machine,
     "#pragma unroll `? 1 1 2 3 4`\nfor (`=T` `i` = 0; `i` < `trips`; `i` += `#1..3`) {\n`body`}"},
    {F::loops, "loop", machine,
     "for (`=T` `i` = 0, end = `u32` % (`trips` + 1); `i` `? < !=` end; ++`i`) {\n`body`}"},
    {F::loops, "loop", machine,
     "for (`=T` `i` = `u32` % `trips`; `i` < `trips`; `i` += `#1..3`) {\n`body`}"},
    {F::loops, "loop", {i8, i16, i32, i64},
     "for (`=T` `i` = `u32` % `trips`; `i` >= 0; `i` -= `#1..2`) {\n`body`}"},
    {F::loops, "wrapping-loop", narrow | TypeSet{u32, u64},
     "for (`=T` `i` = `T`, left = `u32` % 7; left != 0; --left, `i` += `#T`) {\n`body`}"},
    {F::loops, "wrapping-loop", narrow | TypeSet{u32, u64},
     "for (`=T` `i` = `T`, end = `i` + `u32` % 9; `i` != end; ++`i`) {\n`body`}"},
    {F::loops, "bit-loop", {u8, u16, u32, u64}, "for (`=T` `i` = `T`; `i` != 0; `i` >>= `#4..7`) {\n`body`}"},
    {F::loops, "bit-loop", {u8, u16}, "for (`=T` `i` = `T`; `i` != 0; `i` &= `i` - 1) {\n`body`}"},
    {F::loops, "loop", machine,
     "{\n`=T` `i` = 0;\ndo {\n`body`} while (++`i` < `trips` && `bool`);\n}"},

    {F::atomics, "atomic", integers,
     "`var` = atomic`? Add Sub Exch Min Max Inc Dec And Or Xor`((u32*)(out + 5), `u32`);", in_kernel},
    {F::atomics, "atomic", integers, "`var` = atomicCAS((u32*)(out + 5), `u32`, `u32`);", in_kernel},
    {F::atomics, "", integers, "*(u32*)(out + 5) `? = +=` `u32`;", in_kernel},
    {F::atomics, "atomic", integers,
     "`var` = atomic`? Exch Min Max And Or Xor`((i32*)(out + 6), `i32`);", in_kernel},
    {F::atomics, "atomic", integers,
     "`var` = atomic`? Add Exch Min Max And Or Xor`(out + 7, `u64`);", in_kernel},
    {F::atomics, "atomic", all, "atomic`? Add Sub`((u32*)totals, `u32`);", in_kernel},
    {F::atomics, "atomic", all, "atomicAdd(totals + 1, `u64`);", in_kernel},
    {F::atomics, "atomic", all, "atomicMin((i32*)(totals + 2), `i32`);", in_kernel},
    {F::atomics, "atomic", all, "atomicMax(totals + 3, `u64`);", in_kernel},
    {F::atomics, "atomic", all, "atomicXor((u32*)(totals + 4), `u32`);", in_kernel},

    {F::collectives, "shuffle", machine | floats,
     "`var` = __shfl_sync(~0u, `T`, `u32` & 31, `? 32 32 16 4`);", converged},
    {F::collectives, "shuffle", machine | floats,
     "`var` = __shfl_`? up down xor`_sync(~0u, `T`, `#0..31`, `? 32 32 16 8`);", converged},
    {F::collectives, "vote", integers, "`var` = __ballot_sync(~0u, `bool`);", converged},
    {F::collectives, "vote", all, "`var` = __`? any all`_sync(~0u, `bool`) != 0;", converged},
    {F::collectives, "match", integers, "`var` = __match_any_sync(~0u, `u32`);", converged},
    {F::collectives, "warp-reduce", integers,
     "`var` = warp_`? add min max and or xor`(`u32`);", converged},
    {F::collectives, "warp-reduce", integers, "`var` = warp_`? min max`(`i32`);", converged},
    {F::collectives, "barrier", integers, "`var` = __syncthreads_count(`bool`);", converged},
    {F::collectives, "barrier", all, "`var` = __syncthreads_`? and or`(`bool`) != 0;", converged},
    {F::collectives, "barrier", all, "`var` = exchanged(`T`, `u32`);", converged},
    {F::collectives, "loop", machine,
     "for (`=T` `i` = 0; `i` < `trips` `? + -` `? 0 zero`; ++`i`) {\n`uniform`}", converged},

    {F::libraries, "libcu-atomic", integers,
     "`var` = libcu_`? fetch_add fetch_sub fetch_and fetch_or fetch_xor exchange`((`? u32 i32`*)(out + 5), `u32`);", in_kernel},
    {F::libraries, "libcu-atomic", integers,
     "`var` = libcu_`? fetch_add fetch_sub fetch_xor exchange`(out + 7, `u64`);", in_kernel},
    {F::libraries, "cub-warp", machine, "`var` = cub_warp_`? sum scan max`<`? 32 32 8`>(`u32`);", converged},
    {F::libraries, "cub-warp", machine, "`var` = cub_warp_`? sum scan max`<`? 32 16`>(`u64`);", converged},
    {F::libraries, "cub-block", machine, "`var` = cub_block_`? sum scan`(`u32`);", converged},
    {F::libraries, "cub-block", machine, "`var` = cub_block_`? sum scan`(`u64`);", converged},
    {F::libraries, "cub-sort", machine, "`var` = cub_block_sort(`T`);", converged},
});
// clang-format on

}  // namespace

std::span<const Production> statement_productions() {
  return statement_rules;
}

}  // namespace kerndiff
