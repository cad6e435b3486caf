#pragma pack(push, 1)
struct Record { unsigned char tag; unsigned word; short half; unsigned long long wide; };
#pragma pack(pop)

extern "C" __global__ void k(Record* out, const Record* records) {
  int i = threadIdx.x;
  out[i].word = records[i].word + records[i].tag;
  out[i].wide ^= records[i].wide >> 4;
  if (i & 1) out[i].half = records[i].half / 3;
}
