struct Table {
  float entries[ENTRIES];
};

__global__ void k(float* out, Table table) {
  *out = table.entries[3];
}
