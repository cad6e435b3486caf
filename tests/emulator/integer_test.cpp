// Integer and bit instructions against 128-bit arithmetic and bit-by-bit models.

#include <fmt/core.h>
#include <algorithm>
#include <optional>
#include <random>
#include <span>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using Wide = __int128_t;
using UnsignedWide = __uint128_t;

struct IntegerType {
  char kind;
  unsigned bits;

  Wide lowest() const { return kind == 's' ? -(Wide{1} << (bits - 1)) : 0; }
  Wide highest() const { return lowest() + (Wide{1} << bits) - 1; }
  Wide wrap(Wide value) const {
    return static_cast<Wide>((static_cast<UnsignedWide>(value) - lowest()) &
                             (highest() - lowest())) +
           lowest();
  }
};

constexpr std::array<IntegerType, 6> arithmetic_types{
    {{'s', 16}, {'u', 16}, {'s', 32}, {'u', 32}, {'s', 64}, {'u', 64}}};

/// Random bits, small numbers, and the neighbours of powers of two.
std::vector<Operands> random_operands() {
  std::mt19937_64 random(1);
  const auto one = [&]() -> std::uint64_t {
    const std::uint64_t edge = std::uint64_t{1} << (random() % 8 * 8 + 7);
    const std::array choices{random(), random() % 70, -(random() % 4), edge + random() % 3 - 1};
    return choices[random() % choices.size()];
  };
  std::vector<Operands> operands(400);
  std::ranges::generate(operands, [&] { return Operands{one(), one(), one(), one()}; });
  return operands;
}

/// Gives nothing where PTX leaves the result open.
using IntegerModel = std::function<std::optional<Wide>(const Operands&)>;

void expect_model(const std::string& code, unsigned result_bits, const IntegerModel& model) {
  static const std::vector<Operands> operands = random_operands();
  const std::vector<std::uint64_t> results = evaluate(code, operands);
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (const auto expected = model(operands[index])) {
      ASSERT_EQ(results[index],
                static_cast<std::uint64_t>(IntegerType{'u', result_bits}.wrap(*expected)))
          << fmt::format("{} on {:#x}, {:#x}, {:#x}, {:#x}", code, operands[index][0],
                         operands[index][1], operands[index][2], operands[index][3]);
    }
  }
}

Wide times(Wide a, Wide b) {
  return static_cast<Wide>(static_cast<UnsignedWide>(a) * static_cast<UnsignedWide>(b));
}

class EachIntegerType : public testing::TestWithParam<IntegerType> {
 protected:
  using Arithmetic = std::function<std::optional<Wide>(Wide, Wide, Wide)>;

  /// In `pattern`, {0} is the type and {1} its width.
  void expect(const std::string& pattern, const Arithmetic& arithmetic) const {
    const std::string code = fmt::format(fmt::runtime(pattern), name, type.bits);
    expect_model(code, type.bits, [&](const Operands& in) {
      return arithmetic(type.wrap(in[0]), type.wrap(in[1]), type.wrap(in[2]));
    });
  }

  const IntegerType type = GetParam();
  const unsigned bits = type.bits;
  const std::string name = fmt::format("{}{}", type.kind, bits);
};

INSTANTIATE_TEST_SUITE_P(Emulator, EachIntegerType, testing::ValuesIn(arithmetic_types),
                         [](const auto& each) {
                           return fmt::format("{}{}", each.param.kind, each.param.bits);
                         });

