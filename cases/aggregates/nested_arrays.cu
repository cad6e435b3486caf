struct Cell { signed char tag; short pair[2]; };
struct Row { Cell cells[3]; int total; };

extern "C" __global__ void k(int* out, const short* values) {
  unsigned i = threadIdx.x;
  out += 3 * i;
  Row rows[2];
  for (int r = 0; r < 2; ++r) {
    rows[r].total = 0;
    for (int c = 0; c < 3; ++c) {
      short value = values[(i + 3 * r + c) % 64];
      rows[r].cells[c] = {(signed char)value, {value, (short)~value}};
      rows[r].total += value;
    }
  }
  rows[i & 1].cells[i % 3] = rows[i >> 1 & 1].cells[i / 4 % 3];
  rows[0].cells[i / 2 % 3].pair[i >> 3 & 1] = i;
  unsigned hash = 0;
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      hash = hash * 31 + cell.tag + cell.pair[0] * 3 - cell.pair[1];
    }
  }
  out[0] = hash;
  out[1] = rows[i >> 2 & 1].cells[i % 3].pair[i >> 4 & 1];
  out[2] = rows[i >> 5].total;
}
