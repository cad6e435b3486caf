struct Table { int entries[12]; };
extern "C" __global__ void k(int* out, Table table, short scale, double shift) {
  out[threadIdx.x] = table.entries[threadIdx.x * 5 % 12] * scale + (int)shift;
}
