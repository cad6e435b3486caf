__device__ __noinline__ void run(long long* out, const long long* in, unsigned count) {
  long long value = *in;
  for (unsigned char n = 0; n != 1; ++n) memset(&value, 0, 1);
  memcpy((char*)&value + 2, out + 1, count % 7);
  *out = value;
}
extern "C" __global__ void k(long long* out, const long long* in, unsigned count) {
  run(out, in, count);
}
