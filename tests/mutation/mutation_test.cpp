#include "tests/mutation/mutation.hpp"

#include "harness/support/names.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::mutation {
namespace {

using Texts = std::vector<std::string>;

/// Each as "KIND: AFTER".
Texts changes_of(std::string_view ptx) {
  Texts changes;
  for (const Mutation& mutation : mutations_of(ptx)) {
    changes.push_back(std::string(name_of(mutation.kind)) + ": " + mutation.after);
  }
  return changes;
}

TEST(Mutations, EachKindChangesOneThing) {
  const std::vector<std::pair<std::string, Texts>> rows{
      {"subc.cc.u32 a, b, c;", {"operator: addc.cc.u32 a, b, c;"}},
      {"shr.s64 a, b, c;", {"operator: shl.b64 a, b, c;", "signedness: shr.u64 a, b, c;"}},
      {"atom.global.min.u32 a, [b], c;",
       {"operator: atom.global.max.u32 a, [b], c;", "signedness: atom.global.min.s32 a, [b], c;"}},
      {"setp.ge.u16 p, a, b;",
       {"signedness: setp.ge.s16 p, a, b;", "comparison: setp.gt.u16 p, a, b;"}},
      {"setp.ltu.f32 p, a, b;",
       {"comparison: setp.leu.f32 p, a, b;", "comparison: setp.lt.f32 p, a, b;"}},
      {"cvt.rmi.s32.f64 a, b;",
       {"signedness: cvt.rmi.u32.f64 a, b;", "rounding: cvt.rpi.s32.f64 a, b;"}},
      {"mul.f32 a, b, c;", {"operator: add.f32 a, b, c;", "rounding: mul.rz.f32 a, b, c;"}},
      {"selp.b32 a, -1, 18, p;",
       {"constant: selp.b32 a, -0, 18, p;", "constant: selp.b32 a, -1, 19, p;"}},
      {"mov.f32 a, 0f3F80000B;", {"constant: mov.f32 a, 0f3F80000A;"}},
      {"prmt.b32 a, b, c, 0x7770U;", {"constant: prmt.b32 a, b, c, 0x7771U;"}},
      {"st.global.v2.u32 [a+8], {b, 4};", {"constant: st.global.v2.u32 [a+8], {b, 5};", "store: "}},
      {"barrier.sync a;", {"barrier: "}},
  };
  for (const auto& [instruction, changes] : rows) {
    EXPECT_EQ(changes_of(instruction), changes) << instruction;
  }
}

TEST(Mutations, ASignIsChangedOnlyWhereItMeansSomething) {
  EXPECT_THAT(changes_of("cvt.u32.u64 a, b; ld.global.u32 %r1, [b]; mov.u32 a, b;"), IsEmpty());
  EXPECT_THAT(changes_of("ld.global.u32 %rd1, [b]; cvt.u64.u32 a, b;"),
              ElementsAre("signedness: ld.global.s32 %rd1, [b];", "signedness: cvt.u64.s32 a, b;"));
}

TEST(Mutations, CommentsAndDeclarationsHaveNone) {
  EXPECT_THAT(changes_of(R"(// add.s32 a, b, 1;
                            /* x;
                            add.s32 a, b, 1; */
                            .global .b8 table[3] = {1, 2, 3};
                            .loc 1 2 3
                            .reg .b32 %r<5>;)"),
              IsEmpty());
}

TEST(Mutations, AnInstructionIsFoundAfterALabelABraceOrAnother) {
  const std::string ptx =
      "// caf\xe9\n.loc 1 2 3\nL: not.b32 a, b; {neg.s32 a,\nb;}\n@!%p st.u32 [a], b;\nret;";
  const std::vector<Mutation> mutations = mutations_of(ptx);
  ASSERT_EQ(mutations.size(), 3);
  EXPECT_THAT((std::vector{mutations[0].line, mutations[1].line, mutations[2].line}),
              ElementsAre(3, 3, 5));
  EXPECT_THAT(mutated(ptx, mutations[1]), HasSubstr("L: not.b32 a, b; {abs.s32 a,\nb;}\n@!%p st"));
  // The guard must not pass to the next instruction.
  EXPECT_THAT(mutated(ptx, mutations[2]), ::testing::EndsWith("b;}\n\nret;"));
}

TEST(Mutations, TheCounterpartInAnotherBuildHasTheSamePlaceAmongItsLike) {
  const std::string ptx = "add.f32 %f1, %f2, %f3; add.f32 %f4, %f1, %f1;";
  const Mutation last = mutations_of(ptx).back();
  const std::string other = "neg.f32 %f9, %f8; add.rn.f32 %f5, %f6, %f7; add.rn.f32 %f2, %f5, %f5;";
  EXPECT_EQ(counterpart(last, ptx, other).value().after, "add.rz.f32 %f2, %f5, %f5;");
  EXPECT_FALSE(counterpart(last, ptx, other + other));
}

}  // namespace
}  // namespace kerndiff::mutation
