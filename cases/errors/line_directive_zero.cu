#ifdef MISTAKE
#line 0 "model.py"
#else
#line 1 "model.py"
#endif
__global__ void k(int* out) {
  *out = 1;
}
