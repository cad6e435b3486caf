extern "C" __global__ void k(int* out, const char4* as, const uchar4* bs, const int* zs) {
  int i = threadIdx.x;
  int z = zs[i];
  out += 7 * i;
  char4 a = as[i];
  uchar4 b = bs[i];
  int sum = z / 2;
  out[0] = sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  out[1] = sum + a.x * a.w + a.y * a.z + a.z * a.x + a.w * a.y;
  out[2] = sum + b.x * b.y + b.y * b.z + b.z * b.w + b.w * b.x;
  out[3] = sum + a.x * b.y + b.z * b.w + a.y * a.z + b.x * a.w;
  out[4] = sum + a.x * b.x - a.y * b.y + a.z * b.z - a.w * b.w;
  out[5] = sum + a.x * b.w + a.y * b.z + a.z * b.y;
  out[6] = (short)(a.x * b.z) + a.y * b.w + (unsigned short)(a.z * b.x) + a.w * b.y;
}