TEST_P(EachIntegerType, Arithmetic) {
  const auto binary = [&](const std::string& opcode, const std::function<Wide(Wide, Wide)>& exact) {
    expect(opcode + ".{0} d{1}, a{1}, b{1}", [&](Wide a, Wide b, Wide) { return exact(a, b); });
  };
  binary("add", std::plus());
  binary("sub", std::minus());
  binary("mul.lo", times);
  binary("mul.hi", [&](Wide a, Wide b) { return times(a, b) >> bits; });
  binary("min", [](Wide a, Wide b) { return std::min(a, b); });
  binary("max", [](Wide a, Wide b) { return std::max(a, b); });
  expect("mad.lo.{0} d{1}, a{1}, b{1}, c{1}",
         [&](Wide a, Wide b, Wide c) { return type.wrap(times(a, b)) + c; });
  expect("mad.hi.{0} d{1}, a{1}, b{1}, c{1}",
         [&](Wide a, Wide b, Wide c) { return (times(a, b) >> bits) + c; });
  expect("sad.{0} d{1}, a{1}, b{1}, c{1}",
         [](Wide a, Wide b, Wide c) { return std::max(a, b) - std::min(a, b) + c; });
  expect("div.{0} d{1}, a{1}, b{1}",
         [](Wide a, Wide b, Wide) { return b == 0 ? std::nullopt : std::optional(a / b); });
  expect("rem.{0} d{1}, a{1}, b{1}",
         [](Wide a, Wide b, Wide) { return b == 0 ? std::nullopt : std::optional(a % b); });
  if (type.kind == 's') {
    expect("neg.{0} d{1}, a{1}", [](Wide a, Wide, Wide) { return -a; });
    expect("abs.{0} d{1}, a{1}", [](Wide a, Wide, Wide) { return std::max(a, -a); });
  }
  if (bits < 64) {
    const auto product = [&](const Operands& in) { return type.wrap(in[0]) * type.wrap(in[1]); };
    expect_model(fmt::format("mul.wide.{0} d{2}, a{1}, b{1}", name, bits, bits * 2), bits * 2,
                 product);
    expect_model(fmt::format("mad.wide.{0} d{2}, a{1}, b{1}, c{2}", name, bits, bits * 2), bits * 2,
                 [&](const Operands& in) { return product(in) + in[2]; });
  }
}

TEST_P(EachIntegerType, LogicAndShifts) {
  expect("and.b{1} d{1}, a{1}, b{1}", [](Wide a, Wide b, Wide) { return a & b; });
  expect("or.b{1} d{1}, a{1}, b{1}", [](Wide a, Wide b, Wide) { return a | b; });
  expect("xor.b{1} d{1}, a{1}, b{1}", [](Wide a, Wide b, Wide) { return a ^ b; });
  expect("not.b{1} d{1}, a{1}", [](Wide a, Wide, Wide) { return ~a; });
  expect("cnot.b{1} d{1}, a{1}", [](Wide a, Wide, Wide) { return a == 0; });
  const auto count = [&](const Operands& in) {
    return std::min(static_cast<unsigned>(in[1]), bits);
  };
  expect_model(fmt::format("shl.b{0} d{0}, a{0}, b32", bits), bits,
               [&](const Operands& in) { return UnsignedWide{in[0]} << count(in); });
  expect_model(fmt::format("shr.{0} d{1}, a{1}, b32", name, bits), bits,
               [&](const Operands& in) { return type.wrap(in[0]) >> count(in); });
}

TEST_P(EachIntegerType, Comparisons) {
  const std::vector<std::pair<std::string, std::function<bool(Wide, Wide)>>> relations{
      {"eq", std::equal_to()},   {"ne", std::not_equal_to()}, {"lt", std::less()},
      {"le", std::less_equal()}, {"gt", std::greater()},      {"ge", std::greater_equal()}};
  for (const auto& relation : relations) {
    expect("setp." + relation.first + ".{0} dp, a{1}, b{1}",
           [&](Wide a, Wide b, Wide) { return relation.second(a, b); });
  }
  expect("setp.lt.{0} %p0, a{1}, b{1}; selp.{0} d{1}, c{1}, 7, %p0",
         [](Wide a, Wide b, Wide c) { return a < b ? c : 7; });
}

TEST(Integers, ConversionsWrapOrSaturateAndFillTheRegister) {
  std::vector<IntegerType> types{{'s', 8}, {'u', 8}};
  types.insert(types.end(), arithmetic_types.begin(), arithmetic_types.end());
  for (const IntegerType to : types) {
    for (const IntegerType from : types) {
      const std::string rest =
          fmt::format("{}{}.{}{} d64, a64", to.kind, to.bits, from.kind, from.bits);
      expect_model("cvt." + rest, 64,
                   [&](const Operands& in) { return to.wrap(from.wrap(in[0])); });
      expect_model("cvt.sat." + rest, 64, [&](const Operands& in) {
        return std::clamp(from.wrap(in[0]), to.lowest(), to.highest());
      });
    }
  }
}

