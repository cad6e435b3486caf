extern "C" __global__ void k(long long* out, const int* xs, const int* ys, const int* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  int z = zs[i];
  out += 11 * i;
  out[0] = min(max(x, -7), 31);
  out[1] = max(min(x, -7), 31);
  out[2] = min((unsigned)max(x, -2), 33u);
  out[3] = max(min(x, y), min(max(x, y), z));
  out[4] = min(~x, ~y);
  out[5] = x > 31 ? x : 32;
  out[6] = x < 32 ? x : 31;
  out[7] = (unsigned)x > 0x7fffffffu ? x : 0x7fffffff;
  out[8] = (short)x < (short)y ? x : y;
  out[9] = min((long long)x, (long long)(unsigned)y);
  out[10] = (unsigned char)min(max(x, 0), 255);
}
