template <int factor>
__device__ unsigned hash(const unsigned* values, int count) {
  unsigned sum = 1;
#pragma unroll factor
  for (int n = 0; n < count; ++n) sum = sum * 33 ^ values[n];
  return sum;
}

extern "C" __global__ void k(unsigned* out, const unsigned* values) {
  int i = threadIdx.x;
  out += 6 * i;
  out[0] = hash<1>(values, i);
  out[1] = hash<2>(values, i - 1);
  out[2] = hash<3>(values, i);
  out[3] = hash<7>(values, i);
  out[4] = hash<8>(values, i);
  out[5] = hash<4>(values + i % 8, 13);
}