TEST(Integers, CarryChainsComputeWideResults) {
  const auto pair = [](std::uint64_t low, std::uint64_t high) {
    return UnsignedWide{high} << 64 | low;
  };
  expect_model("add.cc.u64 %rd1, a64, c64; addc.u64 d64, b64, e64", 64,
               [&](const Operands& in) { return (pair(in[0], in[1]) + pair(in[2], in[3])) >> 64; });
  expect_model("sub.cc.u64 %rd1, a64, c64; subc.u64 d64, b64, e64", 64,
               [&](const Operands& in) { return (pair(in[0], in[1]) - pair(in[2], in[3])) >> 64; });
  expect_model(
      "mad.lo.cc.u64 %rd1, a64, b64, c64; madc.hi.u64 d64, a64, b64, e64", 64,
      [&](const Operands& in) { return (UnsignedWide{in[0]} * in[1] + pair(in[2], in[3])) >> 64; });
  expect_model(
      "mov.b64 {%r0, %r1}, a64; mov.b64 {%r2, %r3}, b64; add.cc.u32 %r0, %r0, %r2;"
      "addc.cc.u32 %r1, %r1, %r3; addc.u32 %r2, 0, 0; mov.b64 d64, {%r1, %r2}",
      64, [](const Operands& in) { return (Wide{in[0]} + in[1]) >> 32; });
  // After a subtraction the flag means "no borrow".
  expect_model("sub.cc.u64 %rd1, a64, b64; addc.u32 d32, 0, 0", 32,
               [](const Operands& in) { return in[0] >= in[1]; });
}

TEST(Integers, BitFieldsFollowTheirBitByBitDefinitions) {
  for (const IntegerType type : std::span(arithmetic_types).subspan(2)) {
    const auto argument = [&](std::uint64_t value) {
      return value & (type.bits == 32 ? 0xff : ~0U);
    };
    expect_model(fmt::format("bfe.{0}{1} d{1}, a{1}, b32, c32", type.kind, type.bits), type.bits,
                 [&](const Operands& in) {
                   const std::uint64_t length = argument(in[2]);
                   Wide field = 0;
                   for (std::uint64_t bit = 0; length > 0 && bit < type.bits; ++bit) {
                     const std::uint64_t from = argument(in[1]) + std::min(bit, length - 1);
                     const Wide value = type.wrap(in[0]) >> std::min<std::uint64_t>(from, 64) & 1;
                     field |= bit < length || type.kind == 's' ? value << bit : 0;
                   }
                   return field;
                 });
    expect_model(fmt::format("bfi.b{0} d{0}, a{0}, b{0}, c32, e32", type.bits), type.bits,
                 [&](const Operands& in) {
                   Wide result = in[1];
                   for (std::uint64_t bit = argument(in[2]), from = 0;
                        from < argument(in[3]) && bit < type.bits; ++bit, ++from) {
                     result = (result & ~(Wide{1} << bit)) | Wide{in[0] >> from & 1} << bit;
                   }
                   return result;
                 });
  }
}

