extern "C" __global__ void k(int* out, const short* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  short x = xs[i];
  int y = ys[i];
  out += 12 * i;
  signed char byte = x;
  unsigned short half = x;
  short word = x;
  out[0] = byte += y >> 1;
  out[1] = byte /= 200u;
  out[2] = half -= y >> 1;
  out[3] = half >>= y & 31;
  out[4] = word *= (short)y;
  out[5] = word %= 70000u;
  out[6] = word ^= y;
  out[7] = byte = x;
  out[8] = byte++;
  out[9] = --half;
  out[10] = byte;
  out[11] = word /= 1.5f;
}
