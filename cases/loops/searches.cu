extern "C" __global__ void k(int* out, const unsigned char* text) {
  int i = threadIdx.x;
  out += 4 * i;
  const unsigned char* start = text + i;
  int length = 0;
  while (length < 16 && start[length] != 0) ++length;
  int same = 0;
  while (same < 16 && (start[same] < 9) == (text[same] < 9)) ++same;
  int last = -1;
  int best = 0;
  for (int n = 0; n < 16; ++n) {
    if (start[n] == 7) last = n;
    if (start[n] > start[best]) best = n;
  }
  out[0] = length;
  out[1] = same;
  out[2] = last;
  out[3] = best;
}
