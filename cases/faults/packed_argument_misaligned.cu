#pragma pack(push, 1)
struct Packed { int value; };
#pragma pack(pop)
struct Outer { int first; char tag; Packed packed; };
__device__ __noinline__ Outer same(Outer outer) { return outer; }
extern "C" __global__ void k(int* out, int x) {
  *out = same({x, 1, {x + 1}}).packed.value;
}
