struct Entry { short key; long long value; bool flag; };

extern "C" __global__ void k(long long* out, const int* xs, const int* ys) {
  int i = threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 6 * i;
  Entry a{(short)x, y, x < y};
  Entry b{(short)y, -(long long)x, x == y};
  Entry lower = a.key < b.key ? a : b;
  (i & 1 ? a : b).value += 5;
  (i & 2 ? a : b) = Entry{7, lower.value * 2, !lower.flag};
  out[0] = lower.key;
  out[1] = lower.value;
  out[2] = a.key + a.flag;
  out[3] = a.value;
  out[4] = b.key + b.flag;
  out[5] = b.value;
}
