#include <cuda/std/array>

using Triple = cuda::std::array<int, 3>;

extern "C" __global__ void k(int* out, const Triple* in) {
  Triple a = in[2 * threadIdx.x];
  Triple b = in[2 * threadIdx.x + 1];
  out += 5 * threadIdx.x;
  out[0] = a == b;
  out[1] = a < b;
  a[threadIdx.x % 3] = 5;
  a.swap(b);
  int digits = 0;
  for (auto item = b.rbegin(); item != b.rend(); ++item) digits = 10 * digits + *item;
  out[2] = digits;
  out[3] = 100 * a.front() + 10 * cuda::std::get<1>(a) + a.back();
  a.fill(digits);
  out[4] = a[threadIdx.x % 3];
}
