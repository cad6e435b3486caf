struct Pair { int low; int high; };
extern "C" __global__ void k(Pair* out, const Pair* in) {
  Pair source = *in;
  Pair target = source;
  source.high = 0;
  memcpy(&target, &source, 5);
  memcpy(out, &target, 8);
}
