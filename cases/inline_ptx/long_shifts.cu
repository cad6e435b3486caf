extern "C" __global__ void k(long long* out, const long long* in, const unsigned* distances) {
  long long wide = in[threadIdx.x];
  int word = wide;
  unsigned distance = threadIdx.x < 70 ? threadIdx.x : distances[threadIdx.x - 70];
  int words[3];
  out += 5 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  words[0] = distance < 32 ? unsigned(word) << distance : 0;
  words[1] = distance < 32 ? unsigned(word) >> distance : 0;
  words[2] = word >> min(distance, 31u);
  out[3] = distance < 64 ? (unsigned long long)wide << distance : 0;
  out[4] = wide >> min(distance, 63u);
#else
  asm("shl.b32 %0, %1, %2;" : "=r"(words[0]) : "r"(word), "r"(distance));
  asm("shr.u32 %0, %1, %2;" : "=r"(words[1]) : "r"(word), "r"(distance));
  asm("shr.s32 %0, %1, %2;" : "=r"(words[2]) : "r"(word), "r"(distance));
  asm("shl.b64 %0, %1, %2;" : "=l"(out[3]) : "l"(wide), "r"(distance));
  asm("shr.s64 %0, %1, %2;" : "=l"(out[4]) : "l"(wide), "r"(distance));
#endif
  for (int i = 0; i < 3; ++i) out[i] = words[i];
}
