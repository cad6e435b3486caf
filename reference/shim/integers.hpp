#pragma once

// Integer and bit intrinsics. Kernels are built with -fwrapv, so signed overflow wraps here.

#include "traits.hpp"

namespace kerndiff {
namespace shim {

__extension__ using Int128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

inline unsigned long long joined(unsigned low, unsigned high) {
  return static_cast<unsigned long long>(high) << 32 | low;
}

inline long long low_24_bits(int x) {
  return ((x & 0xffffff) ^ 0x800000) - 0x800000;
}

}  // namespace shim
}  // namespace kerndiff

#define KERNDIFF_MIN_MAX(prefix, Result, First, Second)             \
  inline Result prefix##min(First x, Second y) {                    \
    return static_cast<Result>(x) < static_cast<Result>(y) ? x : y; \
  }                                                                 \
  inline Result prefix##max(First x, Second y) {                    \
    return static_cast<Result>(x) > static_cast<Result>(y) ? x : y; \
  }

// A mixed pair compares as unsigned.
#define KERNDIFF_SIGNED_AND_UNSIGNED(Signed, Unsigned) \
  KERNDIFF_MIN_MAX(, Signed, Signed, Signed)           \
  KERNDIFF_MIN_MAX(, Unsigned, Unsigned, Unsigned)     \
  KERNDIFF_MIN_MAX(, Unsigned, Signed, Unsigned)       \
  KERNDIFF_MIN_MAX(, Unsigned, Unsigned, Signed)       \
  inline Signed abs(Signed x) {                        \
    return x < 0 ? -x : x;                             \
  }

KERNDIFF_SIGNED_AND_UNSIGNED(int, unsigned)
KERNDIFF_SIGNED_AND_UNSIGNED(long, unsigned long)
KERNDIFF_SIGNED_AND_UNSIGNED(long long, unsigned long long)
KERNDIFF_MIN_MAX(u, unsigned, unsigned, unsigned)
KERNDIFF_MIN_MAX(ll, long long, long long, long long)
KERNDIFF_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)

inline long labs(long x) {
  return abs(x);
}

inline long long llabs(long long x) {
  return abs(x);
}

inline int __popc(unsigned x) {
  return __builtin_popcount(x);
}

inline int __popcll(unsigned long long x) {
  return __builtin_popcountll(x);
}

inline int __clz(int x) {
  return x == 0 ? 32 : __builtin_clz(x);
}

inline int __clzll(long long x) {
  return x == 0 ? 64 : __builtin_clzll(x);
}

inline int __ffs(int x) {
  return x == 0 ? 0 : __builtin_ctz(x) + 1;
}

inline int __ffsll(long long x) {
  return x == 0 ? 0 : __builtin_ctzll(x) + 1;
}

inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) {
    reversed = reversed << 1 | (x >> bit & 1);
  }
  return reversed;
}

inline unsigned __brev(unsigned x) {
  return static_cast<unsigned>(__brevll(x) >> 32);
}

/// The position of the |offset|-th set bit from `base` on, counting down for a negative offset.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) {
    return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  }
  int remaining = abs(offset);
  for (unsigned bit = base; bit < 32; bit += offset > 0 ? 1 : -1) {
    if ((mask >> bit & 1) != 0 && --remaining == 0) {
      return bit;
    }
  }
  return ~0U;
}

/// Unlike PTX's prmt, it reads only three bits of each selector.
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    const unsigned source = selectors >> 4 * byte & 7;
    result |= static_cast<unsigned>(kerndiff::shim::joined(low, high) >> 8 * source & 0xff)
              << 8 * byte;
  }
  return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) {
  return static_cast<unsigned>(kerndiff::shim::joined(low, high) << min(count, 32U) >> 32);
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) {
  return static_cast<unsigned>(kerndiff::shim::joined(low, high) >> min(count, 32U));
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
  return __funnelshift_lc(low, high, count % 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
  return __funnelshift_rc(low, high, count % 32);
}

// Each formula sees x and y in a type that is wide enough for it.
#define KERNDIFF_WIDENED(name, Integer, Wide, formula) \
  inline Integer name(Integer first, Integer second) { \
    const Wide x = first;                              \
    const Wide y = second;                             \
    return static_cast<Integer>(formula);              \
  }

KERNDIFF_WIDENED(__mul24, int, int, kerndiff::shim::low_24_bits(x) * kerndiff::shim::low_24_bits(y))
KERNDIFF_WIDENED(__umul24, unsigned, unsigned, (x & 0xffffff) * (y & 0xffffff))
KERNDIFF_WIDENED(__mulhi, int, long long, (x * y) >> 32)
KERNDIFF_WIDENED(__umulhi, unsigned, unsigned long long, (x * y) >> 32)
KERNDIFF_WIDENED(__mul64hi, long long, kerndiff::shim::Int128, (x * y) >> 64)
KERNDIFF_WIDENED(__umul64hi, unsigned long long, kerndiff::shim::Unsigned128, (x * y) >> 64)
KERNDIFF_WIDENED(__hadd, int, long long, (x + y) >> 1)
KERNDIFF_WIDENED(__rhadd, int, long long, (x + y + 1) >> 1)
KERNDIFF_WIDENED(__uhadd, unsigned, long long, (x + y) >> 1)
KERNDIFF_WIDENED(__urhadd, unsigned, long long, (x + y + 1) >> 1)

inline unsigned __sad(int x, int y, unsigned sum) {
  return sum + static_cast<unsigned>(abs(static_cast<long long>(x) - y));
}

inline unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return sum + max(x, y) - min(x, y);
}
