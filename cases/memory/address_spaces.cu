__device__ int in_global;

extern "C" __global__ void k(unsigned* out) {
  __shared__ int in_shared;
  int in_local = 0;
  const void* pointers[] = {out, &in_global, &in_shared, &in_local};
  const void* pointer = pointers[threadIdx.x];
  out += 3 * threadIdx.x;
  out[0] = __isGlobal(pointer);
  out[1] = __isShared(pointer);
  out[2] = __isLocal(pointer);
}
