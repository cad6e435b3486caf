extern "C" __global__ void k(int* quotient, int* remainder, const int* a, const int* b) {
  int i = threadIdx.x;
  quotient[i] = a[i] / b[i];
  remainder[i] = a[i] % b[i];
}
