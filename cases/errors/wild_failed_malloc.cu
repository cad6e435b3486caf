__global__ void k(int* out, unsigned long long bytes) {
  volatile int* scratch = static_cast<int*>(malloc(bytes));
  *scratch = 7;
  *out = *scratch;
  free(const_cast<int*>(scratch));
}
