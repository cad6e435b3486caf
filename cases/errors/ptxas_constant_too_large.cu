__constant__ int table[KIB * 256];

__global__ void k(int* x) {
  *x = table[*x];
}
