__device__ const short steps[12] = {5, -3, 7, 7, 7, 0, -3, 9, 32767, -32768, 1, 5};
__device__ const char text[] = "a\0b\377\n\\ end";

extern "C" __global__ void k(unsigned char* out, const unsigned* ns) {
  int i = threadIdx.x;
  unsigned n = ns[i];
  out += 8 * i;
  out[0] = steps[n % 12] == 7;
  out[1] = steps[n % 12] == -3;
  out[2] = steps[n % 12] != 0;
  out[3] = steps[n % 12] > 4;
  out[4] = (steps[n % 12] & 4) != 0;
  out[5] = (unsigned short)steps[n % 12] > 40000;
  out[6] = text[n % sizeof text];
  out[7] = text[n % sizeof text] == 0;
}
