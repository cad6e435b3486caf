#pragma once

#define KERNDIFF_VECTOR4(name, Element, alignment)                      \
  struct alignas(alignment) name {                                      \
    Element x, y, z, w;                                                 \
  };                                                                    \
  inline name make_##name(Element x, Element y, Element z, Element w) { \
    return {x, y, z, w};                                                \
  }

#define KERNDIFF_VECTORS(name, Element)                            \
  struct name##1 {                                                 \
    Element x;                                                     \
  };                                                               \
  struct alignas(2 * sizeof(Element)) name##2 {                    \
    Element x, y;                                                  \
  };                                                               \
  struct name##3 {                                                 \
    Element x, y, z;                                               \
  };                                                               \
  inline name##1 make_##name##1(Element x) {                       \
    return {x};                                                    \
  }                                                                \
  inline name##2 make_##name##2(Element x, Element y) {            \
    return {x, y};                                                 \
  }                                                                \
  inline name##3 make_##name##3(Element x, Element y, Element z) { \
    return {x, y, z};                                              \
  }                                                                \
  KERNDIFF_VECTOR4(name##4, Element, sizeof(Element) < 4 ? 4 * sizeof(Element) : 16)

// Since CUDA 13, four 8-byte elements come in two alignments.
#define KERNDIFF_WIDE_VECTORS(name, Element) \
  KERNDIFF_VECTORS(name, Element)            \
  KERNDIFF_VECTOR4(name##4_16a, Element, 16) \
  KERNDIFF_VECTOR4(name##4_32a, Element, 32)

KERNDIFF_VECTORS(char, signed char)
KERNDIFF_VECTORS(uchar, unsigned char)
KERNDIFF_VECTORS(short, short)
KERNDIFF_VECTORS(ushort, unsigned short)
KERNDIFF_VECTORS(int, int)
KERNDIFF_VECTORS(uint, unsigned)
KERNDIFF_VECTORS(float, float)
KERNDIFF_WIDE_VECTORS(long, long)
KERNDIFF_WIDE_VECTORS(ulong, unsigned long)
KERNDIFF_WIDE_VECTORS(longlong, long long)
KERNDIFF_WIDE_VECTORS(ulonglong, unsigned long long)
KERNDIFF_WIDE_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
