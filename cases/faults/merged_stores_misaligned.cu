struct __attribute__((packed)) Packed { unsigned value; };
__device__ __noinline__ void clear(unsigned char* bytes, int is_packed) {
  if (is_packed) {
    ((Packed*)(bytes + 1))->value = 0;
  } else {
    *(unsigned*)(bytes + 8) = 0;
  }
}
extern "C" __global__ void k(unsigned char* bytes, int is_packed) { clear(bytes, is_packed); }
