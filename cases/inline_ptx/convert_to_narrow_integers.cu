extern "C" __global__ void k(int* out, const float* in) {
  float x = in[threadIdx.x];
  out += 4 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  out[0] = fmaxf(0, fminf(rintf(x), 255));
  out[1] = fmaxf(-128, fminf(floorf(x), 127));
  out[2] = fmaxf(0, fminf(ceilf(x), 65535));
  out[3] = fmaxf(-32768, fminf(truncf(x), 32767));
#else
  asm("cvt.rni.u8.f32 %0, %1;" : "=r"(out[0]) : "f"(x));
  asm("cvt.rmi.s8.f32 %0, %1;" : "=r"(out[1]) : "f"(x));
  asm("cvt.rpi.u16.f32 %0, %1;" : "=r"(out[2]) : "f"(x));
  asm("cvt.rzi.s16.f32 %0, %1;" : "=r"(out[3]) : "f"(x));
#endif
}
