extern "C" __global__ void k(
    long long* out, const signed char* bytes, const unsigned short* halves, const int2* pairs) {
  int i = threadIdx.x;
  out += 8 * i;
  out[0] = __ldg(bytes + i);
  out[1] = __ldg((const unsigned char*)bytes + i);
  out[2] = __ldg(halves + i);
  out[3] = __ldcg((const short*)halves + i);
  out[4] = __ldcs(bytes + i);
  out[5] = __ldca(halves + i);
  __stcg(out + 6, (long long)__ldg(pairs + i).y);
  __stwt(out + 7, (long long)__ldlu(pairs + i).x);
}
