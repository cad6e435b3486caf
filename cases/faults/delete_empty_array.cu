struct Counted {
  __device__ ~Counted();
};
__device__ int destroyed;
__device__ Counted::~Counted() {
  if (++destroyed > 3) __trap();
}

extern "C" __global__ void k(int* out, int count) {
  delete[] new Counted[count];
  *out = destroyed;
}
