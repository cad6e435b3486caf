__global__ void k(unsigned short* out, int element) {
  atomicAdd(reinterpret_cast<unsigned*>(out + element), 1);
}
