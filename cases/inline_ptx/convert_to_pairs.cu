extern "C" __global__ void k(unsigned* halves, unsigned* bfloats, const float2* x) {
  float2 pair = x[threadIdx.x];
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(halves[threadIdx.x]) : "f"(pair.y), "f"(pair.x));
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(bfloats[threadIdx.x]) : "f"(pair.y), "f"(pair.x));
}
