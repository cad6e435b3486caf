#pragma pack(push, 2)
struct Packed { unsigned long long value; };
#pragma pack(pop)
static_assert(alignof(Packed) == 2, "any even address will do");
extern "C" __global__ void k(unsigned long long* out, const unsigned short* in) {
  Packed copy = *(const Packed*)(in + 1);
  *out = copy.value;
}
