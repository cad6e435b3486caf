struct Node { short value; const Node* next; const char* name; };
__device__ const Node tail = {3, nullptr, "tail"};
__device__ const Node middle[2] = {{-5, &tail, "left"}, {7, &tail, "right" + 1}};
__device__ Node heads[2] = {{11, &middle[0], "a"}, {13, &middle[1], "b"}};
__device__ int numbers[5] = {10, 20, 30, 40, 50};
__device__ int* ends[2] = {numbers + 1, numbers + 5};

extern "C" __global__ void k(int* out) {
  int i = threadIdx.x;
  out += 2 * i;
  int sum = 0;
  for (const Node* node = &heads[i & 1]; node; node = node->next) {
    sum = sum * 100 + node->value + node->name[0];
  }
  out[0] = sum;
  out[1] = ends[i >> 1 & 1][-1];
}
