struct Fields {
  long long low : 31;
  unsigned long long across : 3;
  long long high : 30;
  unsigned long long most : 63;
  long long last : 1;
};
__device__ __noinline__ void fill(Fields& fields, unsigned long long x, unsigned long long y) {
  fields.low = x;
  fields.across = y;
  fields.high = x >> 34;
  fields.most = y;
  fields.last = x >> 63;
}

extern "C" __global__ void k(
    long long* out, Fields* stored, const unsigned long long* xs, const unsigned long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  out += 5 * i;
  Fields& fields = stored[i];
  fill(fields, x, y);
  fields.across += 5;
  out[0] = fields.low;
  out[1] = fields.across;
  out[2] = fields.high;
  out[3] = fields.most;
  out[4] = fields.last;
}
