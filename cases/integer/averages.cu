extern "C" __global__ void k(
    unsigned* out, const unsigned* xs, const unsigned* ys, const unsigned* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  unsigned z = zs[i];
  out += 6 * i;
  out[0] = __hadd((int)x, (int)y);
  out[1] = __rhadd(x, y);
  out[2] = __uhadd(x, y);
  out[3] = __urhadd(x, y);
  out[4] = __sad(x, y, z);
  out[5] = __usad(x, y, z);
}
