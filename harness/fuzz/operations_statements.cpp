#include "harness/fuzz/operations.hpp"

namespace kerndiff {
namespace {

using namespace type_sets;
using enum Placement;

// clang-format off
constexpr auto statement_rows = std::to_array<LowOperation>({
    {"", unsigned_integers | floats | truths,
     "`var` = `T`;",
     "store `=T` `1`, `=T`* `0`",
     "mov.`=B` `0`, `1`;"},
    {"", unsigned_integers | floats | truths,
     "`var` = `T`;",
     "store `=T` `1`, `=T`* `0`",
     "mov.`=B` `0`, `1`;"},
    {"", unsigned_integers,
     "*(`=T`*)(`mem` + (`u32` & `=last`)) = `T`;",
     "%.i = and i32 `0`, `=last`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\nstore `=T` `1`, `=T`* %.p, align `=bytes`",
     "and.b32 %.w, `0`, `=last`;\ncvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$0`;\n"
     "st.`=B` [%.d], `1`;"},
    {"", unsigned_integers,
     "*(`=T`*)(`mem` + (`#0..31` & `=last`)) = `T`;",
     "%.i = and i32 `$1`, `=last`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\nstore `=T` `0`, `=T`* %.p, align `=bytes`",
     "and.b32 %.w, `$1`, `=last`;\ncvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$0`;\n"
     "st.`=B` [%.d], `0`;"},
    {"", floats,
     "*(`=T`*)(`mem` + (`u32` & `=last`)) = number(`T`);",
     "%.o = fcmp ord `=T` `1`, `1`\n%.v = select i1 %.o, `=T` `1`, `=T` 7.0\n"
     "%.i = and i32 `0`, `=last`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\nstore `=T` %.v, `=T`* %.p, align `=bytes`",
     "setp.num.`=T` %.p, `1`, `1`;\nselp.`=T` %.t, `1`, 7.0, %.p;\nand.b32 %.w, `0`, `=last`;\n"
     "cvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$0`;\nst.`=B` [%.d], %.t;"},
    {"narrow-store", from_16,
     "`mem`[`u32` & 31] = `T`;",
     "%.v = trunc `=T` `1` to i8\n%.i = and i32 `0`, 31\n"
     "%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n%.p = bitcast i8* %.a to i8*\n"
     "store i8 %.v, i8* %.p, align 1",
     "and.b32 %.w, `0`, 31;\ncvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$0`;\nst.u8 [%.d], `1`;"},
    {"volatile", registers,
     "*(`=T`*)(`mem` + (`u32` & `=last`)) = `T`;",
     "%.i = and i32 `0`, `=last`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\nstore volatile `=T` `1`, `=T`* %.p, align `=bytes`",
     ""},
    {"unaligned", packed,
     "store(`mem` + (`u32` & 15), `T`, sizeof(`=T`));",
     "%.i = and i32 `0`, 15\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\nstore `=T` `1`, `=T`* %.p, align 1",
     ""},
    {"odd-store", {u64},
     "store(`mem` + (`u32` & 24), `T`, `? 3 5 6 7`);",
     "%.v = trunc i64 `1` to i`$1 24 40 48 56`\n%.i = and i32 `0`, 24\n"
     "%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to i`$1 24 40 48 56`*\n"
     "store i`$1 24 40 48 56` %.v, i`$1 24 40 48 56`* %.p, align 8",
     ""},
    {"vector-store", packed,
     "*(`=T`*)(`mem` + (`u32` & `=last`)) = `T`;",
     "%.v = bitcast `=T` `1` to `=V`\n%.i = and i32 `0`, `=last`\n"
     "%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n%.p = bitcast i8* %.a to `=V`*\n"
     "store `=V` %.v, `=V`* %.p, align `=bytes`",
     ""},
    {"vector-store", {u32},
     "*(uint2*)(`mem` + (`u32` & 24)) = uint2{`T`, `T`};",
     "",
     "and.b32 %.w, `0`, 24;\ncvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$0`;\n"
     "st.v2.u32 [%.d], {`1`, `2`};"},
    {"unaligned-vector", packed,
     "store(`mem` + (`u32` & 15 & -`? 1 2 4`), `T`, sizeof(`=T`));",
     "%.v = bitcast `=T` `1` to `=V`\n%.i = and i32 `0`, `$1 15 14 12`\n"
     "%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n%.p = bitcast i8* %.a to `=V`*\n"
     "store `=V` %.v, `=V`* %.p, align `$1`",
     ""},
    {"odd-vector-store", {u8, u16, u32},
     "{\n`=T`* const to = (`=T`*)(`mem` + (`u32` & 16));\nconst `=T` first = `T`, last = `T`;\n"
     "to[0] = to[1] = first;\nto[2] = last;\n}",
     "%.x = insertelement <3 x `=T`> undef, `=T` `1`, i32 0\n"
     "%.y = insertelement <3 x `=T`> %.x, `=T` `1`, i32 1\n"
     "%.v = insertelement <3 x `=T`> %.y, `=T` `2`, i32 2\n%.i = and i32 `0`, 16\n"
     "%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to <3 x `=T`>*\nstore <3 x `=T`> %.v, <3 x `=T`>* %.p, align 16",
     ""},
    {"aggregate-store", registers,
     "store_pair(`mem` + (`u32` & 16), `T`, `T`);",
     "%.s = insertvalue {`=T`, [1 x `=T`]} undef, `=T` `1`, 0\n"
     "%.v = insertvalue {`=T`, [1 x `=T`]} %.s, `=T` `2`, 1, 0\n%.i = and i32 `0`, 16\n"
     "%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to {`=T`, [1 x `=T`]}*\n"
     "store {`=T`, [1 x `=T`]} %.v, {`=T`, [1 x `=T`]}* %.p, align 16",
     ""},
    {"aggregate-store", registers,
     "store_pair(`mem` + (`u32` & 15), `u8`, `T`);",
     "%.s = insertvalue <{i8, `=T`}> undef, i8 `1`, 0\n"
     "%.v = insertvalue <{i8, `=T`}> %.s, `=T` `2`, 1\n%.i = and i32 `0`, 15\n"
     "%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to <{i8, `=T`}>*\nstore <{i8, `=T`}> %.v, <{i8, `=T`}>* %.p, align 1",
     ""},
    {"aggregate-copy", registers,
     "move_bytes(`mem` + (`u32` & 8), `mem` + (`u32` & 8), 3 * sizeof(`=T`));",
     "%.i2 = and i32 `1`, 8\n%.a2 = getelementptr inbounds i8, i8* %`$1`, i32 %.i2\n"
     "%.p2 = bitcast i8* %.a2 to [3 x `=T`]*\n%.v = load [3 x `=T`], [3 x `=T`]* %.p2, align 8\n"
     "%.i = and i32 `0`, 8\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to [3 x `=T`]*\nstore [3 x `=T`] %.v, [3 x `=T`]* %.p, align 8",
     ""},
    {"memmove", {u32},
     "move_bytes(`mem` + `#0..12`, `mem` + `#0..12`, `#1..20`);",
     "%.to = getelementptr i8, i8* %`$0`, i32 `$1`\n"
     "%.from = getelementptr i8, i8* %`$2`, i32 `$3`\n"
     "call void @llvm.memmove.p0i8.p0i8.i64(i8* %.to, i8* %.from, i64 `$4`, i1 false)",
     ""},
    {"memmove", {u32},
     "move_bytes(`mem` + (`T` & 12), `mem` + (`T` & 12), `T` % 21);",
     "%.i = and i32 `0`, 12\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to i8*\n%.i2 = and i32 `1`, 12\n"
     "%.a2 = getelementptr inbounds i8, i8* %`$1`, i32 %.i2\n%.p2 = bitcast i8* %.a2 to i8*\n"
     "%.n = urem i32 `2`, 21\n"
     "call void @llvm.memmove.p0i8.p0i8.i32(i8* align 4 %.p, i8* align 4 %.p2, i32 %.n, i1 false)",
     ""},
    {"memcpy", {u32},
     "move_bytes(`mem` + `#0..4`, `mem` + `#16..20`, `#1..12`);",
     "%.to = getelementptr i8, i8* %`$0`, i32 `$1`\n"
     "%.from = getelementptr i8, i8* %`$2`, i32 `$3`\n"
     "call void @llvm.memcpy.p0i8.p0i8.i64(i8* %.to, i8* %.from, i64 `$4`, i1 false)",
     ""},
    {"memcpy", {u32},
     "move_bytes(`mem` + 16, `mem`, `T` % 17);",
     "%.to = getelementptr i8, i8* %`$0`, i32 16\n%.n = urem i32 `0`, 17\n"
     "call void @llvm.memcpy.p0i8.p0i8.i32(i8* align 16 %.to, i8* align 16 %`$1`, i32 %.n, i1 false)",
     ""},
    {"memset", {u32},
     "memset(`mem` + `#0..12`, `u8`, `#1..20`);",
     "%.to = getelementptr i8, i8* %`$0`, i32 `$1`\n"
     "call void @llvm.memset.p0i8.i64(i8* %.to, i8 `0`, i64 `$2`, i1 false)",
     ""},
    {"memset", {u32},
     "memset(`mem` + 8, `u8`, `T` % 25);",
     "%.to = getelementptr i8, i8* %`$0`, i32 8\n%.n = urem i32 `1`, 25\n"
     "call void @llvm.memset.p0i8.i32(i8* align 8 %.to, i8 `0`, i32 %.n, i1 false)",
     ""},
    {"atomic", from_32,
     "`var` = swapped((`=T`*)`spot` + `#0..3`, `T`, [](`=T` x, `=T` y) { return `? y x+y x&y x|y x^y x<y?x:y x>y?x:y`; });",
     "%.a = bitcast i8* %`$0` to `=T`*\n%.p = getelementptr `=T`, `=T`* %.a, i32 `$1`\n"
     "%.v = atomicrmw `$2 xchg add and or xor umin umax` `=T`* %.p, `=T` `1` monotonic\n"
     "store `=T` %.v, `=T`* `0`",
     "mad.wide.u32 %.d, `$1`, `=bytes`, %`$0`;\n"
     "atom.`$2 exch.b add.u and.b or.b xor.b min.u max.u``=bits` `0`, [%.d], `1`;",
     in_kernel},
    {"atomic", from_32,
     "`var` = swapped((`=T`*)`spot` + `#0..3`, `T`, [](`=S` x, `=S` y) { return x `? < >` y ? x : y; });",
     "%.a = bitcast i8* %`$0` to `=T`*\n%.p = getelementptr `=T`, `=T`* %.a, i32 `$1`\n"
     "%.v = atomicrmw `$2 min max` `=T`* %.p, `=T` `1` monotonic\nstore `=T` %.v, `=T`* `0`",
     "mad.wide.u32 %.d, `$1`, `=bytes`, %`$0`;\natom.`$2 min max`.s`=bits` `0`, [%.d], `1`;",
     in_kernel},
    {"compare-and-swap", from_32,
     "`var` = compared((`=T`*)`spot` + `#0..3`, `T`, `T`);",
     "%.a = bitcast i8* %`$0` to `=T`*\n%.p = getelementptr `=T`, `=T`* %.a, i32 `$1`\n"
     "%.s = cmpxchg `=T`* %.p, `=T` `1`, `=T` `2` monotonic monotonic\n"
     "%.v = extractvalue {`=T`, i1} %.s, 0\n%.c = extractvalue {`=T`, i1} %.s, 1\n"
     "%.z = zext i1 %.c to `=T`\n%.x = add `=T` %.v, %.z\nstore `=T` %.x, `=T`* `0`",
     "mad.wide.u32 %.d, `$1`, `=bytes`, %`$0`;\natom.cas.`=B` %.t, [%.d], `1`, `2`;\n"
     "setp.eq.`=B` %.p, %.t, `1`;\n@%.p add.`=U` %.t, %.t, 1;\nmov.`=B` `0`, %.t;",
     in_kernel},

    {"if", truths,
     "if ((`T`)) {\n`block`}",
     "br i1 `0`, label %.yes, label %.end\n%.yes:\n`1`\nbr label %.end\n%.end:",
     "@!`0` bra $.end;\n`1`\n$.end:"},
    {"if", truths,
     "if ((`T`)) {\n`block`} else {\n`block`}",
     "br i1 `0`, label %.yes, label %.no\n%.yes:\n`1`\nbr label %.end\n%.no:\n`2`\n"
     "br label %.end\n%.end:",
     "@`0` bra $.yes;\n`2`\nbra $.end;\n$.yes:\n`1`\n$.end:"},
    {"switch", registers,
     "if (const `=T` way = `T` % 5; way == 0 || way == 3) {\nif (way == 0) {\n`block`}\n"
     "`block`} else if (way != 1) {\n`block`}",
     "%.w = urem `=T` `0`, 5\n"
     "switch `=T` %.w, label %.c [`=T` 0, label %.a `=T` 3, label %.b `=T` 1, label %.end]\n"
     "%.a:\n`1`\nbr label %.b\n%.b:\n`2`\nbr label %.end\n%.c:\n`3`\nbr label %.end\n%.end:",
     "rem.`=U` %.t, `0`, 5;\ncvt.u32.`=U` %.w, %.t;\n"
     "$.ways: .branchtargets $.a, $.end, $.c, $.b, $.c;\nbrx.idx %.w, $.ways;\n$.a:\n`1`\n$.b:\n"
     "`2`\nbra $.end;\n$.c:\n`3`\n$.end:"},
    {"loop", registers,
     "for (`=T` `i` = 0, end = `T` % 6; `i` < end; `i` += `#1..2`) {\n`body`}",
     "br label %.pre\n%.pre:\n%.n = urem `=T` `0`, 6\nbr label %.head\n%.head:\n"
     "%.i = phi `=T` [0, %.pre], [%.j, %.next]\n%.c = icmp slt `=T` %.i, %.n\n"
     "br i1 %.c, label %.body, label %.done\n%.body:\n%.k = `=to64` `=T` %.i to i64\n"
     "store i64 %.k, i64* %`i`\n`1`\nbr label %.next\n%.next:\n%.j = add nsw `=T` %.i, `$0`\n"
     "br label %.head\n%.done:",
     "rem.`=U` %.u, `0`, 6;\nmov.`=B` %.t, 0;\n$.head:\nsetp.lt.`=S` %.p, %.t, %.u;\n"
     "@!%.p bra $.done;\ncvt.u64.`=U` %`i`, %.t;\n`1`\nadd.`=U` %.t, %.t, `$0`;\nbra $.head;\n"
     "$.done:"},
    {"loop", registers,
     "for (`=T` `i` = `#1..5`; `i` != 0; --`i`) {\n`body`}",
     "br label %.pre\n%.pre:\nbr label %.head\n%.head:\n"
     "%.i = phi `=T` [`$0`, %.pre], [%.j, %.next]\n%.c = icmp ne `=T` %.i, 0\n"
     "br i1 %.c, label %.body, label %.done\n%.body:\n%.k = `=to64` `=T` %.i to i64\n"
     "store i64 %.k, i64* %`i`\n`0`\nbr label %.next\n%.next:\n%.j = add `=T` %.i, -1\n"
     "br label %.head\n%.done:",
     "mov.`=B` %.t, `$0`;\n$.head:\nsetp.ne.`=U` %.p, %.t, 0;\n@!%.p bra $.done;\n"
     "cvt.u64.`=U` %`i`, %.t;\n`0`\nsub.`=U` %.t, %.t, 1;\nbra $.head;\n$.done:"},
    {"wrapping-loop", registers,
     "for (`=T` `i` = `T`, end = `i` + `T` % 5 * `#1..40`; `i` != end; `i` += `$0`) {\n`body`}",
     "br label %.pre\n%.pre:\n%.m = urem `=T` `1`, 5\n%.l = mul `=T` %.m, `$0`\n"
     "%.n = add `=T` `0`, %.l\nbr label %.head\n%.head:\n"
     "%.i = phi `=T` [`0`, %.pre], [%.j, %.next]\n%.c = icmp ne `=T` %.i, %.n\n"
     "br i1 %.c, label %.body, label %.done\n%.body:\n%.k = `=to64` `=T` %.i to i64\n"
     "store i64 %.k, i64* %`i`\n`2`\nbr label %.next\n%.next:\n%.j = add `=T` %.i, `$0`\n"
     "br label %.head\n%.done:",
     "rem.`=U` %.u, `1`, 5;\nmad.lo.`=U` %.u, %.u, `$0`, `0`;\nmov.`=B` %.t, `0`;\n$.head:\n"
     "setp.ne.`=U` %.p, %.t, %.u;\n@!%.p bra $.done;\ncvt.u64.`=U` %`i`, %.t;\n`2`\n"
     "add.`=U` %.t, %.t, `$0`;\nbra $.head;\n$.done:"},
    {"bit-loop", {u8, u16, u32},
     "for (`=T` `i` = `T`; `i` != 0; `i` >>= `#5..7`) {\n`body`}",
     "br label %.pre\n%.pre:\nbr label %.head\n%.head:\n"
     "%.i = phi `=T` [`0`, %.pre], [%.j, %.next]\n%.c = icmp ne `=T` %.i, 0\n"
     "br i1 %.c, label %.body, label %.done\n%.body:\n%.k = `=to64` `=T` %.i to i64\n"
     "store i64 %.k, i64* %`i`\n`1`\nbr label %.next\n%.next:\n%.j = lshr `=T` %.i, `$0`\n"
     "br label %.head\n%.done:",
     "mov.`=B` %.t, `0`;\n$.head:\nsetp.ne.`=U` %.p, %.t, 0;\n@!%.p bra $.done;\n"
     "cvt.u64.`=U` %`i`, %.t;\n`1`\nshr.`=U` %.t, %.t, `$0`;\nbra $.head;\n$.done:"},
    {"irreducible", truths,
     "for (u32 turn = `T`; turn < `#2..5`; ++turn) {\nif (turn % 2 == 0) {\n`closed`} else {\n"
     "`closed`}\n}",
     "br label %.pre\n%.pre:\nbr i1 `0`, label %.odd, label %.even\n%.even:\n"
     "%.e = phi i32 [0, %.pre], [%.o2, %.after_odd]\n`1`\nbr label %.after_even\n%.after_even:\n"
     "%.e2 = add i32 %.e, 1\n%.c = icmp ult i32 %.e2, `$0`\n"
     "br i1 %.c, label %.odd, label %.end\n%.odd:\n"
     "%.o = phi i32 [1, %.pre], [%.e2, %.after_even]\n`2`\nbr label %.after_odd\n%.after_odd:\n"
     "%.o2 = add i32 %.o, 1\n%.d = icmp ult i32 %.o2, `$0`\n"
     "br i1 %.d, label %.even, label %.end\n%.end:",
     "selp.u32 %.w, 1, 0, `0`;\n@`0` bra $.odd;\n$.even:\n`1`\nadd.u32 %.w, %.w, 1;\n"
     "setp.ge.u32 %.p, %.w, `$0`;\n@%.p bra $.end;\n$.odd:\n`2`\nadd.u32 %.w, %.w, 1;\n"
     "setp.lt.u32 %.p, %.w, `$0`;\n@%.p bra $.even;\n$.end:"},
    {"jump", truths,
     "if ((`T`)) break;",
     "br i1 `0`, label %break, label %.on\n%.on:",
     "@`0` bra $break;",
     in_loop},

    {"shuffle", {u32},
     "`var` = __shfl_`? up down xor`_sync(~0u, `T`, `#0..31`);",
     "%.s = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 `$0 1 2 3`, i32 `1`, i32 `$1`, i32 `$0 0 31 31`)\n"
     "%.v = extractvalue {i32, i1} %.s, 0\nstore i32 %.v, i32* `0`",
     "shfl.sync.`$0 up down bfly`.b32 `0`, `1`, `$1`, `$0 0 31 31`, -1;",
     converged},
    {"vote", {u32},
     "`var` = __ballot_sync(~0u, `bool`);",
     "%.s = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 `1`)\n"
     "%.v = extractvalue {i32, i1} %.s, 0\nstore i32 %.v, i32* `0`",
     "vote.sync.ballot.b32 `0`, `1`, -1;",
     converged},
    {"barrier", {u32},
     "`var` = __syncthreads_count(`bool`);",
     "%.x = zext i1 `1` to i32\n%.v = call i32 @llvm.nvvm.barrier0.popc(i32 %.x)\n"
     "store i32 %.v, i32* `0`",
     "bar.red.popc.u32 `0`, 0, `1`;",
     converged},
});
// clang-format on

}  // namespace

std::span<const LowOperation> statement_operations() {
  return statement_rows;
}

}  // namespace kerndiff
