static_assert(sizeof(long) == BYTES, "long has another size");
extern "C" __global__ void k() {}
