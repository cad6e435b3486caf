template <int factor>
__device__ unsigned hash(const unsigned* values, int count) {
  unsigned sum = 1;
#pragma unroll factor
  for (int n = 0; n < count; ++n) sum = sum * 33 ^ values[n];
  return sum;
}

extern "C" __global__ void k(unsigned* out, const unsigned* values) {
  int i = threadIdx.x;
  int count = i - 2;
  out += 6 * i;
  out[0] = hash<1>(values, count);
  out[1] = hash<2>(values, count);
  out[2] = hash<3>(values, count);
  out[3] = hash<7>(values, count);
  out[4] = hash<8>(values, count);
  out[5] = hash<4>(values + (i & 7), 13);
}
