extern "C" __global__ void k(unsigned* uses, unsigned* counters, unsigned limit) {
  atomicAdd(&uses[atomicInc(&counters[0], limit)], 1);
  atomicAdd(&uses[14 + atomicDec(&counters[1], limit)], 1);
}
