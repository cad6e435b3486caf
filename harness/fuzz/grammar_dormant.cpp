#include <array>

#include "harness/fuzz/dormant.hpp"

namespace kerndiff {
namespace {

// clang-format off
constexpr auto dormant_table = std::to_array<DormantRow>({
    {"ld", "ld<|.global|.volatile|.global.nc|.global.cv|.relaxed.gpu|.acquire.sys>.<u8|s8|u16|s16|b32> $R, [$g];"},
    {"ld", "ld<|.global|.volatile|.global.nc|.local|.const>.<v2.b32 $2R|v4.b32 $4R|v4.b16 $4H|v2.b64 $2L|b64 $L>, [$g<|+16|+-16|+16777216>];"},
    {"ld", "ld<|.volatile|.acquire.cta>.shared.<s8 $R|u16 $H|b32 $R|b64 $L>, [$s<|+8|+-8|+16777216>];"},
    {"ld", "ldu.global.<b16 $H|b32 $R|v2.b64 $2L>, [$g];"},
    {"st", "st<|.global|.volatile|.global.wt|.local|.relaxed.gpu|.release.sys>.<b8|b16|b32> [$g<|+8|+-8>], $r;"},
    {"st", "st<|.global|.volatile|.local>.<v2.b32 [$g], $2r|v4.b32 [$g], $4r|v4.b16 [$g], $4h|v2.b64 [$g], $2l>;"},
    {"st", "st<|.volatile>.shared.<b8 [$s], $r|b64 [$s], $l|v4.b32 [$s], $4r|v2.b16 [$s], $2h>;"},
    {"cache-hint", "<ld.global.L2::cache_hint.b32 $R, [$g]|st.global.L2::cache_hint.b32 [$g], $r|atom.global.add.L2::cache_hint.u32 $R, [$g], $r>, $l;", 80},
    {"cache-hint", "createpolicy.<fractional.L2::evict_first.b64 $L, $f|range.L2::evict_last.b64 $L, [$g], $r, $r|cvt.L2.b64 $L, $l>;", 80},
    {"prefetch", "<prefetch.L1|prefetch.global.L2|prefetch.local.L1|prefetchu.L1> [$g];"},
    {"discard", "<discard.global.L2|applypriority.global.L2::evict_normal> [$g], 128;", 80},
    {"cvta", "cvta<|.to>.<global|shared|local|const>.u64 $L, $g;"},
    {"cvta", "isspacep.<global|shared|local|const> $P, $g;"},

    {"atom", "atom<|.acquire|.acq_rel.sys|.cta><|.global>.<add.u32|min.s32|max.u32|inc.u32|dec.u32|and.b32|xor.b32|exch.b32> $R, [$g], $r;"},
    {"atom", "atom<|.release><|.global>.<add.u64|min.s64|max.u64|or.b64|exch.b64> $L, [$g], $l;"},
    {"atom", "atom.shared.<add.u32 $R, [$s], $r|inc.u32 $R, [$s], $r|min.s64 $L, [$s], $l|add.u64 $L, [$s], $l|exch.b64 $L, [$s], $l>;"},
    {"atom", "atom<|.global>.cas.<b32 $R, [$g], $r, $r|b64 $L, [$g], $l, $l>;"},
    {"atom", "atom.shared.cas.<b32 $R, [$s], $r, $r|b64 $L, [$s], $l, $l>;"},
    {"atom-float", "atom<|.global>.add.<f32 $F, [$g], $f|f64 $D, [$g], $d|noftz.f16x2 $R, [$g], $r>;"},
    {"atom-float", "atom.shared.add.<f32 $F, [$s], $f|f64 $D, [$s], $d|noftz.f16x2 $R, [$s], $r>;"},
    {"atom-short", "atom<|.global>.<cas.b16 $H, [$g], $h|add.noftz.f16 $H, [$g]>, $h;"},
    {"atom-short", "atom.shared.<cas.b16 $H, [$s], $h|add.noftz.f16 $H, [$s]>, $h;"},
    {"atom-short", "<atom.add.noftz.bf16 $H, [$g]|red.global.add.noftz.bf16 [$g]|red.add.noftz.f16 [$g]|red.shared.add.noftz.f16 [$s]>, $h;", 90},
    {"atom-vector", "atom<|.global>.<add.v2.f32 $2F, [$g], $2f|add.v4.f32 $4F, [$g], $4f|min.noftz.v2.f16 $2H, [$g], $2h|max.noftz.v4.bf16x2 $4R, [$g], $4r>;", 90, 1201},
    {"atom-wide", "{ .reg .b128 w; mov.b128 w, $2l; atom.<exch.b128 w, [$g]|shared.exch.b128 w, [$s]|global.cas.b128 w, [$g], w|shared.cas.b128 w, [$s], w>, w; mov.b128 $2L, w; }", 90, 1203},
    {"red", "red<|.release><|.global>.<add.u32 [$g], $r|min.s32 [$g], $r|dec.u32 [$g], $r|xor.b64 [$g], $l|add.u64 [$g], $l|add.f32 [$g], $f|add.f64 [$g], $d>;"},
    {"red", "red.shared.<add.u32 [$s], $r|max.u32 [$s], $r|and.b64 [$s], $l|add.u64 [$s], $l|add.f32 [$s], $f>;"},

    {"shfl", "shfl.sync.<up|down|bfly|idx>.b32 $R, $r, $r, $r, $r;"},
    {"vote", "vote.sync.<all.pred $P|any.pred $P|uni.pred $P|ballot.b32 $R>, $p, $r;"},
    {"vote", "<activemask.b32 $R|bar.warp.sync $r>;"},
    {"match", "match.<any|all>.sync.<b32 $R, $r|b64 $R, $l>, $r;"},
    {"redux", "redux.sync.<add.u32|min.s32|max.u32|and.b32|xor.b32> $R, $r, $r;", 80},
    {"elect", "{ .reg .b32 w; elect.sync w|$P, $r; mov.b32 $R, w; }", 90, 1200},
    {"bar", "<bar|barrier>.<sync $r|sync $r, $r|arrive $r, $r>;"},
    {"bar", "<bar|barrier>.red.<popc.u32 $R|and.pred $P|or.pred $P>, $r<|, $r>, $p;"},
    {"fence", "<membar.gl|fence.sc.cta|fence.acq_rel.sys|nanosleep.u32 $r|trap|exit|pmevent 3>;"},
    {"special", "mov.<u32 $R, %%laneid|u32 $R, %%warpid|u32 $R, %%smid|u32 $R, %%lanemask_lt|u32 $R, %%dynamic_smem_size|u64 $L, %%gridid|u32 $R, %%nctaid.z>;"},

    {"cp-async", "cp.async.<ca.shared.global [$s], [$g], 4|ca.shared.global [$s], [$g], 8|cg.shared.global.L2::128B [$s], [$g], 16><|, $r|, $p>;", 80},
    {"cp-async", "cp.async.<commit_group|wait_all|wait_group 1|mbarrier.arrive.b64 [$g]|mbarrier.arrive.noinc.shared.b64 [$s]>;", 80},
    {"mbarrier-init", "mbarrier.<init.shared.b64 [$s], $r|init.b64 [$g], $r|inval.shared.b64 [$s]>;", 80},
    {"mbarrier-count", "mbarrier.pending_count.b64 $R, $l;", 80},
    {"mbarrier-arrive", "mbarrier.<arrive|arrive_drop><.shared.b64 $L, [$s]|.b64 $L, [$g]|.noComplete.shared.b64 $L, [$s], $r>;", 80},
    {"mbarrier-wait", "mbarrier.test_wait<.shared.b64 $P, [$s], $l|.b64 $P, [$g], $l|.parity.shared.b64 $P, [$s], $r>;", 80},
    {"mbarrier-wait", "mbarrier.try_wait<.shared.b64 $P, [$s], $l|.parity.b64 $P, [$g], $r|.parity.shared.b64 $P, [$s], $r><|, $r>;", 90},
    {"mbarrier-tx", "mbarrier.<expect_tx.shared.b64 [$s]|complete_tx.shared::cluster.b64 [$s]|arrive.expect_tx.shared.b64 $L, [$s]|arrive.shared::cluster.b64 _, [$s]>, $r;", 90, 1200},
    {"cp-bulk", "cp.async.bulk.shared::cluster.<global.mbarrier::complete_tx::bytes [$s], [$g]|shared::cta.mbarrier::complete_tx::bytes [$s], [$s]>, $r, [$s];", 90, 1200},
    {"cp-bulk", "cp.<async.bulk.global.shared::cta.bulk_group|reduce.async.bulk.global.shared::cta.bulk_group.add.u32> [$g], [$s], $r;", 90, 1200},
    {"cp-bulk", "cp.async.bulk.<commit_group|wait_group.read 0|prefetch.L2.global [$g], $r>;", 90, 1200},
    {"cp-tensor", "cp.async.bulk.tensor.<1d.shared::cluster.global.mbarrier::complete_tx::bytes [$s], [$g, {$r}]|4d.shared::cluster.global.mbarrier::complete_tx::bytes [$s], [$g, $4r]>, [$s];", 90, 1200},
    {"cp-tensor", "cp.async.bulk.<tensor.2d.global.shared::cta.bulk_group [$g, $2r], [$s]|prefetch.tensor.2d.L2.global [$g, $2r]>;", 90, 1200},
    {"st-async", "st.async.shared::cluster.mbarrier::complete_tx::bytes.<b32 [$s], $r|b64 [$s], $l|v4.b32 [$s], $4r>, [$s];", 90, 1201},
    {"st-async", "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.<add.u32 [$s], $r|inc.u32 [$s], $r|add.u64 [$s], $l>, [$s];", 90, 1201},
    {"cluster", "<mapa.shared::cluster.u32 $R, $s, $r|mapa.u64 $L, $g, $r|getctarank.shared::cluster.u32 $R, $s|getctarank.u64 $R, $g>;", 90},
    {"cluster", "<ld.shared::cluster.b32 $R, [$s]|st.shared::cluster.b64 [$s], $l|atom.shared::cluster.add.u32 $R, [$s], $r|red.shared::cluster.add.f32 [$s], $f>;", 90},
    {"cluster", "<barrier.cluster.arrive|barrier.cluster.wait|fence.acq_rel.cluster|griddepcontrol.wait|mov.u32 $R, %%cluster_ctarank>;", 90},
    {"multimem", "multimem.<ld_reduce.global.add.u32 $R, [$g]|ld_reduce.global.add.v4.f32 $4F, [$g]|st.global.b64 [$g], $l|red.global.add.u32 [$g], $r>;", 90, 1201},

    {"ldmatrix", "ldmatrix.sync.aligned.m8n8<|.trans>.<x1.shared.b16 {$R}, [$s]|x2.shared.b16 $2R, [$s]|x4.shared.b16 $4R, [$s]|x2.b16 $2R, [$g]>;"},
    {"stmatrix", "stmatrix.sync.aligned.m8n8<|.trans>.<x1.shared.b16 [$s], {$r}|x4.shared.b16 [$s], $4r|x2.b16 [$g], $2r>;", 90},
    {"movmatrix", "movmatrix.sync.aligned.m8n8.trans.b16 $R, $r;"},
    {"mma", "mma.sync.aligned.m16n8k8.row.col.<f32.f16.f16.f32 $4F, $2r, {$r}, $4f|f16.f16.f16.f16 $2R, $2r, {$r}, $2r>;"},
    {"mma", "mma.sync.aligned.m8n8k16.row.col<|.satfinite>.s32.<s8|u8>.<s8|u8>.s32 $2R, {$r}, {$r}, $2r;"},
    {"mma", "mma.sync.aligned.<m16n8k16.row.col.f32.bf16.bf16.f32|m16n8k8.row.col.f32.tf32.tf32.f32> $4F, $4r, $2r, $4f;", 80},
    {"mma", "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 $2D, {$d}, {$d}, $2d;", 80},
    {"mma", "mma.sync.aligned.m16n8k32.row.col.f32.<e4m3|e5m2>.<e4m3|e5m2>.f32 $4F, $4r, $2r, $4f;", 89, 1204},
    {"mma-narrow", "mma.sync.aligned.<m16n8k64.row.col.s32.s4.u4.s32|m16n8k256.row.col.s32.b1.b1.s32.and.popc> $4R, $4r, $2r, $4r;", 80},
    {"wmma", "wmma.load.<a|b>.sync.aligned.<row|col>.m16n16k16<.f16 $8R, [$g]|.global.s8 $2R, [$g]|.shared.f16 $8R, [$s]|.shared.u8 $2R, [$s]><|, $r>;"},
    {"wmma", "wmma.load.c.sync.aligned.<row|col>.m16n16k16<.f32 $8F, [$g]|.shared.f16 $4R, [$s]><|, $r>;"},
    {"wmma", "wmma.store.d.sync.aligned.<row|col>.m16n16k16<.f32 [$g], $8f|.global.f16 [$g], $4r|.shared.s32 [$s], $8r><|, $r>;"},

    {"tex", "tex.<1d.v4.f32.s32 $4F, [$l, {$r}]|2d.v4.u32.f32 $4R, [$l, $2f]|3d.v4.f32.f32 $4F, [$l, $4f]|cube.v4.f32.f32 $4F, [$l, $4f]>;"},
    {"tex", "<tex.level.2d.v4.f32.f32 $4F, [$l, $2f], $f|tex.grad.2d.v4.f32.f32 $4F, [$l, $2f], $2f, $2f|tld4.g.2d.v4.f32.f32 $4F, [$l, $2f]|tex.2d.v4.f32.f32 $4F, [$l, $2f], $2r>;"},
    {"surface", "suld.b.<1d.b8.trap {$H}, [$l, {$r}]|2d.v2.b32.clamp $2R, [$l, $2r]|3d.v4.b32.zero $4R, [$l, $4r]>;"},
    {"surface", "<sust.b.1d.b16.zero [$l, {$r}], {$h}|sust.b.2d.v2.b64.trap [$l, $2r], $2l|sured.b.add.2d.u32.trap [$l, $2r], $r>;"},

    {"carry", "<add|sub>.cc.u32 $R, $r, $r; <addc.cc.u32 $R, $r, $r|subc.cc.u32 $R, $r, $r|madc.hi.cc.u32 $R, $r, $r, $r>; addc.u32 $R, $r, $r;"},
    {"carry", "mad.<lo|hi>.cc.<u64|s64> $L, $l, $l, $l; <madc.hi.u64 $L, $l, $l, $l|subc.s64 $L, $l, $l>;"},
    {"quotient", "<div|rem>.<s16 $H, $h, $h|u16 $H, $h, $h|s32 $R, $r, $r|u32 $R, $r, $r|s64 $L, $l, $l|u64 $L, $l, $l>;"},
    {"mad", "<mad.hi.sat.s32|mad24.hi.sat.s32|mad24.lo.u32|sad.s32|dp4a.s32.u32|dp2a.hi.u32.s32> $R, $r, $r, $r;"},
    {"mad", "<mad.wide.s16 $R, $h, $h, $r|mad.hi.u16 $H, $h, $h, $h|sad.u64 $L, $l, $l, $l|mad.hi.s64 $L, $l, $l, $l>;"},
    {"field", "<bfe.s32 $R, $r|bfe.u32 $R, $r|bfe.s64 $L, $l|bfe.u64 $L, $l|bfi.b32 $R, $r, $r|bfi.b64 $L, $l, $l>, $r, $r;"},
    {"field", "<bmsk.clamp.b32|bmsk.wrap.b32|szext.clamp.s32|szext.wrap.u32|shl.b32|shr.s32> $R, $r, $r;"},
    {"field", "<fns.b32|shf.l.clamp.b32|shf.r.wrap.b32|prmt.b32|prmt.b32.f4e|prmt.b32.b4e|prmt.b32.ecr> $R, $r, $r, $r;"},
    {"field", "<bfind.s64 $R|bfind.shiftamt.u64 $R|brev.b64 $L|cnot.b64 $L>, $l;"},
    {"video", "v<add|sub|absdiff|min|max>.<s32|u32>.<s32|u32>.<s32|u32><|.sat><.add $R|.max $R| $R.h1| $R.b2>, $r<|.b3|.h1>, $r<|.b0|.h0>, $r;"},
    {"video", "v<shl|shr>.<s32|u32>.<s32|u32>.u32<|.sat>.<clamp|wrap> $R, $r<|.b1>, $r<|.h1>;"},
    {"video", "vmad.<s32|u32>.<s32|u32>.<s32|u32><|.po><|.sat><|.shr7|.shr15> $R, $r<|.b1>, $r<|.h1>, $r;"},
    {"video", "v<add|sub|avrg|absdiff|min|max><2|4>.<s32|u32>.<s32|u32>.<s32|u32><|.sat|.add> $R, $r, $r, $r;"},
    {"video", "vset<|2|4>.<s32|u32>.<s32|u32>.<eq|lt|ge>.add $R, $r, $r, $r;"},
    {"packed", "<add.s16x2|add.u16x2|min.relu.s16x2|max.u16x2|max.relu.s32> $R, $r, $r;", 90, 1200},

    {"rounded", "<div|add|mul>.<rn|rz|rm|rp><.f32 $F, $f, $f|.ftz.f32 $F, $f, $f|.f64 $D, $d, $d>;"},
    {"rounded", "<rcp|sqrt>.<rn|rz|rm|rp><.f32 $F, $f|.ftz.f32 $F, $f|.f64 $D, $d>;"},
    {"rounded", "fma.<rn|rz|rm|rp><.sat.f32 $F, $f, $f, $f|.ftz.f32 $F, $f, $f, $f|.f64 $D, $d, $d, $d>;"},
    {"approximate", "<sin|cos|lg2|ex2|rsqrt|rcp|sqrt|tanh>.approx.f32 $F, $f;"},
    {"approximate", "<rsqrt.approx.f64 $D, $d|rcp.approx.ftz.f64 $D, $d|div.full.f32 $F, $f, $f|div.approx.f32 $F, $f, $f|ex2.approx.f16x2 $R, $r|tanh.approx.f16 $H, $h>;"},
    {"float-test", "testp.<finite|infinite|number|normal|subnormal>.<f32 $P, $f|f64 $P, $d>;"},
    {"float-test", "<set.ltu.f32.f64 $F, $d, $d|set.nan.and.s32.f32 $R, $f, $f, $p|slct.ftz.b64.f32 $L, $l, $l, $f|copysign.f64 $D, $d, $d|set.ge.f16x2.f16x2 $R, $r, $r>;"},
    {"half", "<add|mul|sub><|.ftz><|.sat>.<f16 $H, $h, $h|f16x2 $R, $r, $r>;"},
    {"half", "fma.rn<|.relu>.<f16 $H, $h, $h, $h|f16x2 $R, $r, $r, $r|bf16 $H, $h, $h, $h|bf16x2 $R, $r, $r, $r>;", 80},
    {"half", "<min|max><|.NaN><|.xorsign.abs>.<f16 $H, $h, $h|bf16x2 $R, $r, $r|f32 $F, $f, $f>;", 86},
    {"cvt", "cvt.<rni|rzi|rmi|rpi><|.sat>.<s8|u8|s16|u16|s32|u32>.<f16 $R, $h|f32 $R, $f|f64 $R, $d>;"},
    {"cvt", "cvt.<rn|rz|rm|rp><|.sat>.<f16.u64 $H, $l|f16.f64 $H, $d|f16.s8 $H, $r|f32.s64 $F, $l|f32.f64 $F, $d|f64.u64 $D, $l>;"},
    {"cvt", "cvt.<pack.sat.s16.s32 $R, $r, $r|pack.sat.u8.s32.b32 $R, $r, $r, $r|pack.sat.s2.s32.b32 $R, $r, $r, $r|sat.u8.s64 $R, $l|sat.u64.s16 $L, $h>;"},
    {"cvt", "cvt.<rn.relu.bf16x2.f32 $R, $f, $f|rz.f16x2.f32 $R, $f, $f|rna.tf32.f32 $R, $f|rz.relu.bf16.f32 $H, $f>;", 80},
    {"cvt", "cvt.<rn.bf16.s64 $H, $l|rm.bf16.f64 $H, $d|rzi.u16.bf16 $H, $h|rpi.s64.bf16 $L, $h|rn.f16.bf16 $H, $h|rni.bf16.bf16 $H, $h>;", 90},
    {"cvt", "cvt.rn<|.relu>.<satfinite.e4m3x2.f32 $H, $f, $f|satfinite.e5m2x2.f16x2 $H, $r|f16x2.e4m3x2 $R, $h>;", 90},
    {"packed-float", "<add.rn.f32x2 $L, $l, $l|mul.rz.ftz.f32x2 $L, $l, $l|fma.rm.f32x2 $L, $l, $l, $l>;", 100, 1208},
    {"packed-float", "<max.f32 $F, $f, $f, $f|min.NaN.abs.f32 $F, $f, $f, $f|add.f32.f16 $F, $h, $f|fma.rz.sat.f32.bf16 $F, $h, $h, $f>;", 100, 1209},
    {"st-bulk", "st.bulk<.shared::cta [$s]| [$g]>, $l, 0;", 100, 1208},
    {"ld-wide", "<ld.global.v8.b32 $8R, [$g]|ld.global.nc.v4.b64 $4L, [$g]|st.global.v8.f32 [$g], $8f|st.v4.b64 [$g], $4l>;", 100, 1209},
});
// clang-format on

}  // namespace

std::span<const DormantRow> dormant_rows() {
  return dormant_table;
}

}  // namespace kerndiff
