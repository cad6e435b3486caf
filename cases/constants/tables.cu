struct Table {
  unsigned remainders[256];
  signed char signs[5];
};
__device__ constexpr Table make_table() {
  Table table{{}, {-128, -1, 0, 1}};
  for (unsigned byte = 0; byte < 256; ++byte) {
    unsigned rest = byte;
    for (int bit = 0; bit < 8; ++bit) rest = rest >> 1 ^ (rest & 1 ? 0xedb88320 : 0);
    table.remainders[byte] = rest;
  }
  return table;
}
__device__ const Table table = make_table();

extern "C" __global__ void k(unsigned* out, const unsigned char* bytes) {
  int i = threadIdx.x;
  out += 4 * i;
  unsigned check = ~0u;
  for (int n = 0; n < i % 16; ++n) {
    check = check >> 8 ^ table.remainders[(check ^ bytes[i + n]) & 0xff];
  }
  out[0] = ~check;
  out[1] = table.remainders[255];
  out[2] = table.signs[i % 5];
  out[3] = table.signs[0];
}
