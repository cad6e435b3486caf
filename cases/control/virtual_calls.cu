struct Shape {
  unsigned side;
  __device__ virtual unsigned area() const { return side * side; }
};
struct Triangle : Shape {
  __device__ unsigned area() const override { return side * side / 2; }
};
__device__ __noinline__ unsigned area_of(const Shape& shape) { return shape.area(); }
__device__ unsigned measure(unsigned x) {
  Shape square;
  Triangle triangle;
  square.side = triangle.side = x >> 1;
  return area_of(x & 1 ? square : triangle);
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out[i] = measure(x);
}
