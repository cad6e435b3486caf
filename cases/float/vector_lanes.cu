extern "C" __global__ void k(float2* out, const float2* as, const float2* bs) {
  int i = threadIdx.x;
  float2 a = as[i];
  float2 b = bs[i];
  out += 6 * i;
  out[0] = make_float2(a.x + b.x, a.y + b.y);
  out[1] = make_float2(a.x - b.y, a.y + b.x);
  out[2] = make_float2(a.x * b.x, a.y * b.y);
  out[3] = make_float2(fmaf(a.x, b.x, a.y), fmaf(a.y, b.y, -a.x));
  out[4] = make_float2(__fadd_rd(a.x, b.x), __fadd_ru(a.y, b.y));
  out[5] = make_float2(fmaxf(fmaxf(a.x, a.y), 1), fminf(fmaxf(b.x, 1), fmaxf(b.y, 2)));
}
