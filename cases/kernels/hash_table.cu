extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ unsigned keys[64];
  __shared__ unsigned counts[64];
  if (threadIdx.x < 64) keys[threadIdx.x] = counts[threadIdx.x] = 0;
  __syncthreads();
  unsigned key = in[threadIdx.x];
  unsigned slot = key * key % 64;
  for (;; slot = (slot + 1) % 64) {
    unsigned owner = atomicCAS(&keys[slot], 0, key);
    if (owner == 0 || owner == key) break;
  }
  atomicAdd(&counts[slot], threadIdx.x + 1000);
  __syncthreads();
  out[threadIdx.x] = counts[slot] * 100 + keys[slot];
}
