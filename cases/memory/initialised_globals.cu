__constant__ short primes[8] = {2, 3, 5, 7, -11, 13, 17, -19};
__device__ int values[3] = {100, 200, 300};
struct Row { const char* name; int* value; };
__device__ Row rows[2] = {{"one", &values[0]}, {"two", &values[2]}};
__device__ int zeroed[4];

extern "C" __global__ void k(int* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out += 4 * i;
  out[0] = primes[x % 8];
  out[1] = rows[x % 2].name[x % 3];
  out[2] = *rows[x % 2].value;
  out[3] = zeroed[x % 4];
}
