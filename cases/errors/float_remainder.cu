__global__ void k(float* x) {
#ifdef MISTAKE
  *x = *x % 2.0f;
#else
  *x = fmodf(*x, 2.0f);
#endif
}
