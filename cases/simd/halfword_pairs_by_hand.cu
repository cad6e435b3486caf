extern "C" __global__ void k(ushort2* out, const short2* as, const short2* bs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  short2 a = as[i];
  short2 b = bs[i];
  ushort2 p = make_ushort2(a.x, a.y);
  ushort2 q = make_ushort2(b.x, b.y);
  out += 7 * i;
  out[0] = make_ushort2(a.x + b.x, a.y + b.y);
  out[1] = make_ushort2(a.x - b.y, a.y - b.x);
  out[2] = make_ushort2(min(a.x, b.x), min(a.y, b.y));
  out[3] = make_ushort2(max(p.x, q.x), max(p.y, q.y));
  out[4] = make_ushort2(max(max(a.x, b.x), 0), max(max(a.y, b.y), 0));
  out[5] = make_ushort2(min(a.x, b.y), min(p.y, q.x));
  out[6] = make_ushort2(abs(a.x) + 0x7fff, abs(a.y) - 1);
}
