__constant__ int constants[4] = {11, -22, 33, -44};
__device__ int globals[4] = {5, 6, 7, 8};

extern "C" __global__ void k(int* out, const int* words) {
  unsigned i = threadIdx.x;
  out += 2 * i;
  __shared__ int shared[32];
  __shared__ const int* published[32];
  int local[2] = {words[i] + 1, -words[i]};
  shared[i] = 3 * words[i];
  published[i] = i & 1 ? &shared[i] : &words[i];
  __syncthreads();
  const int* table[] = {&constants[i % 4], &globals[i % 4], &local[i & 1], published[31 - i]};
  const int* walker = local;
  int sum = 0;
  for (unsigned n = 0; n < i % 6; ++n) {
    sum = sum * 3 + *walker;
    walker = table[(i + n) % 4];
  }
  out[0] = sum;
  out[1] = *table[i / 8];
}
