#ifdef MISTAKE
typedef float Value;
#else
typedef int Value;
#endif

__global__ void k(Value* largest, Value value) {
  atomicMax(largest, value);
}
