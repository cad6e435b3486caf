template <class T>
__global__ void scale(T* x) {
  *x *= 2;
}
