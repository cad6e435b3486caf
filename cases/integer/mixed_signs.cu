extern "C" __global__ void k(long long* out, const int* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  unsigned y = ys[i];
  out += 12 * i;
  long long wide = x;
  short narrow = x;
  out[0] = x < y;
  out[1] = wide < y;
  out[2] = narrow == (unsigned short)y;
  out[3] = x + y;
  out[4] = wide + y;
  out[5] = x / (y | 1);
  out[6] = wide / (y | 1);
  out[7] = narrow % (y | 1);
  out[8] = (y & 1) ? x : y;
  out[9] = (y & 1) ? narrow : (unsigned short)y;
  out[10] = -y;
  out[11] = ~(unsigned char)y;
}
