// The formats print nothing, to keep a run's output clean.
extern "C" __global__ void k(int* out, const char* text, long long zero) {
  out[0] = printf("%.0s", text);
  out[1] = printf("%.0d%.0lld%.0s%.0x", (int)zero, zero, text, (unsigned char)zero);
  out[2] = printf("%s", text + 2);
}