TEST(Integers, BitCounting) {
  expect_examples({
      {"popc.b32 d32, a32", {0x1'f000'0003}, 6},
      {"popc.b64 d32, a64", {0x1'f000'0003}, 7},
      {"clz.b32 d32, a32", {0}, 32},
      {"clz.b64 d32, a64", {0x100}, 55},
      {"brev.b32 d32, a32", {0x0000'0013}, 0xc800'0000},
      {"brev.b64 d64, a64", {0x0000'0013}, 0xc800'0000'0000'0000},
      {"bfind.u32 d32, a32", {0x50}, 6},
      {"bfind.s32 d32, a32", {0xffff'fff0}, 3},
      {"bfind.shiftamt.u64 d32, a64", {0x50}, 57},
      {"bfind.shiftamt.s32 d32, a32", {0xffff'ffff}, 0xffff'ffff},
      {"fns.b32 d32, a32, b32, c32", {0xaaaa'aaaa, 2, 2}, 5},
      {"fns.b32 d32, a32, b32, c32", {0xaaaa'aaaa, 2, 0xffff'ffff}, 1},
      {"fns.b32 d32, a32, b32, c32", {0xaaaa'aaaa, 2, 0}, 0xffff'ffff},
  });
}

TEST(Integers, LiteralSelectorsOfBytesAreLikeThoseInRegisters) {
  std::minstd_rand random(1);
  for (int round = 0; round < 60; ++round) {
    const std::uint64_t selectors = random() & (round % 4 == 0 ? 0xfffff : 0x7777);
    const std::vector<Operands> operands{{0x33a2'1180, 0xf766'd544, selectors}};
    EXPECT_EQ(
        evaluate(fmt::format("prmt.b32 a32, a32, b32, {}; mov.b32 d32, a32", selectors), operands),
        evaluate("prmt.b32 d32, a32, b32, c32", operands))
        << selectors;
  }
}

TEST(Integers, BytesAndMasks) {
  expect_examples({
      {"prmt.b32 d32, a32, b32, c32", {0x3322'1100, 0x7766'5584, 0xc741}, 0xff77'8411},
      {"prmt.b32.f4e d32, a32, b32, c32", {0x3322'1100, 0x7766'5544, 5}, 0x4433'2211},
      {"prmt.b32.b4e d32, a32, b32, c32", {0x3322'1100, 0x7766'5544, 0}, 0x5566'7700},
      {"shf.l.wrap.b32 d32, a32, b32, c32", {0x8765'4321, 0x0fed'cba9, 36}, 0xfedc'ba98},
      {"shf.l.clamp.b32 d32, a32, b32, c32", {0x8765'4321, 0x0fed'cba9, 36}, 0x8765'4321},
      {"shf.r.wrap.b32 d32, a32, b32, c32", {0x8765'4321, 0x0fed'cba9, 36}, 0x9876'5432},
      {"shf.r.clamp.b32 d32, a32, b32, c32", {0x8765'4321, 0x0fed'cba9, 36}, 0x0fed'cba9},
      {"lop3.b32 d32, a32, b32, c32, 0x6a", {0xf0, 0xcc, 0xaa}, 0x6a},
      {"bmsk.clamp.b32 d32, a32, b32", {28, 40}, 0xf000'0000},
      {"bmsk.wrap.b32 d32, a32, b32", {33, 34}, 0x6},
      {"szext.wrap.s32 d32, a32, b32", {0x1f8, 36}, 0xffff'fff8},
      {"szext.clamp.u32 d32, a32, b32", {0x1f8, 36}, 0x1f8},
      {"mov.b64 d64, {a16, b16, c16, e16}",
       {0xf'1111, 0x2222, 0x3333, 0x4444},
       0x4444'3333'2222'1111},
      {"mov.b64 {_, _, _, d16}, a64", {0x4444'3333'2222'1111}, 0x4444},
      {".reg .b128 q; mov.b128 q, {a64, b64}; mov.b128 {_, d64}, q",
       {1, 0x5'0000'0006},
       0x5'0000'0006},
  });
}

TEST(Integers, NarrowSaturatingAndPackedArithmetic) {
  expect_examples({
      {"add.sat.s32 d32, a32, b32", {0x7fff'ffff, 1}, 0x7fff'ffff},
      {"sub.sat.s32 d32, a32, b32", {0x8000'0000, 1}, 0x8000'0000},
      {"mad.hi.sat.s32 d32, a32, b32, c32", {0x4000'0000, 8, 0x7fff'ffff}, 0x7fff'ffff},
      {"mul24.lo.s32 d32, a32, b32", {0x12ff'ffff, 5}, 0xffff'fffb},
      {"mul24.hi.u32 d32, a32, b32", {0xff'ffff, 0xff'ffff}, 0xffff'fe00},
      {"mad24.lo.u32 d32, a32, b32, c32", {0x10'0001, 0x10'0001, 1}, 0x20'0002},
      {"add.s16x2 d32, a32, b32", {0x0001'ffff, 0x0002'0001}, 0x0003'0000},
      {"max.s16x2.relu d32, a32, b32", {0xfff0'0005, 0xfff1'ffff}, 0x0000'0005},
      {"dp4a.s32.u32 d32, a32, b32, c32", {0xff02'0304, 0xff01'0101, 1000}, 754},
      {"dp2a.hi.u32.s32 d32, a32, b32, c32", {0x0100'0003, 0x02ff'0000, 1}, 510},
      {"vadd4.u32.u32.u32.sat d32, a32, b32, c32", {0xf001'80ff, 0x2001'8000}, 0xff02'ffff},
      {"vsub2.s32.s32.s32.sat d32, a32, b32, c32", {0x8000'0001, 0x0001'0002}, 0x8000'ffff},
      {"vavrg4.s32.s32.s32 d32, a32, b32, c32", {0x0000'ff01, 0x0000'fe02}, 0x0000'fe02},
      {"vabsdiff4.u32.u32.u32.add d32, a32, b32, c32", {0x0110'ff00, 0x0201'00ff, 4}, 530},
      {"vset4.s32.s32.lt d32, a32, b32, c32", {0xff01'0080, 0x0000'007f}, 0x0100'0001},
      {"vshl.u32.u32.u32.clamp.add d32, a32, b32, c32", {0x8000'0003, 4, 1}, 49},
      {"vshl.u32.u32.u32.clamp.add d32, a32, b32, c32", {3, 32, 1}, 1},
      {"vshr.u32.u32.u32.clamp.add d32, a32, b32, c32", {0x8000'0003, 31, 5}, 6},
      {"vshr.u32.u32.u32.clamp.add d32, a32, b32, c32", {0x8000'0003, 33, 5}, 5},
      {"vadd.u32.u32.u32.add d32, a32, b32, c32", {0xffff'ffff, 2, 4}, 5},
      {"cvt.pack.sat.u8.s32.b32 d32, a32, b32, c32", {300, 0xffff'fffb, 0x1234'5678}, 0x5678'ff00},
      {"cvt.pack.sat.s16.s32 d32, a32, b32", {40000, 0xffff'fffb}, 0x7fff'fffb},
  });
}

TEST(Integers, PredicatesCombine) {
  const auto truth = [](std::uint64_t value) { return static_cast<std::uint32_t>(value) != 0; };
  const auto below = [](const Operands& in) { return in[0] < in[1]; };
  expect_model("and.pred dp, ap, bp", 1,
               [&](const Operands& in) { return truth(in[0]) && truth(in[1]); });
  expect_model("xor.pred dp, ap, bp", 1,
               [&](const Operands& in) { return truth(in[0]) != truth(in[1]); });
  expect_model("setp.lo.and.u64 dp, a64, b64, !cp", 1,
               [&](const Operands& in) { return below(in) && !truth(in[2]); });
  expect_model("setp.lo.or.u64 %p0|dp, a64, b64, cp", 1,
               [&](const Operands& in) { return !below(in) || truth(in[2]); });
  expect_model("set.lo.xor.u32.u64 d32, a64, b64, cp", 32,
               [&](const Operands& in) { return below(in) != truth(in[2]) ? -1 : 0; });
  expect_model("slct.b64.s32 d64, a64, b64, c32", 64, [](const Operands& in) {
    return static_cast<std::int32_t>(in[2]) >= 0 ? in[0] : in[1];
  });
}

TEST(Integers, OpenResultsAreReported) {
  EXPECT_EQ(run(kernel("div.u32 %r0, 7, 1;"), {0}).unspecified, "");
  EXPECT_EQ(run(kernel("rem.u32 %r0, 7, 0;"), {0}).unspecified, "an integer division by zero");
  EXPECT_EQ(run(kernel("div.s64 %rd0, 0x8000000000000000, -1;"), {0}).unspecified,
            "a division of the most negative integer by -1");
  EXPECT_EQ(run(kernel("mov.u64 %rd0, %clock64;"), {0}).unspecified, "a read of the clock");
}

TEST(Division, OfWordsIsExactNextToWholeQuotients) {
  std::vector<Operands> operands;
  for (std::uint64_t divisor = 2; divisor < 0xffff'ffff; divisor += divisor / 8 + 1) {
    for (const std::uint64_t limit : {0x7fff'ffffU, 0xffff'ffffU}) {
      operands.push_back({limit / divisor * divisor, divisor});
      operands.push_back({static_cast<std::uint32_t>(limit / divisor * divisor - 1), divisor});
    }
  }
  const auto quotients = evaluate("div.u32 d32, a32, b32", operands);
  const auto remainders = evaluate("rem.s32 d32, a32, b32", operands);
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const std::uint64_t a = operands[index][0];
    const std::uint64_t b = operands[index][1];
    EXPECT_EQ(quotients[index], a / b);
    EXPECT_EQ(static_cast<std::int32_t>(remainders[index]),
              static_cast<std::int32_t>(a) % static_cast<std::int32_t>(b));
  }
}

}  // namespace
}  // namespace kerndiff::emulator::test
