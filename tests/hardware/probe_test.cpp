#include "tests/hardware/probe.hpp"

#include <re2/re2.h>

#include <set>

#include "harness/jit/compiler.hpp"
#include "harness/support/parallel.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/hardware/kernel.hpp"
#include "tests/hardware/sweep.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::hardware {
namespace {

using ::testing::Field;

auto named(const std::string& name) {
  return Field(&Probe::name, name);
}

TEST(ProbeTable, AVariableTakesOneValueThroughoutAndAlternativesMultiply) {
  EXPECT_THAT(expand_table("# A comment\nlet t = s16|s32\n\nneg<|.x>.$t %x_$t, %a_$t;\n"),
              ElementsAre(named("neg.s16 %x_s16, %a_s16;"), named("neg.x.s16 %x_s16, %a_s16;"),
                          named("neg.s32 %x_s32, %a_s32;"), named("neg.x.s32 %x_s32, %a_s32;")));
}

TEST(ProbeTable, ATitleNamesALongProbeAndMarksFollowIt) {
  const Probe probe = expand_table("twice:\n  <a>;\n  b; ~ alone ulp=2 abs=2^-3").at(0);
  EXPECT_EQ(probe.name, "twice <a>");
  EXPECT_EQ(probe.statements, "a; b;");
  EXPECT_TRUE(probe.runs_alone);
  EXPECT_EQ(probe.rule.ulps, 2);
  EXPECT_EQ(probe.rule.absolute, 0.125);
}

TEST(ProbeTable, NeighboursWithOneTargetShareAModuleThatHasIt) {
  const std::vector<Probe> probes =
      expand_table("a;\n<b|c>; ~ target=sm_120a,8.7\nd; ~ target=sm_120a,9.2\ne;");
  const std::vector<std::span<const Probe>> batches = batches_of(probes);
  ASSERT_EQ(batches.size(), 4);
  EXPECT_EQ(batches[1].size(), 2);
  EXPECT_THAT(assemble(built_in_frame(), batches[1]), HasSubstr(".version 8.7\n.target sm_120a\n"));
  EXPECT_THAT(assemble(built_in_frame(), batches[3]), HasSubstr(".version 8.4\n.target sm_90\n"));
}

TEST(ProbeTable, ATargetNeedsItsArchAndADriverForItsVersion) {
  const DeviceDescription card{.arch = 103, .cuda_version = 12080};
  EXPECT_TRUE(takes(card, {}));
  EXPECT_TRUE(takes(card, {"sm_90", 87}));
  EXPECT_TRUE(takes(card, {"sm_100f", 87}));
  EXPECT_TRUE(takes(card, {"sm_103a", 87}));
  EXPECT_FALSE(takes(card, {"sm_90", 88}));
  EXPECT_FALSE(takes(card, {"sm_100a", 87}));
  EXPECT_FALSE(takes(card, {"sm_120", 87}));
  EXPECT_FALSE(takes({.arch = 120, .cuda_version = 13020}, {"sm_100f", 92}));
  EXPECT_TRUE(takes({.arch = 121, .cuda_version = 13020}, {"sm_120f", 92}));
  EXPECT_TRUE(takes({.arch = 80, .is_emulator = true}, {"sm_120a", 92}));
}

TEST(ProbeTable, MistakesAreNamed) {
  EXPECT_THAT(error_of([] { expand_table("neg; ~ target=sm_90"); }), HasSubstr("unknown mark"));
  EXPECT_THAT(error_of([] { expand_table("neg.$t;"); }), HasSubstr("no `let` defines $t"));
  EXPECT_THAT(error_of([] { expand_table("neg %a_f31;"); }), HasSubstr("%a_f31 has an unknown"));
  EXPECT_THAT(error_of([] { expand_table("neg; ~ loose"); }), HasSubstr("unknown mark 'loose'"));
}

TEST(ProbeTable, TwoInputsMeetInEveryPairOfEdges) {
  const Probe probe = expand_table("add.f32 %x_f32, %a_f32, %b_f32;").at(0);
  std::set<std::pair<Bits, Bits>> pairs;
  for (std::size_t thread = 0; thread < probe.threads; ++thread) {
    pairs.emplace(probe.inputs.at(0).values[thread], probe.inputs.at(1).values[thread]);
  }
  constexpr std::array<Bits, 6> edges{0, 0x80000000, 1, 0x7f800000, 0xff800000, 0x7fc00000};
  for (const Bits a : edges) {
    for (const Bits b : edges) {
      EXPECT_TRUE(pairs.contains({a, b})) << a << " and " << b;
    }
  }
  EXPECT_GT(pairs.size(), 900);
}

TEST(Probes, EachOperandReachesItsRegisterAndComesBack) {
  const std::vector<Probe> probes = expand_table(
      "mov.b32 %x_b32, %index;\n"
      "not.pred %y_pred, %c_pred; cvt.u16.u8 %x_b16, %a_b8; mov.b64 %z_b64, %b_b64;");
  const std::vector<Observation> seen = observe(open_driver("emulator"), built_in_frame(), probes);
  const std::vector<Operand>& inputs = probes.at(1).inputs;
  const std::vector<Operand>& outputs = seen.at(1).outputs;
  for (std::size_t thread = 0; thread < threads_of_a_probe; ++thread) {
    ASSERT_EQ(seen[0].outputs.at(0).values[thread], thread);
    ASSERT_EQ(outputs.at(0).values[thread], inputs.at(0).values[thread]);
    ASSERT_EQ(outputs.at(1).values[thread], 1 - inputs.at(2).values[thread]);
    ASSERT_EQ(outputs.at(2).values[thread], inputs.at(1).values[thread]);
  }
}

TEST(Probes, OneThatFaultsTakesNoOtherDown) {
  const std::vector<Observation> seen =
      observe(open_driver("emulator"), built_in_frame(),
              expand_table("<mov.b32 %t_b32, 0|trap|mov.b32 %t_b32, 1>; mov.b32 %x_b32, 7;"));
  EXPECT_EQ(seen.at(0).outputs.at(0).values[0], 7);
  EXPECT_THAT(seen.at(1).failure, HasSubstr("CUDA_ERROR_LAUNCH_FAILED"));
  EXPECT_EQ(seen.at(2).outputs.at(0).values[0], 7);
}

TEST(Probes, WhatIsLeftAtTheDeadlineIsReported) {
  EXPECT_THAT(observe(open_driver("emulator"), built_in_frame(), expand_table("ret;"), 0),
              ElementsAre(Field(&Observation::failure, HasSubstr("not tried"))));
}

TEST(Probes, TheEmulatorRunsEachAndEachHasItsOwnName) {
  const std::vector<Probe> probes = built_in_probes();
  const std::vector<Observation> seen = observe(open_driver("emulator"), built_in_frame(), probes);
  std::set<std::string> names;
  for (std::size_t index = 0; index < probes.size(); ++index) {
    EXPECT_EQ(seen[index].failure, "") << probes[index].name;
    EXPECT_FALSE(seen[index].outputs.empty()) << probes[index].name;
    EXPECT_TRUE(names.insert(probes[index].name).second) << probes[index].name;
  }
  EXPECT_GT(names.size(), 2000);
}

/// Hands a module to the assembler inside NVRTC. The module's text is inline assembly that closes
/// the kernel around it, and opens another for the compiler to close.
std::string objections_to(const Compiler& compiler, std::string module,
                          const std::string& arch = "sm_90") {
  RE2::GlobalReplace(&module, R"(\.(version|target|address_size) .*)", "");
  const Case wrapper{.program = {{{std::filesystem::temp_directory_path() / "probes.cu",
                                   "__global__ void k() { asm volatile(R\"(}\n" + module +
                                       ".entry rest() {)\"); }"}},
                                 {"--ptxas-options=--opt-level=1"}}};
  const Compilation compiled = compiler.compile(wrapper, {arch, Route::cubin}, {120});
  return compiled.failure ? compiled.failure->message + '\n' + compiled.log : "";
}

TEST(Probes, NvidiasAssemblerAcceptsEach) {
  const Compiler compiler(ToolkitCache().find(Version::parse("13.0.88").value()).value());
  const Compiler newer(ToolkitCache().find(Version::parse("13.3.33").value()).value());
  const std::string frame = built_in_frame();
  EXPECT_THAT(objections_to(compiler, assemble(frame, expand_table("neg.u32 %x_u32, %a_u32;"))),
              HasSubstr("Instruction 'neg'"));

  std::vector<Probe> probes = built_in_probes();
  for (const Sweep& sweep : unit_sweeps()) {
    probes.push_back({sweep.name, sweep.statements});
  }
  const std::vector<std::span<const Probe>> batches = batches_of(probes);
  parallel_for(batches.size(), usable_cores(), [&](std::size_t index) {
    const std::string module = assemble(frame, batches[index]);
    const std::string& arch = batches[index][0].target.arch;
    EXPECT_EQ(arch.empty() ? objections_to(compiler, module) : objections_to(newer, module, arch),
              "")
        << "in the batch that starts with " << batches[index][0].name;
  });
}

}  // namespace
}  // namespace kerndiff::hardware
