// An item's key is its top six bits.
__device__ int key(int item) { return item >> 26; }

extern "C" __global__ void k(int* items) {
  __shared__ int tile[128];
  unsigned place = threadIdx.x;
  int item = items[128 * blockIdx.x + place];
  for (unsigned run = 1; run < blockDim.x; run *= 2) {
    tile[place] = item;
    __syncthreads();
    bool second = place & run;
    const int* other = tile + ((place ^ run) & -run);
    unsigned low = 0, high = run;
    while (low < high) {
      unsigned middle = (low + high) / 2;
      if (key(other[middle]) < key(item) + second) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    place = (place & ~run) + low;
    __syncthreads();
  }
  items[128 * blockIdx.x + place] = item;
}
