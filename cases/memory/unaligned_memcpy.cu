extern "C" __global__ void k(unsigned long long* out, const unsigned char* bytes) {
  unsigned long long word;
  memcpy(&word, bytes + threadIdx.x, sizeof word);
  out[threadIdx.x] = word;
}
