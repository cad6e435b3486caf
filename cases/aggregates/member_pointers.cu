struct Padding { int before = 9; };
struct Point {
  int a, b, c;
  __device__ int sum(int z) const { return a + b + z; }
  __device__ int difference(int z) const { return c - a - z; }
};
struct Placed : Padding, Point {};

extern "C" __global__ void k(int* out, const short* xs) {
  unsigned i = threadIdx.x;
  short x = xs[i];
  out += 3 * i;
  Placed point;
  point.a = x;
  point.b = i;
  point.c = 3 * x;
  int Placed::*fields[] = {&Point::a, &Point::b, &Point::c, nullptr};
  int (Placed::*method)(int) const = i & 16 ? &Point::sum : &Point::difference;
  if (fields[i % 4]) point.*fields[i % 4] += 100;
  out[0] = point.*fields[i / 4 % 3];
  out[1] = (point.*method)(7);
  out[2] = point.before;
}
