extern "C" __global__ void k(unsigned char* out, const REAL* xs, const REAL* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  REAL x = xs[i];
  REAL y = ys[i];
  out += 11 * i;
  out[0] = x < y || x > y;
  out[1] = x < y || x == y;
  out[2] = !(x < y) && !(x > y);
  out[3] = x == x && y == y;
  out[4] = x != x || x >= y;
  out[5] = (x < y) != (x >= y);
  out[6] = !(x <= 1) && !(y <= 1);
  out[7] = x > 0.5f && x < 1.5f;
  out[8] = -x < -y;
  out[9] = x - y > 0;
  out[10] = x - y == 0;
}
