extern "C" __global__ void k(unsigned* out, const unsigned* ns, const unsigned* values) {
  int i = threadIdx.x;
  unsigned n = ns[i];
  out += 4 * i;
  unsigned post = 0;
  for (unsigned m = n; m-- > 0;) post = post * 7 + values[m];
  unsigned wrapped = 0;
  for (unsigned long long m = n; m < 20; --m) wrapped = wrapped * 7 + values[m];
  unsigned pointed = 0;
  for (const unsigned* p = values + n; p != values;) pointed = pointed * 7 - *--p;
  unsigned halved = 0;
  for (unsigned m = n; m > 0; m /= 2) halved = halved * 7 + values[m];
  out[0] = post;
  out[1] = wrapped;
  out[2] = pointed;
  out[3] = halved;
}
