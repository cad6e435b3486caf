extern "C" __global__ void k(long long* out, const int* xs, const int* ys, const int* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  int z = zs[i];
  out += 10 * i;
  unsigned a = x;
  unsigned b = y;
  out[0] = min(min(x, y), z);
  out[1] = max(max(a, b), (unsigned)z);
  out[2] = min((unsigned)min(x, y), (unsigned)z);
  out[3] = max(min(x, z), 0);
  out[4] = max(max(y, z), 0);
  out[5] = max(min(a, b), 0u);
  out[6] = max((int)(a + b), z);
  out[7] = min(a + b, (unsigned)z);
  out[8] = max((long long)x + y, (long long)z);
  out[9] = min(max(x, 0), z);
}
