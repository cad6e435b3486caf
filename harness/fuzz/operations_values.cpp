#include "harness/fuzz/operations.hpp"

namespace kerndiff {
namespace {

using namespace type_sets;

// clang-format off
constexpr auto value_rows = std::to_array<LowOperation>({
    {"", registers | floats, "`int`", "@convert", "@convert"},
    {"", unsigned_integers, "`int`", "@convert", "@convert"},
    {"", registers | floats, "`bool`", "@convert", "@convert"},
    {"", registers, "`u128`", "@convert", ""},
    {"bitwise", unsigned_integers | truths,
     "`T` `? & | ^` `T`",
     "%.r = `$0 and or xor` `=T` `0`, `1`",
     "`$0 and or xor`.`=B` %.r, `0`, `1`;"},
    {"bitwise", unsigned_integers, "~`T`", "%.r = xor `=T` `0`, -1", "not.`=B` %.r, `0`;"},
    {"add", unsigned_integers,
     "`=W`(`T`) `? + -` `T`",
     "%.r = `$0 add sub` `=T` `0`, `1`",
     "`$0 add sub`.`=U` %.r, `0`, `1`;"},
    {"add", unsigned_integers,
     "(`T` >> 1) + (`T` >> 1)",
     "%.x = lshr `=T` `0`, 1\n%.y = lshr `=T` `1`, 1\n%.r = add nuw `=T` %.x, %.y",
     ""},
    {"add", unsigned_integers,
     "(`=S`(`T`) >> 1) `? + -` (`=S`(`T`) >> 1)",
     "%.x = ashr `=T` `0`, 1\n%.y = ashr `=T` `1`, 1\n%.r = `$0 add sub` nsw `=T` %.x, %.y",
     ""},
    {"multiply", unsigned_integers,
     "`=W`(`T`) * `T`",
     "%.r = mul `=T` `0`, `1`",
     "mul.lo.`=U` %.r, `0`, `1`;"},
    {"multiply", unsigned_integers,
     "`=W`(`T`) * `T` + `T`",
     "%.x = mul `=T` `0`, `1`\n%.r = add `=T` %.x, `2`",
     "mad.lo.`=S` %.r, `0`, `1`, `2`;"},
    {"multiply", {u64},
     "u64(`? i32 u32`(`u32`)) * u64(`$0`(`u32`))",
     "%.x = `$0 sext zext` i32 `0` to i64\n%.y = `$0 sext zext` i32 `1` to i64\n"
     "%.r = mul i64 %.x, %.y",
     "mul.wide.`$0 s32 u32` %.r, `0`, `1`;"},
    {"multiply", {u32},
     "u32(`? i16 u16`(`u16`)) * u32(`$0`(`u16`))",
     "%.x = `$0 sext zext` i16 `0` to i32\n%.y = `$0 sext zext` i16 `1` to i32\n"
     "%.r = mul i32 %.x, %.y",
     "mul.wide.`$0 s16 u16` %.r, `0`, `1`;"},
    {"mulhi", {u64},
     "u128(`? i64 u64`(`T`)) * u128(`$0`(`T`)) >> 64",
     "%.x = `$0 sext zext` i64 `0` to i128\n%.y = `$0 sext zext` i64 `1` to i128\n"
     "%.z = mul i128 %.x, %.y\n%.h = lshr i128 %.z, 64\n%.r = trunc i128 %.h to i64",
     "mul.hi.`$0 s64 u64` %.r, `0`, `1`;"},
    {"mulhi", {u32},
     "u64(`? i32 u32`(`T`)) * u64(`$0`(`T`)) >> 32",
     "",
     "mul.hi.`$0 s32 u32` %.r, `0`, `1`;"},
    {"mul24", {u32},
     "`? signed_cut cut`(`T`, 24) * `$0`(`T`, 24) >> `? 0 16`",
     "",
     "mul24.`$1 lo hi`.`$0 s32 u32` %.r, `0`, `1`;"},
    {"sign-extend", from_16 | TypeSet{u128}, "i8(`u8`)", "%.r = sext i8 `0` to `=T`", ""},
    {"sign-extend", from_32, "i16(`u16`)", "%.r = sext i16 `0` to `=T`", "cvt.`=S`.s16 %.r, `0`;"},
    {"sign-extend", {u64, u128},
     "i32(`u32`)",
     "%.r = sext i32 `0` to `=T`",
     "cvt.s64.s32 %.r, `0`;"},
    {"sign-extend", unsigned_integers,
     "-i32(`bool`)",
     "%.r = sext i1 `0` to `=T`",
     "selp.`=S` %.r, -1, 0, `0`;"},
    {"abs", from_16,
     "`=S`(`T`) < 0 ? -`=W`(`0`) : `0`",
     "%.n = sub `=T` 0, `0`\n%.c = icmp slt `=T` `0`, 0\n%.r = select i1 %.c, `=T` %.n, `=T` `0`",
     "abs.`=S` %.r, `0`;"},

    {"shift", unsigned_integers,
     "`=W`(`T`) `? << >>` (`T` & `=mask`)",
     "%.n = and `=T` `1`, `=mask`\n%.r = `$0 shl lshr` `=T` `0`, %.n",
     ""},
    {"shift", unsigned_integers,
     "`=S`(`T`) >> (`T` & `=mask`)",
     "%.n = and `=T` `1`, `=mask`\n%.r = ashr `=T` `0`, %.n",
     ""},
    {"shift", unsigned_integers,
     "`=W`(`T`) `? << >>` `#1..mask`",
     "%.r = `$0 shl lshr` `=T` `0`, `$1`",
     "`$0 shl shr`.`=B` %.r, `0`, `$1`;"},
    {"shift", unsigned_integers,
     "`=S`(`T`) >> `#1..mask`",
     "%.r = ashr `=T` `0`, `$0`",
     "shr.`=S` %.r, `0`, `$0`;"},
    {"shift", from_16,
     "(`u32` & 127) < `=bits` ? `=W`(`T`) `? << >>` (`0` & 127) : 0",
     "",
     "and.b32 %.w, `0`, 127;\n`$0 shl shr`.`=B` %.r, `1`, %.w;"},
    {"funnel-shift", registers,
     "funnel(`T`, `T`, `T` & `=mask`, `? true false`)",
     "%.r = call `=T` @llvm.`$0 fshl fshr`.`=N`(`=T` `0`, `=T` `1`, `=T` `2`)",
     ""},
    {"funnel-shift", registers,
     "funnel(`T`, `T`, `#0..mask`, `? true false`)",
     "%.r = call `=T` @llvm.`$1 fshl fshr`.`=N`(`=T` `0`, `=T` `1`, `=T` `$0`)",
     ""},
    {"funnel-shift", {u32},
     "funnel(`T`, `T`, `T` & 31, `? true false`)",
     "",
     "shf.`$0 l r`.wrap.b32 %.r, `1`, `0`, `2`;"},
    {"extract-bits", from_32,
     "`? signed_cut cut`(`T` >> `#0..15`, `#1..16`)",
     "",
     "bfe.`$0 s u``=bits` %.r, `0`, `$1`, `$2`;"},
    {"insert-bits", from_32,
     "`T` ^ cut(`0` >> `#0..15` ^ `T`, `#1..16`) << `$0`",
     "",
     "bfi.`=B` %.r, `1`, `0`, `$0`, `$1`;"},
    {"permute", {u32},
     "__byte_perm(`T`, `T`, `T` & 0x7777)",
     "",
     "and.b32 %.w, `2`, 0x7777;\nprmt.b32 %.r, `0`, `1`, %.w;"},
    {"look-up", {u32},
     "looked_up(`T`, `T`, `T`, `#0..255`)",
     "",
     "lop3.b32 %.r, `0`, `1`, `2`, `$0`;"},
    {"count-bits", registers,
     "`? ones leading_zeros trailing_zeros`(`T`)",
     "%.r = call `=T` @llvm.`$0 ctpop ctlz cttz`.`=N`(`=T` `0``$0 ~ ,~i1~false ,~i1~false`)",
     ""},
    {"count-bits", {u32}, "`? ones leading_zeros`(`u64`)", "", "`$0 popc clz`.b64 %.r, `0`;"},
    {"count-bits", {u32}, "`? ones leading_zeros`(`u32`)", "", "`$0 popc clz`.b32 %.r, `0`;"},
    {"reverse", from_16, "reversed(`T`, 8)", "%.r = call `=T` @llvm.bswap.`=N`(`=T` `0`)", ""},
    {"reverse", registers,
     "reversed(`T`, 1)",
     "%.r = call `=T` @llvm.bitreverse.`=N`(`=T` `0`)",
     ""},
    {"reverse", from_32, "reversed(`T`, 1)", "", "brev.`=B` %.r, `0`;"},

    {"divide", unsigned_integers,
     "`T` `? / %` `=T`(`T` | 1)",
     "%.y = or `=T` `1`, 1\n%.r = `$0 udiv urem` `=T` `0`, %.y",
     "or.`=B` %.t, `1`, 1;\n`$0 div rem`.`=U` %.r, `0`, %.t;"},
    {"divide", unsigned_integers,
     "`T` `? / %` `#2..127`",
     "%.r = `$0 udiv urem` `=T` `0`, `$1`",
     "`$0 div rem`.`=U` %.r, `0`, `$1`;"},
    {"signed-divide", unsigned_integers,
     "`=S`(`T`) `? / %` `? ~ -``#2..127`",
     "%.r = `$0 sdiv srem` `=T` `0`, `$1``$2`",
     "`$0 div rem`.`=S` %.r, `0`, `$1``$2`;"},
    {"signed-divide", unsigned_integers,
     "`=S`(`T`) `? / %` `=S`(`T` & -4 | 2)",
     "%.x = and `=T` `1`, -4\n%.y = or `=T` %.x, 2\n%.r = `$0 sdiv srem` `=T` `0`, %.y",
     "and.`=B` %.t, `1`, -4;\nor.`=B` %.t, %.t, 2;\n`$0 div rem`.`=S` %.r, `0`, %.t;"},
    {"floor-divide", registers,
     "`? floor_quotient floor_leftover`(`=S`(`T`), `=S`(`T` & -4 | 2))",
     "%.x = and `=T` `1`, -4\n%.y = or `=T` %.x, 2\n%.q = sdiv `=T` `0`, %.y\n"
     "%.m = srem `=T` `0`, %.y\n%.s = xor `=T` %.m, %.y\n%.n = icmp slt `=T` %.s, 0\n"
     "%.l = icmp ne `=T` %.m, 0\n%.c = and i1 %.n, %.l\nbr label %.test\n%.test:\n"
     "br i1 %.c, label %.mend, label %.end\n%.mend:\n%.q2 = sub `=T` %.q, 1\n"
     "%.m2 = add `=T` %.m, %.y\nbr label %.end\n%.end:\n"
     "%.r = phi `=T` [%.`$0 q m`, %.test], [%.`$0 q m`2, %.mend]",
     ""},

    {"compare", truths,
     "`u32` `? == != < <= > >=` `u32`",
     "%.r = icmp `$0 eq ne ult ule ugt uge` i32 `0`, `1`",
     "setp.`$0 eq ne lt le gt ge`.u32 %.r, `0`, `1`;"},
    {"compare", truths,
     "`u8` `? == != < <= > >=` `u8`",
     "%.r = icmp `$0 eq ne ult ule ugt uge` i8 `0`, `1`",
     ""},
    {"compare", truths,
     "`u16` `? == != < <= > >=` `u16`",
     "%.r = icmp `$0 eq ne ult ule ugt uge` i16 `0`, `1`",
     "setp.`$0 eq ne lt le gt ge`.u16 %.r, `0`, `1`;"},
    {"compare", truths,
     "`u64` `? == != < <= > >=` `u64`",
     "%.r = icmp `$0 eq ne ult ule ugt uge` i64 `0`, `1`",
     "setp.`$0 eq ne lt le gt ge`.u64 %.r, `0`, `1`;"},
    {"compare", truths,
     "`u128` `? == != < <= > >=` `u128`",
     "%.r = icmp `$0 eq ne ult ule ugt uge` i128 `0`, `1`",
     ""},
    {"compare", truths,
     "i8(`u8`) `? < <= > >=` i8(`u8`)",
     "%.r = icmp `$0 slt sle sgt sge` i8 `0`, `1`",
     ""},
    {"compare", truths,
     "i16(`u16`) `? < <= > >=` i16(`u16`)",
     "%.r = icmp `$0 slt sle sgt sge` i16 `0`, `1`",
     "setp.`$0 lt le gt ge`.s16 %.r, `0`, `1`;"},
    {"compare", truths,
     "i32(`u32`) `? < <= > >=` i32(`u32`)",
     "%.r = icmp `$0 slt sle sgt sge` i32 `0`, `1`",
     "setp.`$0 lt le gt ge`.s32 %.r, `0`, `1`;"},
    {"compare", truths,
     "i64(`u64`) `? < <= > >=` i64(`u64`)",
     "%.r = icmp `$0 slt sle sgt sge` i64 `0`, `1`",
     "setp.`$0 lt le gt ge`.s64 %.r, `0`, `1`;"},
    {"compare", truths,
     "i128(`u128`) `? < <= > >=` i128(`u128`)",
     "%.r = icmp `$0 slt sle sgt sge` i128 `0`, `1`",
     ""},
    {"", truths,
     "`u32` & 1",
     "%.r = trunc i32 `0` to i1",
     "and.b32 %.w, `0`, 1;\nsetp.ne.u32 %.r, %.w, 0;"},
    {"one-bit", truths, "`bool` `? != != &` `bool`", "%.r = `$0 add sub mul` i1 `0`, `1`", ""},
    {"one-bit", truths,
     "`bool` `? == != < <= > >= > >= < <=` `bool`",
     "%.r = icmp `$0 eq ne ult ule ugt uge slt sle sgt sge` i1 `0`, `1`",
     ""},
    {"one-bit", floats, "-i32(`bool`)", "%.r = sitofp i1 `0` to `=T`", ""},
    {"select", unsigned_integers | floats | truths,
     "`bool` ? `T` : `T`",
     "%.r = select i1 `0`, `=T` `1`, `=T` `2`",
     "mov.`=B` %.r, `2`;\n@`0` mov.`=B` %.r, `1`;"},
    {"select", from_16 | floats,
     "`bool` ? `T` : `T`",
     "br i1 `0`, label %.yes, label %.no\n%.yes:\nbr label %.end\n%.no:\nbr label %.end\n"
     "%.end:\n%.r = phi `=T` [`1`, %.yes], [`2`, %.no]",
     "selp.`=B` %.r, `1`, `2`, `0`;"},
    {"min-max", unsigned_integers,
     "`T` `? < >` `T` ? `0` : `1`",
     "%.c = icmp `$0 ult ugt` `=T` `0`, `1`\n%.r = select i1 %.c, `=T` `0`, `=T` `1`",
     "`$0 min max`.`=U` %.r, `0`, `1`;"},
    {"min-max", unsigned_integers,
     "`=S`(`T`) `? < >` `=S`(`T`) ? `0` : `1`",
     "%.c = icmp `$0 slt sgt` `=T` `0`, `1`\n%.r = select i1 %.c, `=T` `0`, `=T` `1`",
     "`$0 min max`.`=S` %.r, `0`, `1`;"},
    {"overflow", from_16,
     "overflows(`=T`(`T`), `=T`(`T`), '`? + - *`') ? `T` : `=W`(`0`) `$0` `1`",
     "%.x = call {`=T`, i1} @llvm.u`$0 add sub mul`.with.overflow.`=N`(`=T` `0`, `=T` `1`)\n"
     "%.v = extractvalue {`=T`, i1} %.x, 0\n%.c = extractvalue {`=T`, i1} %.x, 1\n"
     "%.r = select i1 %.c, `=T` `2`, `=T` %.v",
     ""},
    {"signed-overflow", from_16,
     "overflows(`=S`(`T`), `=S`(`T`), '`? + - *`') ? `T` : `=W`(`0`) `$0` `1`",
     "%.x = call {`=T`, i1} @llvm.s`$0 add sub mul`.with.overflow.`=N`(`=T` `0`, `=T` `1`)\n"
     "%.v = extractvalue {`=T`, i1} %.x, 0\n%.c = extractvalue {`=T`, i1} %.x, 1\n"
     "%.r = select i1 %.c, `=T` `2`, `=T` %.v",
     ""},
    {"carry", from_32,
     "`T` + `T` + (`=T`(`T` + `T`) < `2`)",
     "",
     "add.cc.`=U` %.t, `2`, `3`;\naddc.`=U` %.r, `0`, `1`;"},
    {"carry", from_32,
     "`T` - `T` - (`T` < `T`)",
     "",
     "sub.cc.`=U` %.t, `2`, `3`;\nsubc.`=U` %.r, `0`, `1`;"},
    {"sad", from_16,
     "(`T` < `T` ? `1` - `0` : `0` - `1`) + `T`",
     "",
     "sad.`=U` %.r, `0`, `1`, `2`;"},
    {"saturate", {u32},
     "max(min(i64(i32(`T`)) `? + -` i32(`T`), 2147483647LL), -2147483648LL)",
     "",
     "`$0 add sub`.sat.s32 %.r, `0`, `1`;"},
    {"saturate", {u32},
     "min(max(i32(`T`), `? 0 -128 0 -32768`), `$0 255 127 65535 32767`)",
     "",
     "cvt.sat.`$0 u8 s8 u16 s16`.s32 %.r, `0`;"},
    {"dot-product", {u32},
     "dot_of_bytes<`? i8 u8`, `? i8 u8`>(`T`, `T`) + `T`",
     "",
     "dp4a.`$0 s32 u32`.`$1 s32 u32` %.r, `0`, `1`, `2`;"},
    {"pack", {u64},
     "`u32` | u64(`u32`) << 32",
     "%.x = insertelement <2 x i32> undef, i32 `0`, i32 0\n"
     "%.y = insertelement <2 x i32> %.x, i32 `1`, i32 1\n%.r = bitcast <2 x i32> %.y to i64",
     "mov.b64 %.r, {`0`, `1`};"},
    {"pack", {u32},
     "`u16` | u32(`u16`) << 16",
     "%.x = insertelement <2 x i16> undef, i16 `0`, i32 0\n"
     "%.y = insertelement <2 x i16> %.x, i16 `1`, i32 1\n%.r = bitcast <2 x i16> %.y to i32",
     "mov.b32 %.r, {`0`, `1`};"},

    {"odd-width", {u64},
     "extended(`T` `? + - * & | ^` `T`, `? 3 7 12 17 24 31 33 40 48 57`, `? false true`)",
     "%.x = trunc i64 `0` to i`$1`\n%.y = trunc i64 `1` to i`$1`\n"
     "%.z = `$0 add sub mul and or xor` i`$1` %.x, %.y\n%.r = `$2 zext sext` i`$1` %.z to i64",
     ""},
    {"odd-width", {u64},
     "cut(extended(`T`, `? 3 7 12 17 24 31 33 40 48 57`, `? false true`) >> (`T` & 1 | `? 0 1`), `$0`)",
     "%.x = trunc i64 `0` to i`$0`\n%.y = trunc i64 `1` to i`$0`\n%.o = and i`$0` %.y, 1\n"
     "%.n = or i`$0` %.o, `$2`\n%.z = `$1 lshr ashr` i`$0` %.x, %.n\n%.r = zext i`$0` %.z to i64",
     ""},
    {"odd-width", truths,
     "extended(`u64`, `? 3 7 12 17 24 31 33 40 48 57`, `? false true`) `? < >=` extended(`u64`, `$0`, `$1`)",
     "%.x = trunc i64 `0` to i`$0`\n%.y = trunc i64 `1` to i`$0`\n"
     "%.r = icmp `$1 u s``$2 lt ge` i`$0` %.x, %.y",
     ""},
    {"odd-divide", {u64},
     "cut(extended(`T`, `? 3 7 12 17 24 31 33 40 48 57`, `? false true`) `? / %` extended(`T` & -4 | 2, `$0`, `$1`), `$0`)",
     "%.x = trunc i64 `0` to i`$0`\n%.y = trunc i64 `1` to i`$0`\n%.a = and i`$0` %.y, -4\n"
     "%.o = or i`$0` %.a, 2\n%.z = `$1 u s``$2 div rem` i`$0` %.x, %.o\n"
     "%.r = zext i`$0` %.z to i64",
     ""},
    {"odd-to-float", floats,
     "extended(`u64`, `? 3 7 12 17 24 31 33 40 48 57`, `? false true`)",
     "%.x = trunc i64 `0` to i`$0`\n%.r = `$1 uitofp sitofp` i`$0` %.x to `=T`",
     ""},

    {"vector-add", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return u64(x) `? + - & | ^` y; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.z = `$0 add sub and or xor` `=V` %.x, %.y\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-multiply", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return u64(x) * y; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n%.z = mul `=V` %.x, %.y\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-shift", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return u64(x) `? << >>` (y & 7); })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.n = and `=V` %.y, `=splat 7`\n%.z = `$0 shl lshr` `=V` %.x, %.n\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-shift", packed,
     "by_lanes<`=LS`>(`T`, `T`, [](`=LS` x, `=LS` y) { return x >> (y & 7); })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.n = and `=V` %.y, `=splat 7`\n%.z = ashr `=V` %.x, %.n\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-divide", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return x `? / %` (y | 1); })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.n = or `=V` %.y, `=splat 1`\n%.z = `$0 udiv urem` `=V` %.x, %.n\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-divide", packed,
     "by_lanes<`=LS`>(`T`, `=T`(0), [](`=LS` x, `=LS` y) { return x `? / %` 6; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.z = `$0 sdiv srem` `=V` %.x, `=splat 6`\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-select", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return x `? == != < <= > >=` y ? x : y; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.c = icmp `$0 eq ne ult ule ugt uge` `=V` %.x, %.y\n"
     "%.z = select `=M` %.c, `=V` %.x, `=V` %.y\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-select", packed,
     "by_lanes<`=LS`>(`T`, `T`, [](`=LS` x, `=LS` y) { return x `? < <= > >=` y ? x : y; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.c = icmp `$0 slt sle sgt sge` `=V` %.x, %.y\n%.z = select `=M` %.c, `=V` %.x, `=V` %.y\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-mask", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return x `? == != < <= > >=` y ? `? 1 -1` : 0; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.c = icmp `$0 eq ne ult ule ugt uge` `=V` %.x, %.y\n"
     "%.z = `$1 zext sext` `=M` %.c to `=V`\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-mask", packed,
     "by_lanes<`=LS`>(`T`, `T`, [](`=LS` x, `=LS` y) { return x `? < <= > >=` y ? `? 1 -1` : 0; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.c = icmp `$0 slt sle sgt sge` `=V` %.x, %.y\n%.z = `$1 zext sext` `=M` %.c to `=V`\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"mask-bits", packed,
     "lanes_below<`=L`>(`T`, `T`)",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.c = icmp ult `=V` %.x, %.y\n%.z = bitcast `=M` %.c to i`=n`\n"
     "%.r = zext i`=n` %.z to `=T`",
     ""},
    {"vector-shuffle", packed,
     "funnel(`T`, `T`, 8 * sizeof(`=L`), false)",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.z = shufflevector `=V` %.y, `=V` %.x, <`=n` x i32> `=turn`\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-shuffle", packed,
     "reversed(`T`, 8 * sizeof(`=L`))",
     "%.x = bitcast `=T` `0` to `=V`\n"
     "%.z = shufflevector `=V` %.x, `=V` undef, <`=n` x i32> `=reverse`\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-element", packed,
     "`=L`(`T` >> `u32` % (sizeof(`=T`) / sizeof(`=L`)) * 8 * sizeof(`=L`))",
     "%.x = bitcast `=T` `0` to `=V`\n%.i = urem i32 `1`, `=n`\n"
     "%.z = extractelement `=V` %.x, i32 %.i\n%.r = zext `=L` %.z to `=T`",
     ""},
    {"vector-element", packed,
     "`=LS`(`T` >> `? 0 1` * 8 * sizeof(`=L`))",
     "%.x = bitcast `=T` `0` to `=V`\n%.z = extractelement `=V` %.x, i32 `$0`\n"
     "%.r = sext `=L` %.z to `=T`",
     ""},
    {"vector-insert", packed,
     "with_lane(`T`, `=L`(`T`), `u32`)",
     "%.x = bitcast `=T` `0` to `=V`\n%.v = trunc `=T` `1` to `=L`\n%.i = urem i32 `2`, `=n`\n"
     "%.z = insertelement `=V` %.x, `=L` %.v, i32 %.i\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-insert", packed,
     "with_lane(`T`, `=L`(`T`), `? 0 1`)",
     "%.x = bitcast `=T` `0` to `=V`\n%.v = trunc `=T` `1` to `=L`\n"
     "%.z = insertelement `=V` %.x, `=L` %.v, i32 `$0`\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"aggregate", unsigned_integers | floats,
     "`bool` ? `T` : (void(`u8`), `T`)",
     "%.a = insertvalue {i8, [2 x `=T`]} undef, `=T` `1`, 1, 1\n"
     "%.b = insertvalue {i8, [2 x `=T`]} zeroinitializer, i8 `2`, 0\n"
     "%.c = insertvalue {i8, [2 x `=T`]} %.b, `=T` `3`, 1, 1\n"
     "%.s = select i1 `0`, {i8, [2 x `=T`]} %.a, {i8, [2 x `=T`]} %.c\n"
     "%.r = extractvalue {i8, [2 x `=T`]} %.s, 1, 1",
     ""},
    {"vector-count", packed,
     "by_lanes<`=L`>(`T`, `=T`(0), [](`=L` x, `=L`) { "
     "return `? ones leading_zeros trailing_zeros`(x); })",
     "%.x = bitcast `=T` `0` to `=V`\n"
     "%.z = call `=V` @llvm.`$0 ctpop ctlz cttz`.v`=n``=L`"
     "(`=V` %.x`$0 ~ ,~i1~false ,~i1~false`)\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-widen", {u16, u32, u64},
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { "
     "return (u64(`=LS`(x)) `? + - *` u64(y)) >> 7; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.a = sext `=V` %.x to <`=n` x i64>\n%.b = zext `=V` %.y to <`=n` x i64>\n"
     "%.c = `$0 add sub mul` <`=n` x i64> %.a, %.b\n"
     "%.n = zext `=V` `=splat 7` to <`=n` x i64>\n"
     "%.d = lshr <`=n` x i64> %.c, %.n\n%.z = trunc <`=n` x i64> %.d to `=V`\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-convert", {u16, u32, u64},
     "by_lanes<`=LS`>(`T`, `=T`(0), [](`=LS` x, `=LS`) { "
     "return `=LS`(f32(x >> 2) + f32(x >> 2)); })",
     "%.x = bitcast `=T` `0` to `=V`\n%.h = ashr `=V` %.x, `=splat 2`\n"
     "%.f = sitofp `=V` %.h to <`=n` x float>\n%.g = fadd <`=n` x float> %.f, %.f\n"
     "%.z = fptosi <`=n` x float> %.g to `=V`\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-truncate", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return (x `? & | ^` y) & 1 ? x : y; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.a = trunc `=V` %.x to `=M`\n%.b = trunc `=V` %.y to `=M`\n"
     "%.c = `$0 and or xor` `=M` %.a, %.b\n%.z = select `=M` %.c, `=V` %.x, `=V` %.y\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"bits-mask", packed,
     "by_lanes<`=L`>(`T`, `T`, [at = 0, bits = u32(`u32`)](`=L` x, `=L` y) mutable { "
     "return bits >> at++ & 1 ? x : y; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.b = trunc i32 `2` to i`=n`\n%.c = bitcast i`=n` %.b to `=M`\n"
     "%.z = select `=M` %.c, `=V` %.x, `=V` %.y\n%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"float-vector", floats,
     "(`bool` ? `T` `? + - *` `T` : `2` `$0` `T`)",
     "%.a = insertelement <2 x `=T`> undef, `=T` `2`, i32 0\n"
     "%.b = insertelement <2 x `=T`> %.a, `=T` `1`, i32 1\n"
     "%.c = insertelement <2 x `=T`> undef, `=T` `3`, i32 0\n"
     "%.d = insertelement <2 x `=T`> %.c, `=T` `2`, i32 1\n"
     "%.z = `$0 fadd fsub fmul` <2 x `=T`> %.b, %.d\n%.i = zext i1 `0` to i32\n"
     "%.r = extractelement <2 x `=T`> %.z, i32 %.i",
     ""},

    {"pass-vector", packed,
     "`T`",
     "%.x = bitcast `=T` `0` to `=V`\n%.z = call `=V` @same(`=V` %.x)\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"pass-odd-vector", registers | floats,
     "(`u32` % `? 1 3 5 6` == `$0` - 1 ? `T` : `T`)",
     "%.a = insertelement <`$0` x `=T`> undef, `=T` `2`, i32 0\n"
     "%.b = shufflevector <`$0` x `=T`> %.a, <`$0` x `=T`> undef, <`$0` x i32> zeroinitializer\n"
     "%.c = insertelement <`$0` x `=T`> %.b, `=T` `1`, i32 `$0 0 2 4 5`\n"
     "%.z = call <`$0` x `=T`> @same(<`$0` x `=T`> %.c)\n%.i = urem i32 `0`, `$0`\n"
     "%.r = extractelement <`$0` x `=T`> %.z, i32 %.i",
     ""},
    {"pass-narrow", {u64},
     "extended(`T`, `? 1 8 16`, `? false true`)",
     "%.x = trunc i64 `0` to i`$0`\n%.z = call i`$0` @same(i`$0` %.x)\n"
     "%.r = `$1 zext sext` i`$0` %.z to i64",
     ""},
    {"pass-aggregate", unsigned_integers | floats,
     "`bool` ? `T` : (void(`u8`), `T`)",
     "%.a = insertvalue {i1, `=T`, i8, [1 x `=T`]} undef, i1 `0`, 0\n"
     "%.b = insertvalue {i1, `=T`, i8, [1 x `=T`]} %.a, `=T` `1`, 1\n"
     "%.c = insertvalue {i1, `=T`, i8, [1 x `=T`]} %.b, i8 `2`, 2\n"
     "%.d = insertvalue {i1, `=T`, i8, [1 x `=T`]} %.c, `=T` `3`, 3, 0\n"
     "%.s = call {i1, `=T`, i8, [1 x `=T`]} @same({i1, `=T`, i8, [1 x `=T`]} %.d)\n"
     "%.w = extractvalue {i1, `=T`, i8, [1 x `=T`]} %.s, 0\n"
     "%.x = extractvalue {i1, `=T`, i8, [1 x `=T`]} %.s, 1\n"
     "%.y = extractvalue {i1, `=T`, i8, [1 x `=T`]} %.s, 3, 0\n"
     "%.r = select i1 %.w, `=T` %.x, `=T` %.y",
     ""},
    {"pass-nested-vector", packed,
     "`u8` ^ `T`",
     "%.v = bitcast `=T` `1` to `=V`\n%.a = insertvalue {i8, `=V`} undef, i8 `0`, 0\n"
     "%.b = insertvalue {i8, `=V`} %.a, `=V` %.v, 1\n"
     "%.s = call {i8, `=V`} @same({i8, `=V`} %.b)\n%.x = extractvalue {i8, `=V`} %.s, 0\n"
     "%.y = extractvalue {i8, `=V`} %.s, 1\n%.w = zext i8 %.x to `=T`\n"
     "%.z = bitcast `=V` %.y to `=T`\n%.r = xor `=T` %.w, %.z",
     ""},
    {"pass-mask", packed,
     "by_lanes<`=L`>(`T`, `T`, [](`=L` x, `=L` y) { return x < y ? -1 : 0; })",
     "%.x = bitcast `=T` `0` to `=V`\n%.y = bitcast `=T` `1` to `=V`\n"
     "%.c = icmp ult `=V` %.x, %.y\n%.m = call `=M` @same(`=M` %.c)\n"
     "%.z = sext `=M` %.m to `=V`\n%.r = bitcast `=V` %.z to `=T`",
     ""},

    {"", unsigned_integers | floats,
     "*(`=T`*)(`mem` + (`u32` & `=last`))",
     "%.i = and i32 `0`, `=last`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\n%.r = load `=T`, `=T`* %.p, align `=bytes`",
     "and.b32 %.w, `0`, `=last`;\ncvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$0`;\n"
     "ld.`=B` %.r, [%.d];"},
    {"volatile", registers,
     "*(`=T`*)(`mem` + (`u32` & `=last`))",
     "%.i = and i32 `0`, `=last`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\n%.r = load volatile `=T`, `=T`* %.p, align `=bytes`",
     ""},
    {"narrow-load", from_16,
     "*(`? i8 u8`*)(`mem` + (`u32` & 31))",
     "%.i = and i32 `0`, 31\n%.a = getelementptr inbounds i8, i8* %`$1`, i32 %.i\n"
     "%.p = bitcast i8* %.a to i8*\n%.v = load i8, i8* %.p\n%.r = `$0 sext zext` i8 %.v to `=T`",
     "and.b32 %.w, `0`, 31;\ncvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$1`;\n"
     "ld.`$0 s8 u8` %.r, [%.d];"},
    {"unaligned", packed | floats,
     "loaded<`=T`>(`mem` + (`u32` & 15), sizeof(`=T`))",
     "%.i = and i32 `0`, 15\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=T`*\n%.r = load `=T`, `=T`* %.p, align 1",
     ""},
    {"odd-load", {u64},
     "extended(loaded<u64>(`mem` + (`u32` & 24), `? 3 5 6 7`), 8 * `$1`, `? false true`)",
     "%.i = and i32 `0`, 24\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to i`$1 24 40 48 56`*\n"
     "%.v = load i`$1 24 40 48 56`, i`$1 24 40 48 56`* %.p, align 8\n"
     "%.r = `$2 zext sext` i`$1 24 40 48 56` %.v to i64",
     ""},
    {"vector-load", packed,
     "*(`=T`*)(`mem` + (`u32` & `=last`))",
     "%.i = and i32 `0`, `=last`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=V`*\n%.z = load `=V`, `=V`* %.p, align `=bytes`\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"vector-load", {u32},
     "((u32*)(`mem` + (`u32` & 16)))[`? 0 1 2 3`]",
     "",
     "and.b32 %.w, `0`, 16;\ncvt.u64.u32 %.d, %.w;\nadd.u64 %.d, %.d, %`$0`;\n"
     "ld.v4.u32 {%.w0, %.w1, %.w2, %.w3}, [%.d];\nmov.b32 %.r, %.w`$1`;"},
    {"odd-vector-load", {u8, u16, u32},
     "((`=T`*)(`mem` + (`u32` & 16)))[`u32` % 3]",
     "%.i = and i32 `0`, 16\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to <3 x `=T`>*\n%.z = load <3 x `=T`>, <3 x `=T`>* %.p, align 16\n"
     "%.n = urem i32 `1`, 3\n%.r = extractelement <3 x `=T`> %.z, i32 %.n",
     ""},
    {"unaligned-vector", packed,
     "loaded<`=T`>(`mem` + (`u32` & 15 & -`? 1 2 4`), sizeof(`=T`))",
     "%.i = and i32 `0`, `$1 15 14 12`\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to `=V`*\n%.z = load `=V`, `=V`* %.p, align `$1`\n"
     "%.r = bitcast `=V` %.z to `=T`",
     ""},
    {"aggregate-load", registers,
     "loaded<`=T`>(`mem` + (`u32` & 15) + 3, sizeof(`=T`))",
     "%.i = and i32 `0`, 15\n%.a = getelementptr inbounds i8, i8* %`$0`, i32 %.i\n"
     "%.p = bitcast i8* %.a to <{i8, i16, `=T`}>*\n"
     "%.s = load <{i8, i16, `=T`}>, <{i8, i16, `=T`}>* %.p, align 1\n"
     "%.r = extractvalue <{i8, i16, `=T`}> %.s, 2",
     ""},
    {"constant-table", registers,
     "*(const `=T`*)(table + (`u32` & `=last`))",
     "%.i = and i32 `0`, `=last`\n"
     "%.a = getelementptr [32 x i8], [32 x i8] addrspace(4)* @table, i32 0, i32 %.i\n"
     "%.p = bitcast i8 addrspace(4)* %.a to `=T` addrspace(4)*\n"
     "%.r = load `=T`, `=T` addrspace(4)* %.p",
     "and.b32 %.w, `0`, `=last`;\ncvt.u64.u32 %.d, %.w;\nmov.u64 %.d2, table;\n"
     "add.u64 %.d, %.d, %.d2;\nld.const.`=B` %.r, [%.d];"},

    {"float-add", floats,
     "`T` `? + -` `T`",
     "%.r = `$0 fadd fsub` `=T` `0`, `1`",
     "`$0 add sub`.rn.`=T` %.r, `0`, `1`;"},
    {"float-multiply", floats,
     "`T` `? * /` `T`",
     "%.r = `$0 fmul fdiv` `=T` `0`, `1`",
     "`$0 mul div`.rn.`=T` %.r, `0`, `1`;"},
    {"float-remainder", floats, "fmod`=f`(`T`, `T`)", "%.r = frem `=T` `0`, `1`", ""},
    {"float-negate", floats, "-`T`", "%.r = fsub `=T` -0.0, `0`", "neg.`=T` %.r, `0`;"},
    {"sqrt", floats,
     "sqrt`=f`(`T`)",
     "%.r = call `=T` @llvm.sqrt.`=N`(`=T` `0`)",
     "sqrt.rn.`=T` %.r, `0`;"},
    {"fma", floats,
     "fma`=f`(`T`, `T`, `T`)",
     "%.r = call `=T` @llvm.fma.`=N`(`=T` `0`, `=T` `1`, `=T` `2`)",
     "fma.rn.`=T` %.r, `0`, `1`, `2`;"},
    {"round", floats,
     "`? rint trunc floor ceil``=f`(`T`)",
     "",
     "cvt.`$0 rni rzi rmi rpi`.`=T`.`=T` %.r, `0`;"},
    {"directed-add", {f32},
     "__f`? add mul`_r`? z u d`(`T`, `T`)",
     "",
     "`$0`.r`$1 z p m`.f32 %.r, `0`, `1`;"},
    {"float-convert", {f32}, "`f64`", "@convert", "@convert"},
    {"float-convert", {f64}, "`f32`", "@convert", "@convert"},
    {"int-to-float", floats,
     "i16(`u16`)",
     "%.r = sitofp i16 `0` to `=T`",
     "cvt.rn.`=T`.s16 %.r, `0`;"},
    {"int-to-float", floats,
     "i64(`u64`)",
     "%.r = sitofp i64 `0` to `=T`",
     "cvt.rn.`=T`.s64 %.r, `0`;"},
    {"int-to-float", floats, "i8(`u8`)", "%.r = sitofp i8 `0` to `=T`", ""},
    {"reinterpret", {f32},
     "__uint_as_float(`u32`)",
     "%.r = bitcast i32 `0` to float",
     "mov.b32 %.r, `0`;"},
    {"reinterpret", {f64},
     "__longlong_as_double(`u64`)",
     "%.r = bitcast i64 `0` to double",
     "mov.b64 %.r, `0`;"},
    {"float-to-int", registers,
     "`=S`(`f32` > -120 && `0` < 120 ? `0` : 3)",
     "%.a = fcmp ogt float `0`, -120.0\n%.b = fcmp olt float `0`, 120.0\n%.c = and i1 %.a, %.b\n"
     "%.x = select i1 %.c, float `0`, float 3.0\n%.r = fptosi float %.x to `=T`",
     "abs.f32 %.w, `0`;\nsetp.lt.f32 %.p, %.w, 120.0;\nmov.`=B` %.r, 3;\n"
     "@%.p cvt.rzi.`=S`.f32 %.r, `0`;"},
    {"float-to-unsigned", registers,
     "`f32` > -1 && `0` < 0x1p`=bits` ? `=T`(`0`) : 3",
     "%.a = fcmp ogt float `0`, -1.0\n%.m = uitofp i`=bits` -1 to double\n"
     "%.t = fadd double %.m, 1.0\n%.w = fpext float `0` to double\n"
     "%.b = fcmp olt double %.w, %.t\n%.c = and i1 %.a, %.b\n"
     "%.x = select i1 %.c, float `0`, float 3.0\n%.r = fptoui float %.x to `=T`",
     ""},
    {"float-compare", truths,
     "`f32` `? == > >= < <=` `f32`",
     "%.r = fcmp o`$0 eq gt ge lt le` float `0`, `1`",
     "setp.`$0 eq gt ge lt le`.f32 %.r, `0`, `1`;"},
    {"float-compare", truths,
     "!(`f32` `? == > >= < <=` `f32`)",
     "%.r = fcmp u`$0 ne le lt ge gt` float `0`, `1`",
     "setp.`$0 ne le lt ge gt`u.f32 %.r, `0`, `1`;"},
    {"float-compare", truths,
     "(isnan(`f32`) || isnan(`f32`)) `? == !=` true",
     "%.r = fcmp `$0 uno ord` float `0`, `1`",
     "setp.`$0 nan num`.f32 %.r, `0`, `1`;"},
    {"float-to-int", registers,
     "`=S`(`f64` > -120 && `0` < 120 ? `0` : 3)",
     "%.a = fcmp ogt double `0`, -120.0\n%.b = fcmp olt double `0`, 120.0\n"
     "%.c = and i1 %.a, %.b\n%.x = select i1 %.c, double `0`, double 3.0\n"
     "%.r = fptosi double %.x to `=T`",
     "abs.f64 %.d, `0`;\nsetp.lt.f64 %.p, %.d, 120.0;\nmov.`=B` %.r, 3;\n"
     "@%.p cvt.rzi.`=S`.f64 %.r, `0`;"},
    {"float-compare", truths,
     "`f64` `? == > >= < <=` `f64`",
     "%.r = fcmp o`$0 eq gt ge lt le` double `0`, `1`",
     "setp.`$0 eq gt ge lt le`.f64 %.r, `0`, `1`;"},
    {"float-compare", truths,
     "!(`f64` `? == > >= < <=` `f64`)",
     "%.r = fcmp u`$0 ne le lt ge gt` double `0`, `1`",
     "setp.`$0 ne le lt ge gt`u.f64 %.r, `0`, `1`;"},
    {"float-compare", truths,
     "(isnan(`f64`) || isnan(`f64`)) `? == !=` true",
     "%.r = fcmp `$0 uno ord` double `0`, `1`",
     "setp.`$0 nan num`.f64 %.r, `0`, `1`;"},
});
// clang-format on

}  // namespace

std::span<const LowOperation> value_operations() {
  return value_rows;
}

}  // namespace kerndiff
