__device__ const short* row_of(const short* image, int pitch_bytes, int y) {
  return (const short*)((const char*)image + y * pitch_bytes);
}

// `out` and `image` point to the centre pixel, and either pitch may be negative.
extern "C" __global__ void k(int* out, short out_pitch, const short* image, int pitch_bytes) {
  int x = (int)threadIdx.x - 4;
  int y = (int)threadIdx.y - 3;
  int above = row_of(image, pitch_bytes, y - 1)[x];
  int below = row_of(image, pitch_bytes, y + 1)[x];
  const short* row = row_of(image, pitch_bytes, y);
  out[y * out_pitch + x] = 3 * above - below + 5 * row[x - 1] - 7 * row[x + 1];
}
