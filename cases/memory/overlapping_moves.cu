extern "C" __global__ void k(unsigned char* out) {
  unsigned i = threadIdx.x;
  out += 48 * i;
  int gap = i % 8;
  int count = i / 16;
  // The first repeats a pattern, which neither memcpy nor memmove does.
  for (int n = 0; n < count; ++n) out[n + gap] = out[n];
  unsigned char* rest = out + 24;
  if (i & 8) {
    for (int n = count; n-- > 0;) rest[n + gap] = rest[n];
  } else {
    for (int n = 0; n < count; ++n) rest[n] = rest[n + gap];
  }
}
