extern "C" __global__ void k(float* out, const int* ns) {
  int i = threadIdx.x;
  int n = ns[i];
  out += 5 * i;
  int tenths = 0;
  float x = 0;
  for (; x < n; x += 0.1f) ++tenths;
  float stuck = 16777210.0f;
  float hurried = 16777210.0f;
  for (int step = 0; step < n; ++step) {
    stuck += 1;
    hurried += 3;
  }
  float known = 0;
  for (float y = 16777212.0f; y < 16777224.0f; y += 3) known += y - 16777212.0f;
  out[0] = tenths;
  out[1] = x;
  out[2] = stuck;
  out[3] = hurried;
  out[4] = known;
}
