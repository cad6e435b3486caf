struct Row { signed char tag; double real; unsigned short halves[3]; float rest; bool flag; };
__constant__ Row rows[3] = {
    {-128, -0.0, {1, 0x8000, 0xffff}, 1e-45f, true},
    {127, 5e-324, {2}, -3.5f, false},
    {-1},
};

extern "C" __global__ void k(double* out) {
  int i = threadIdx.x;
  out += 6 * i;
  Row row = rows[i % 3];
  out[0] = row.tag;
  out[1] = row.real;
  out[2] = row.halves[i / 3 % 3];
  out[3] = row.rest;
  out[4] = row.flag;
  out[5] = rows[0].halves[2];
}
