__global__ void k(int* out, int word) {
  *reinterpret_cast<long long*>(out + word) = -1;
}
