template <auto Value>
__global__ void k(int* out) {
  *out = Value;
}
