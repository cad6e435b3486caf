extern "C" __global__ void k(int4* quads, uchar4* bytes, double2* pairs) {
  int i = threadIdx.x;
  int4 q = quads[i];
  uchar4 b = bytes[i];
  double2 p = pairs[i];
  quads[i] = make_int4(q.w, q.x, q.y, q.z ^ b.x);
  bytes[i] = make_uchar4(b.y, b.z, b.w, q.x);
  pairs[i] = make_double2(p.y, p.x);
}
