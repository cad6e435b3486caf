using Word = unsigned long long;

extern "C" __global__ void k(Word* out, const Word* in) {
  in += 4 * threadIdx.x;
  Word low = in[0], high = in[1], mask;
  Word other_low = in[2], other_high = threadIdx.x % 2 ? high : in[3];
#ifdef KERNDIFF_HOST_BUILD
  bool borrow = low < other_low;
  mask = high < other_high || (high == other_high && borrow) ? ~0ULL : 0;
  low -= other_low;
  high = high - other_high - borrow;
#else
  asm("sub.cc.u64 %0, %0, %3; subc.cc.u64 %1, %1, %4; subc.u64 %2, 0, 0;"
      : "+l"(low), "+l"(high), "=l"(mask)
      : "l"(other_low), "l"(other_high));
#endif
  out += 3 * threadIdx.x;
  out[0] = low;
  out[1] = high;
  out[2] = mask;
}
