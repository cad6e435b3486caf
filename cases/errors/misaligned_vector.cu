__global__ void k(float* out, const float* x, int start) {
  const float4 row = __ldg(reinterpret_cast<const float4*>(x + start));
  *out = row.x + row.y + row.z + row.w;
}
