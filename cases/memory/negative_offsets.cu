extern "C" __global__ void k(long long* out, const signed char* ns, const short* values) {
  int i = threadIdx.x;
  signed char n = ns[i];
  out += 8 * i;
  const short* middle = values + 256;
  const short* moved = middle + n;
  out[0] = middle[n];
  out[1] = middle[(unsigned char)n];
  out[2] = middle[-2 * n - 1];
  out[3] = *(middle - (unsigned)(n + 100));
  out[4] = moved[-3];
  out[5] = moved - middle;
  out[6] = (const int*)values + 60 - ((const int*)values + (n + 100));
  out[7] = moved < middle;
}
