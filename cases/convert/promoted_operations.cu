extern "C" __global__ void k(float* out, const float* xs, const float* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  float y = ys[i];
  out += 10 * i;
  out[0] = (double)x + y;
  out[1] = (double)x * y;
  out[2] = (double)x / y;
  out[3] = sqrt((double)x);
  out[4] = x * 0.1;
  out[5] = x + 1e-50;
  out[6] = (double)x + y - x;
  out[7] = floor((double)x);
  out[8] = x < 0.1 ? 1 : 2;
  out[9] = x == 3.4028235e38 ? 1 : 2;
}
