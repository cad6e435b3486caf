extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out += 11 * i;
  out[0] = __vaddss4(x, 0x7f80ff01);
  out[1] = __vsubus4(0x00ff8001, x);
  out[2] = __vaddus2(x, 0xffff0001);
  out[3] = __vsubss2(x, 0x80007fff);
  out[4] = __vcmpgts4(x, 0x807f00ff);
  out[5] = __vcmpleu2(x, 0x0000ffff);
  out[6] = __vmins4(x, 0);
  out[7] = __vmaxu2(x, 0x80000001);
  out[8] = __vabsdiffs4(x, 0x80808080);
  out[9] = __vavgu4(x, 0xffffffff);
  out[10] = __vsadu4(x, 0);
}
