struct Record {
  unsigned char before;
  unsigned first : 9;
  unsigned second : 7;
  unsigned char after;
  unsigned short third : 4;
  unsigned short fourth : 12;
  short between;
  int fifth : 17;
  int sixth : 15;
};

extern "C" __global__ void k(Record* out, const unsigned* xs) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  Record& record = out[i];
  if (i & 1) record.first = x;
  if (i & 2) record.second += x;
  if (i & 4) record.fourth = record.third;
  if (i & 8) record.fifth = record.sixth;
  if (i & 16) record.after ^= record.second;
}
