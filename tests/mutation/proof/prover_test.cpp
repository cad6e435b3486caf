#include "tests/mutation/proof/prover.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/mutation/proof/operation.hpp"

namespace kerndiff::mutation {
namespace {

/// The proof for the one mutant of `code` that starts as `after` does. The code has the thread's
/// index, below 64, in %r0 and any number in %r1, and its result is %r9.
std::optional<Proof> proof_for(const std::string& code, const std::string& after) {
  const std::string ptx = fmt::format(R"(.version 8.0
.target sm_80
.address_size 64
.entry k(.param .u64 data) {{
.reg .b32 %r<10>; .reg .b64 %rd<3>; .reg .pred %p<2>;
ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x; ld.u32 %r1, [%rd0];
{}
END: st.u32 [%rd0], %r9; ret;
}})",
                                      code);
  std::vector<Mutation> mutations = mutations_of(ptx);
  std::erase_if(mutations, [&](const Mutation& one) { return !one.after.starts_with(after); });
  EXPECT_EQ(mutations.size(), 1) << after;
  return Prover(ptx, Launch{.block = {64, 1, 1}}).prove(mutations.at(0));
}

TEST(Proving, EachProofHasATwinThatIsNotEquivalent) {
  struct Row {
    std::string code;
    /// What fills the gap in the code, so that the mutant is equivalent, and so that it is not.
    std::string equivalent;
    std::string different;
    std::string after;
    Proof proof = Proof::same_result;
  };
  const std::vector<Row> rows{
      {"shr.s32 %r9, {}, 1;", "%r0", "%r1", "shr.u32"},
      {"sub.s32 %r2, {}, %r0; max.s32 %r9, %r2, 5;", "63", "62", "max.u32"},
      {"setp.lt.s32 %p0, %r1, {}; @%p0 bra END; shr.s32 %r9, %r1, 1;", "0", "-1", "shr.u32"},
      {"mov.u32 %r2, %r1; setp.lt.s32 %p0, %r2, 0; mov.u32 {}, %r1; @%p0 bra END;"
       "shr.s32 %r9, %r2, 1;",
       "%r3", "%r2", "shr.u32"},
      {"mov.u32 %r2, 9; L: shr.s32 %r9, %r2, 1; add.s32 %r2, %r2, -1;"
       "setp.ne.s32 %p0, %r2, {}; @%p0 bra L;",
       "-1", "-2", "shr.u32"},
      {"mov.u32 %r2, 0; L: shr.s32 %r9, %r2, 1; add.s32 %r2, %r2, 1;"
       "setp.{}.s32 %p0, %r2, %r1; @%p0 bra L;",
       "lt", "ne", "shr.u32"},
      {"shl.b32 %r2, %r1, {}; and.b32 %r9, %r2, 254;", "1", "0", "and.b32 %r9, %r2, 255"},
      {"shl.b32 %r2, %r1, {}; xor.b32 %r9, %r2, %r0;", "6", "5", "or.b32"},
      {"shl.b32 %r2, %r1, {}; setp.lt.s32 %p0, %r2, 5; selp.b32 %r9, %r0, %r1, %p0;", "1", "0",
       "setp.le"},
      {"and.b32 %r2, %r1, {}; cvt.rn.f32.s32 %r9, %r2;", "16777215", "33554431", "cvt.rz"},
      {"shr.s32 %r2, %r1, 8; shl.b32 %r9, %r2, {};", "8", "7", "shr.u32 %r2", Proof::unused_bits},
      {"ld.s8 %r2, [%rd0]; prmt.b32 %r9, %r2, %r1, {};", "0x7650", "0x7651", "ld.u8",
       Proof::unused_bits},
      {"prmt.b32 %r9, %r1, 0, {};", "0x5123", "0x4123", "prmt.b32 %r9, %r1, 1"},
      {"mov.u32 %r2, {}; bfi.b32 %r9, %r1, %r0, %r2, 24;", "8", "7", "bfi"},
      {"ld.s8 %r2, [%rd0]; bfi.b32 %r9, %r2, %r1, 8, {};", "8", "9", "ld.u8", Proof::unused_bits},
      {"add.s32 %r2, %r0, {}; mul.hi.u32 %r9, %r2, 1431655766;", "0", "0x7fffff00", "mul.hi.u32"},
      {"ld.s16 %r2, [%rd0]; st.{} [%rd0+4], %r2;", "u16", "u32", "ld.u16", Proof::unused_bits},
      {"setp.lt.u32 %p0, %r0, {}; @%p0 bra END; not.b32 %r9, %r1;", "64", "63", "mov.b32",
       Proof::unreachable},
      {"mov.u32 %r2, %r1; {{ .reg .b32 {}; mov.u32 %r2, 1; }} shr.s32 %r9, %r2, 1;", "%r3", "%r2",
       "shr.u32"},
  };
  for (const Row& row : rows) {
    const auto filled = [&](const std::string& gap) {
      return fmt::format(fmt::runtime(row.code), gap);
    };
    EXPECT_EQ(proof_for(filled(row.equivalent), row.after), row.proof) << row.code;
    EXPECT_EQ(proof_for(filled(row.different), row.after), std::nullopt) << row.code;
  }
}

bool holds(const Range& range, Mask value) {
  return range.either(Range::exactly(range.width(), value)) == range;
}

TEST(Ranges, HoldTheResultOfAnyValuesInThem) {
  using Exact = std::int64_t (*)(std::int64_t, std::int64_t);
  using Modifiers = std::vector<std::string_view>;
  const std::vector<std::tuple<std::string_view, Modifiers, Exact>> rows{
      {"add", {}, [](auto a, auto b) { return a + b; }},
      {"sub", {}, [](auto a, auto b) { return a - b; }},
      {"mul", {"lo"}, [](auto a, auto b) { return a * b; }},
      {"mul", {"hi"}, [](auto a, auto b) { return a * b >> 16; }},
      {"div", {}, [](auto a, auto b) { return a / b; }},
      {"rem", {}, [](auto a, auto b) { return a % b; }},
      {"min", {}, [](auto a, auto b) { return std::min(a, b); }},
      {"max", {}, [](auto a, auto b) { return std::max(a, b); }},
      {"and", {}, [](auto a, auto b) { return a & b; }},
      {"or", {}, [](auto a, auto b) { return a | b; }},
      {"xor", {}, [](auto a, auto b) { return a ^ b; }},
      {"shl", {}, [](auto a, auto b) { return a << std::min<std::int64_t>(b & 0xffff, 16); }},
      {"shr", {}, [](auto a, auto b) { return a >> std::min<std::int64_t>(b & 0xffff, 16); }},
      {"setp", {"lt"}, [](auto a, auto b) { return std::int64_t{a < b}; }},
      {"setp", {"ge"}, [](auto a, auto b) { return std::int64_t{a >= b}; }},
      {"setp", {"ne"}, [](auto a, auto b) { return std::int64_t{a != b}; }},
  };
  std::mt19937_64 random(1);
  const auto number = [&] {
    constexpr std::array<Mask, 3> centres{0, 0x8000, 0xffff};
    return ((random() >> (48 + random() % 16)) ^ centres.at(random() % 3)) & 0xffff;
  };
  const auto around = [&](Mask value) {
    return Range::exactly(16, value).either(
        Range::exactly(16, (value ^ number() >> random() % 17)));
  };
  for (int round = 0; round < 50'000; ++round) {
    const auto& [opcode, modifiers, exact] = rows[random() % rows.size()];
    const bool is_signed = random() % 2 == 0;
    syntax::Instruction instruction{opcode, modifiers};
    instruction.modifiers.emplace_back(is_signed ? "s16" : "u16");
    const auto meant = [&](Mask bits) {
      return is_signed ? std::int64_t{static_cast<std::int16_t>(bits)}
                       : static_cast<std::int64_t>(bits);
    };
    const Mask a = number();
    const Mask b = std::max<Mask>(number(), 1);
    const Range result = result_of(Operation(instruction), std::array{around(a), around(b)},
                                   opcode == "setp" ? 1 : 16);
    ASSERT_TRUE(holds(result, exact(meant(a), meant(b))))
        << opcode << (is_signed ? ".s16 " : ".u16 ") << a << ", " << b;
  }
}

}  // namespace
}  // namespace kerndiff::mutation
