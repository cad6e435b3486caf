extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 5 * i;
  unsigned difference = __vabsdiffu4(x, y);
  unsigned moved = __vcmpgtu4(difference, 0x40404040);
  unsigned blended = (__vavgu4(x, y) & ~moved) | (y & moved);
  unsigned even = __byte_perm(blended, 0, 0x4240);
  unsigned odd = __byte_perm(blended, 0, 0x4341);
  out[0] = blended;
  out[1] = __popc(moved) / 8;
  out[2] = __vsadu4(blended, x);
  out[3] = __vminu2(__vadd2(even, odd), 0x00ff00ff);
  out[4] = __vabsss2(__vsubss2(__vneg2(even), y));
}
