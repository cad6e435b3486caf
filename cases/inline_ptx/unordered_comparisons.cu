extern "C" __global__ void k(unsigned* out, const float* in) {
  float x = in[threadIdx.x / 8], y = in[threadIdx.x % 8];
  float one;
  out += 6 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  out[0] = x >= y ? 0 : ~0u;
  out[1] = x < y || x > y ? ~0u : 0;
  out[2] = x < y || x > y ? 0 : ~0u;
  out[3] = isnan(x) || isnan(y) ? ~0u : 0;
  out[4] = x >= 0 ? 5 : 9;
  one = x <= y;
#else
  asm("set.ltu.u32.f32 %0, %1, %2;" : "=r"(out[0]) : "f"(x), "f"(y));
  asm("set.ne.u32.f32 %0, %1, %2;" : "=r"(out[1]) : "f"(x), "f"(y));
  asm("set.equ.u32.f32 %0, %1, %2;" : "=r"(out[2]) : "f"(x), "f"(y));
  asm("set.nan.u32.f32 %0, %1, %2;" : "=r"(out[3]) : "f"(x), "f"(y));
  asm("slct.u32.f32 %0, 5, 9, %1;" : "=r"(out[4]) : "f"(x));
  asm("set.le.f32.f32 %0, %1, %2;" : "=f"(one) : "f"(x), "f"(y));
#endif
  out[5] = __float_as_uint(one);
}
