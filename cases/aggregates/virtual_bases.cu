struct Root {
  int value = 1;
  __device__ virtual int get() const { return value; }
};
struct Adder : virtual Root {
  int step = 3;
  __device__ __noinline__ void add(int x) { value += x + step; }
};
struct Scaler : virtual Root {
  int factor = 5;
  __device__ int get() const override { return value * factor; }
};
struct Diamond : Adder, Scaler {};
__device__ __noinline__ int ask(const Root& root) { return root.get(); }

extern "C" __global__ void k(int* out, const short* xs) {
  int i = threadIdx.x;
  short x = xs[i];
  out += 3 * i;
  Diamond diamond;
  Adder alone;
  (i & 1 ? diamond : alone).add(x);
  out[0] = ask(diamond);
  out[1] = ask(alone);
  out[2] = static_cast<Scaler&>(diamond).value;
}
