__global__ void k(unsigned long long* x) {
  x[0] = (unsigned __int128)x[0] * x[1] >> 64;
}
