__device__ int pick(int x) { return x + 1; }
__device__ int pick(unsigned x) { return x % 1000 + 2; }
__device__ int pick(long long x) { return x + 3; }
__device__ int pick(double x) { return x * 0.7; }
template <class T, int size = sizeof(T)>
struct Scale { static constexpr int value = 1; };
template <class T>
struct Scale<T, 2> { static constexpr int value = 20; };
template <class T>
struct Scale<T*, 8> { static constexpr int value = 300 * Scale<T>::value; };
struct Narrow { unsigned field : 31; };

extern "C" __global__ void k(int* out, const short* xs) {
  int i = threadIdx.x;
  short x = xs[i];
  out += 7 * i;
  Narrow narrow{(unsigned short)x};
  out[0] = pick(x);
  out[1] = pick((unsigned short)x);
  out[2] = pick(x + 0u);
  out[3] = pick((float)x);
  out[4] = pick(i & 1 ? x : 1LL);
  out[5] = pick(+narrow.field);
  out[6] = x * Scale<decltype(x)>::value + Scale<decltype(+x)>::value + Scale<decltype(&x)>::value;
}
