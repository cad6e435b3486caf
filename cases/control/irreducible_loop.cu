extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 2 * i;
  unsigned sum = x;
  int left = i / 2;
  if (i & 1) goto second;
first:
  sum = sum * 3 + 1;
  if (--left < 0) goto done;
second:
  sum ^= sum >> 7;
  if (sum & 1) goto first;
  if (--left >= 0) goto second;
done:
  out[0] = sum;
  out[1] = left;
}
