#include <cuda/std/chrono>

namespace chrono = cuda::std::chrono;

extern "C" __global__ void k(long long* out, const long long* in) {
  chrono::milliseconds time(in[threadIdx.x]);
  using Thirds = chrono::duration<long long, cuda::std::ratio<1, 3>>;
  out += 6 * threadIdx.x;
  out[0] = chrono::duration_cast<Thirds>(time).count();
  out[1] = chrono::floor<chrono::seconds>(time).count();
  out[2] = chrono::ceil<chrono::seconds>(time).count();
  out[3] = chrono::round<chrono::seconds>(time).count();
  out[4] = (time % chrono::seconds(7)).count();
  out[5] = (chrono::hours(threadIdx.x) - chrono::nanoseconds(time)).count();
}
