extern "C" __global__ void k(int* out, const char* bytes, int offset) {
  out[threadIdx.x] = *reinterpret_cast<const int*>(bytes + offset);
}
