extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  out += 4 * i;
  auto compose = [](auto f, auto g) { return [=](auto value) { return f(g(value)); }; };
  auto add = [x](auto value) { return decltype(value)(value + x); };
  auto halve = [](auto value) { return decltype(value)(value >> 1); };
  auto digits = [](auto self, unsigned value) -> unsigned {
    return value < 1000 ? value : value % 1000 + self(self, value / 1000);
  };
  unsigned (*pointer)(unsigned) = [](unsigned value) { return value * 7; };
  if (i & 1) pointer = [](unsigned value) { return ~value; };
  out[0] = compose(halve, add)((signed char)i);
  out[1] = compose(halve, add)(3u * i);
  out[2] = digits(digits, x);
  out[3] = pointer(x);
}
