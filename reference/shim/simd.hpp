#pragma once

// Intrinsics that treat a word as two halfwords or four bytes.

#include "integers.hpp"
#include "traits.hpp"
#include "vectors.hpp"

namespace kerndiff {
namespace shim {

struct Lanes {
  int count;
  bool is_signed;

  int bits() const { return 32 / count; }
  int lowest() const { return is_signed ? -(1 << (bits() - 1)) : 0; }
  int highest() const { return lowest() + (1 << bits()) - 1; }
  int saturate(int value) const { return clamp(value, lowest(), highest()); }

  int get(unsigned word, int lane) const {
    const auto value = static_cast<int>(word >> lane * bits() & ((1 << bits()) - 1));
    return value > highest() ? value - (1 << bits()) : value;
  }

  unsigned place(int value, int lane) const {
    return static_cast<unsigned>(value & ((1 << bits()) - 1)) << lane * bits();
  }
};

/// `first_byte` picks where the bytes that multiply `x`'s lanes begin.
inline int dot(Lanes lanes, unsigned x, unsigned bytes, int first_byte) {
  unsigned sum = 0;
  for (int lane = 0; lane < lanes.count; ++lane) {
    sum += lanes.get(x, lane) * Lanes{4, lanes.is_signed}.get(bytes, first_byte + lane);
  }
  return static_cast<int>(sum);
}

}  // namespace shim
}  // namespace kerndiff

// `term` is what the lane with the values a and b adds to the result.
#define KERNDIFF_OVER_LANES(name, lane_count, is_signed, term) \
  inline unsigned name(unsigned x, unsigned y = 0) {           \
    const kerndiff::shim::Lanes lanes{lane_count, is_signed};  \
    unsigned result = 0;                                       \
    for (int lane = 0; lane < (lane_count); ++lane) {          \
      const int a = lanes.get(x, lane);                        \
      const int b = lanes.get(y, lane);                        \
      result += (term);                                        \
    }                                                          \
    return result;                                             \
  }

