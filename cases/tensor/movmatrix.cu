extern "C" __global__ void move(unsigned* out, const unsigned* in) {
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(out[threadIdx.x]) : "r"(in[threadIdx.x]));
}
