__constant__ int table[KIB * 256];
extern __constant__ int other_table[KIB * 256];

__global__ void k(int* x) {
  *x = table[*x] + other_table[*x];
}
