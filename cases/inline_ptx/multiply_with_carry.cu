extern "C" __global__ void k(uint4* out, const uint2* xs, const uint2* ys) {
  uint2 x = xs[threadIdx.x];
  uint2 y = ys[threadIdx.x];
  uint4 product;
#ifdef KERNDIFF_HOST_BUILD
  auto whole = [](uint2 words) { return (unsigned __int128)words.y << 32 | words.x; };
  unsigned __int128 wide = whole(x) * whole(y);
  product = make_uint4(wide, wide >> 32, wide >> 64, wide >> 96);
#else
  asm(R"(mul.lo.u32 %0, %4, %6;
         mul.hi.u32 %1, %4, %6;
         mad.lo.cc.u32 %1, %5, %6, %1;
         madc.hi.u32 %2, %5, %6, 0;
         mad.lo.cc.u32 %1, %4, %7, %1;
         madc.hi.cc.u32 %2, %4, %7, %2;
         addc.u32 %3, 0, 0;
         mad.lo.cc.u32 %2, %5, %7, %2;
         madc.hi.u32 %3, %5, %7, %3;)"
      : "=r"(product.x), "=r"(product.y), "=r"(product.z), "=r"(product.w)
      : "r"(x.x), "r"(x.y), "r"(y.x), "r"(y.y));
#endif
  out[threadIdx.x] = product;
}
