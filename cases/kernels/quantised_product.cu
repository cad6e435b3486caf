extern "C" __global__ void k(signed char* out, const char4* a, const char4* b, int words,
                             int scale) {
  int sum = 0;
#pragma unroll 1
  for (int i = 0; i < words; ++i) {
    char4 left = a[threadIdx.y * words + i];
    char4 right = b[threadIdx.x * words + i];
    sum += left.x * right.x + left.y * right.y + left.z * right.z + left.w * right.w;
  }
  int scaled = ((long long)sum * scale + (1 << 30)) >> 31;
  out[threadIdx.y * 16 + threadIdx.x] = min(max(scaled - 3, -128), 127);
}