#define KERNDIFF_SIMD(name, is_signed, formula)                          \
  KERNDIFF_OVER_LANES(name##2, 2, is_signed, lanes.place(formula, lane)) \
  KERNDIFF_OVER_LANES(name##4, 4, is_signed, lanes.place(formula, lane))

#define KERNDIFF_SIMD_BOTH(name, formula) \
  KERNDIFF_SIMD(name##s, true, formula)   \
  KERNDIFF_SIMD(name##u, false, formula)

#define KERNDIFF_SIMD_COMPARE(name, is_signed, truth)     \
  KERNDIFF_SIMD(__vset##name, is_signed, (truth) ? 1 : 0) \
  KERNDIFF_SIMD(__vcmp##name, is_signed, (truth) ? -1 : 0)

// The functions of one operand have 0 for b.
KERNDIFF_SIMD(__vabs, true, abs(b - a))
KERNDIFF_SIMD(__vabsss, true, lanes.saturate(abs(b - a)))
KERNDIFF_SIMD(__vneg, true, b - a)
KERNDIFF_SIMD(__vnegss, true, lanes.saturate(b - a))
KERNDIFF_SIMD(__vadd, false, a + b)
KERNDIFF_SIMD(__vaddss, true, lanes.saturate(a + b))
KERNDIFF_SIMD(__vaddus, false, lanes.saturate(a + b))
KERNDIFF_SIMD(__vsub, false, a - b)
KERNDIFF_SIMD(__vsubss, true, lanes.saturate(a - b))
KERNDIFF_SIMD(__vsubus, false, lanes.saturate(a - b))
KERNDIFF_SIMD(__vhaddu, false, (a + b) / 2)
KERNDIFF_SIMD_BOTH(__vavg, (a + b + (a + b < 0 ? -1 : 1)) / 2)
KERNDIFF_SIMD_BOTH(__vabsdiff, abs(a - b))
KERNDIFF_SIMD_BOTH(__vmin, min(a, b))
KERNDIFF_SIMD_BOTH(__vmax, max(a, b))
KERNDIFF_SIMD_COMPARE(eq, false, a == b)
KERNDIFF_SIMD_COMPARE(ne, false, a != b)
KERNDIFF_SIMD_COMPARE(lts, true, a < b)
KERNDIFF_SIMD_COMPARE(ltu, false, a < b)
KERNDIFF_SIMD_COMPARE(les, true, a <= b)
KERNDIFF_SIMD_COMPARE(leu, false, a <= b)
KERNDIFF_SIMD_COMPARE(gts, true, a > b)
KERNDIFF_SIMD_COMPARE(gtu, false, a > b)
KERNDIFF_SIMD_COMPARE(ges, true, a >= b)
KERNDIFF_SIMD_COMPARE(geu, false, a >= b)
KERNDIFF_OVER_LANES(__vsads2, 2, true, abs(a - b))
KERNDIFF_OVER_LANES(__vsads4, 4, true, abs(a - b))
KERNDIFF_OVER_LANES(__vsadu2, 2, false, abs(a - b))
KERNDIFF_OVER_LANES(__vsadu4, 4, false, abs(a - b))

#define KERNDIFF_DOT(name, lane_count, first_byte, Sum, First, Second)                  \
  inline Sum name(First x, Second y, Sum sum) {                                         \
    return sum + kerndiff::shim::dot({lane_count, static_cast<Sum>(-1) < 1},            \
                                     kerndiff::shim::bits_as<unsigned>(x),              \
                                     kerndiff::shim::bits_as<unsigned>(y), first_byte); \
  }

#define KERNDIFF_DOTS(Sum, Halfwords, Bytes)           \
  KERNDIFF_DOT(__dp4a, 4, 0, Sum, Bytes, Bytes)        \
  KERNDIFF_DOT(__dp2a_lo, 2, 0, Sum, Halfwords, Bytes) \
  KERNDIFF_DOT(__dp2a_hi, 2, 2, Sum, Halfwords, Bytes)

KERNDIFF_DOTS(int, int, int)
KERNDIFF_DOTS(int, short2, char4)
KERNDIFF_DOTS(unsigned, unsigned, unsigned)
KERNDIFF_DOTS(unsigned, ushort2, uchar4)

// The dynamic-programming intrinsics, as compositions of a minimum or maximum and an addition.

#define KERNDIFF_DPX(extreme, suffix, Word, pick, add)                                    \
  KERNDIFF_IS(Word __vi##extreme##3##suffix(Word a, Word b, Word c), pick(pick(a, b), c)) \
  KERNDIFF_IS(Word __viadd##extreme##suffix(Word a, Word b, Word c), pick(add, c))

#define KERNDIFF_DPX_SIGNED(extreme, suffix, Word, pick, add, larger)                   \
  KERNDIFF_DPX(extreme, suffix, Word, pick, add)                                        \
  KERNDIFF_IS(Word __vi##extreme##suffix##_relu(Word a, Word b), larger(pick(a, b), 0)) \
  KERNDIFF_IS(Word __vi##extreme##3##suffix##_relu(Word a, Word b, Word c),             \
              larger(pick(pick(a, b), c), 0))                                           \
  KERNDIFF_IS(Word __viadd##extreme##suffix##_relu(Word a, Word b, Word c), larger(pick(add, c), 0))

#define KERNDIFF_DPX_EXTREME(extreme)                                      \
  KERNDIFF_DPX(extreme, _u32, unsigned, extreme, a + b)                    \
  KERNDIFF_DPX(extreme, _u16x2, unsigned, __v##extreme##u2, __vadd2(a, b)) \
  KERNDIFF_DPX_SIGNED(extreme, _s32, int, extreme, a + b, max)             \
  KERNDIFF_DPX_SIGNED(extreme, _s16x2, unsigned, __v##extreme##s2, __vadd2(a, b), __vmaxs2)

KERNDIFF_DPX_EXTREME(min)
KERNDIFF_DPX_EXTREME(max)

// These also tell whether the first operand was picked, which it is in a tie.

#define KERNDIFF_DPX_WORD(extreme, suffix, Word)                       \
  inline Word __vib##extreme##suffix(Word a, Word b, bool* is_first) { \
    *is_first = extreme(a, b) == a;                                    \
    return extreme(a, b);                                              \
  }

#define KERNDIFF_DPX_HALFWORDS(extreme, sign)                                                \
  inline unsigned __vib##extreme##_##sign##16x2(unsigned a, unsigned b, bool* high_is_first, \
                                                bool* low_is_first) {                        \
    const unsigned picked = __v##extreme##sign##2(a, b);                                     \
    *high_is_first = (picked ^ a) >> 16 == 0;                                                \
    *low_is_first = (picked ^ a) << 16 == 0;                                                 \
    return picked;                                                                           \
  }

#define KERNDIFF_DPX_TELLING(extreme)        \
  KERNDIFF_DPX_WORD(extreme, _s32, int)      \
  KERNDIFF_DPX_WORD(extreme, _u32, unsigned) \
  KERNDIFF_DPX_HALFWORDS(extreme, s)         \
  KERNDIFF_DPX_HALFWORDS(extreme, u)

KERNDIFF_DPX_TELLING(min)
KERNDIFF_DPX_TELLING(max)
