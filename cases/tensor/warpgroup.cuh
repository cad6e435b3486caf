// Matrices in shared memory, as the descriptors of wgmma place them.
#include "../async/async.cuh"

__device__ inline unsigned long long descriptor(const void* start, unsigned leading, unsigned stride,
                                                unsigned swizzle) {
  const unsigned long long mode = swizzle == 128 ? 1 : swizzle == 64 ? 2 : swizzle == 32 ? 3 : 0;
  const auto field = [](unsigned long long bytes) { return (bytes & 0x3ffff) >> 4; };
  return field(__cvta_generic_to_shared(start)) | field(leading) << 16 | field(stride) << 32 |
         mode << 62;
}

// Rows of `swizzle` bytes exchange their chunks of 16, in a pattern of eight rows.
__device__ inline unsigned swizzled(unsigned offset, unsigned swizzle) {
  return swizzle == 0 ? offset : offset ^ (offset >> 7) % (swizzle / 16) * 16;
}

__device__ inline void finish_products(unsigned (&sums)[8]) {
  asm volatile("wgmma.commit_group.sync.aligned;\n wgmma.wait_group.sync.aligned 0;"
               : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]), "+r"(sums[4]),
                 "+r"(sums[5]), "+r"(sums[6]), "+r"(sums[7]) :: "memory");
}

#define SUMS_TEXT "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define SUMS(z) "+r"(z[0]), "+r"(z[1]), "+r"(z[2]), "+r"(z[3]), "+r"(z[4]), "+r"(z[5]), "+r"(z[6]), "+r"(z[7])

// Where register `i` of a thread's sums stands in 64 rows of 16.
__device__ inline int place_of_sum(int i) {
  const int thread = threadIdx.x % 128;
  return (thread / 32 * 16 + thread % 32 / 4 + i / 2 % 2 * 8) * 16 + i / 4 * 8 + thread % 4 * 2 + i % 2;
}
