struct Record { int3 words; short3 halves; unsigned char guard; uchar3 bytes; short last; };
__device__ __noinline__ short3 turned(short3 v) { return make_short3(v.z, v.x, v.y); }

extern "C" __global__ void k(Record* out, const Record* records) {
  int i = threadIdx.x;
  int3 words = records[i].words;
  out[i].words = make_int3(words.y, words.z, words.x);
  out[i].bytes = records[i].bytes;
  if (i & 1) out[i].halves = turned(records[i].halves);
}
