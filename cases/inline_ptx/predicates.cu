extern "C" __global__ void k(int* out, const int* xs, const int* ys) {
  int x = xs[threadIdx.x];
  int y = ys[threadIdx.x];
  int a = 100, b = 200, c;
#ifdef KERNDIFF_HOST_BUILD
  bool less = x < y;
  if (less) a += x;
  if (!less) b -= y;
  bool above = unsigned(x) > unsigned(y);
  c = (above && !less ? 1 : 2) + (!above && !less ? 4 : 0) + ((x >= 1) != less ? 8 : 0);
#else
  asm(R"({
        .reg .pred less, p, q;
        setp.lt.s32 less, %3, %4;
        @less add.s32 %0, %0, %3;
        @!less sub.s32 %1, %1, %4;
        setp.gt.and.u32 p|q, %3, %4, !less;
        selp.s32 %2, 1, 2, p;
        @q add.s32 %2, %2, 4;
        setp.ge.xor.s32 p, %3, 1, less;
        @p add.s32 %2, %2, 8;
      })"
      : "+r"(a), "+r"(b), "=r"(c)
      : "r"(x), "r"(y));
#endif
  out += 3 * threadIdx.x;
  out[0] = a;
  out[1] = b;
  out[2] = c;
}
