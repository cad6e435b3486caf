__global__ void k(int* size) {
  if (*size < 0) {
#ifdef MISTAKE
    throw 1;
#else
    __trap();
#endif
  }
}
