// D += A * B as 64 by 16, with 32 bytes along k. A is stored by rows and B by columns, unless
// TRANSPOSED. SWIZZLE is in bytes, and MORE is the operands that follow scale-d.
#include "forms.cuh"
#include "warpgroup.cuh"

#ifndef SWIZZLE
#define SWIZZLE 0
#endif
#ifndef MORE
#define MORE ", 1, 1, 0, 0"
#endif

constexpr unsigned row_bytes = SWIZZLE == 0 ? 16 : SWIZZLE;

// Copies a matrix with so many lines, at most one chunk in each thread, and describes it.
__device__ unsigned long long place(char* tile, const uint4* chunks, unsigned lines) {
  const unsigned eight_rows = 8 * row_bytes, width = row_bytes / 16;
  const unsigned at = threadIdx.x;
  if (at < lines * 2) {
#ifdef TRANSPOSED
    const unsigned k = at / (lines / 8), chunk = at % (lines / 8);
    const unsigned offset = (chunk / width * 16 + k) * row_bytes + chunk % width * 16;
#else
    const unsigned offset = at / 2 * row_bytes + at % 2 * (SWIZZLE == 0 ? lines * 16 : 16);
#endif
    *reinterpret_cast<uint4*>(tile + swizzled(offset, SWIZZLE)) = chunks[at];
  }
#ifdef TRANSPOSED
  return SWIZZLE == 0 ? descriptor(tile, eight_rows, 2 * eight_rows, 0)
                      : descriptor(tile, 2 * eight_rows, eight_rows, SWIZZLE);
#else
  return descriptor(tile, SWIZZLE == 0 ? lines * 16 : 16, eight_rows, SWIZZLE);
#endif
}

extern "C" __global__ void k(unsigned* d, const uint4* a, const uint4* b) {
  __shared__ __align__(1024) char left[64 * 128], right[16 * 128];
  const unsigned long long of_a = place(left, a, 64), of_b = place(right, b, 16);
  unsigned z[8];
  for (int i = 0; i < 8; ++i) z[i] = d[place_of_sum(i)];
  hand_over_shared();
#ifdef A_IN_REGISTERS
  const unsigned* own = reinterpret_cast<const unsigned*>(a) + place_of_sum(0) / 16 * 8 + threadIdx.x % 4;
  asm volatile("wgmma.fence.sync.aligned;\n wgmma.mma_async.sync.aligned." TEXT(FORM) " " SUMS_TEXT
               ", {%9, %10, %11, %12}, %8, 1" MORE ";"
               : SUMS(z) : "l"(of_b), "r"(own[0]), "r"(own[64]), "r"(own[4]), "r"(own[68]) : "memory");
#else
  asm volatile("wgmma.fence.sync.aligned;\n wgmma.mma_async.sync.aligned." TEXT(FORM) " " SUMS_TEXT
               ", %8, %9, 1" MORE ";" : SUMS(z) : "l"(of_a), "l"(of_b) : "memory");
#endif
  finish_products(z);
  for (int i = 0; i < 8; ++i) d[place_of_sum(i)] = z[i];
}
