extern "C" __global__ void k(int* out, const int* xs, const int* ys, const int* strides) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  int stride = strides[i];
  out += 7 * i;
  int n = x;
  int steps = 0;
  for (; n < y; n += stride) ++steps;
  out[0] = n;
  out[1] = steps;
  for (n = x; n >= y; n -= 3) steps += 2;
  out[2] = n;
  out[3] = steps;
  for (n = x; n <= y; n += 4) steps ^= n;
  out[4] = n;
  out[5] = steps;
  n = x;
  do n += 5; while (n < y);
  out[6] = n;
}
