// As kerndiff fuzz shrank it. Plainer forms compile correctly.
using u8 = unsigned char;
using u16 = unsigned short;
using i32 = int;
using u64 = unsigned long long;
using f32 = float;
#pragma pack(push, 2)
struct S0 { f32 m0; u64 m1; u16 m2; };
#pragma pack(pop)
extern "C" __global__ void k(u64* out, const u8* bytes, const i32* ints) {
  out += 56 * threadIdx.x;
  bytes += 128 * threadIdx.x;
  ints += 8 * threadIdx.x;
  alignas(16) S0 a2[2];
  for (int at = 0; at < 2; ++at) a2[at] = ((const S0*)(bytes + 78))[at];
  longlong2* a3 = (longlong2*)(out + 8);
  for (int at = 0; at < 1; ++at) a3[at] = ((const longlong2*)(bytes + 64))[at];
  longlong2 a4[3];
  memcpy(a4, bytes + 64, 48);
  longlong2* p5 = bool(bool(u16(a2[u8(a3[0].y) % 2].m2)) ? bool(0) : bool(1)) ? a4 : a3 + 0;
  p5[0].y = u16(ints[3]);
}
