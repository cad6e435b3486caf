extern "C" __global__ void k(uint4* out, const uint4* in) {
  __shared__ uint4 staged[17];
  staged[threadIdx.x] = make_uint4(~0u, ~0u, ~0u, ~0u);
#ifdef KERNDIFF_HOST_BUILD
  memset(&staged[threadIdx.x], 0, 16);
  memcpy(&staged[threadIdx.x], &in[threadIdx.x], threadIdx.x);
#else
  unsigned to = __cvta_generic_to_shared(&staged[threadIdx.x]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;"
               :
               : "r"(to), "l"(__cvta_generic_to_global(&in[threadIdx.x])), "r"(threadIdx.x)
               : "memory");
#endif
  __syncthreads();
  out[threadIdx.x] = staged[16 - threadIdx.x];
}
