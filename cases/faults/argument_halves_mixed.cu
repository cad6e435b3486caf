// As kerndiff fuzz shrank it. Plainer forms compile correctly.
using i8 = signed char;
using u8 = unsigned char;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
namespace p0 {
  struct S0 { i8 m0[2]; };
  __device__ __noinline__ void run(u64* out, const u8* bytes, const i64* longs, int zero) {
    u64 v1 = u64(longs[3]);
    S0 a2[3];
    for (int at = 0; at < 3; ++at) a2[at] = ((const S0*)(bytes + 8))[at];
    i32* a4 = (i32*)(out + 8);
    memcpy(a4, bytes + 48, 12);
    i8 a5[6];
    memcpy(a5, bytes + 92, 6);
    for (u64 k0 = u64(bool(u32(a5[4]))); k0 != 0; k0 >>= 5) {
      memcpy(&v1, (char*)a5 + 2, 4);
      memset(a4, u8(0), 12);
    }
    out[10] = u64(v1);
    memcpy(out + 12, a2, 6);
    out[13] = i8(a5[0 + zero]);
  }
}
extern "C" __global__ void k(u64* out, const u8* bytes, const i64* longs, int zero) {
  out += 56 * threadIdx.x;
  bytes += 128 * threadIdx.x;
  longs += 8 * threadIdx.x;
  if (blockIdx.x == 0) p0::run(out, bytes, longs, zero);
}
