struct Row { signed char tag; double real; unsigned short halves[3]; float rest; bool flag; };
__constant__ Row rows[3] = {
    {-128, -0.0, {1, 0x8000, 0xffff}, 1e-45f, true},
    {127, 5e-324, {0xfedc, 2}, -3.5f, false},
    {-1},
};

extern "C" __global__ void k(int* out, double* reals, float* rests) {
  unsigned i = threadIdx.x;
  out += 4 * i;
  Row row = rows[i % 3];
  out[0] = row.tag;
  out[1] = row.halves[i / 3 % 3];
  out[2] = row.flag;
  out[3] = rows[0].halves[2];
  reals[i] = row.real;
  rests[i] = row.rest;
}
