// Each node has two edges. The order within a queue varies, but the levels do not.
extern "C" __global__ void k(int* levels, const unsigned char* targets) {
  __shared__ unsigned char queue[200];
  __shared__ unsigned tail;
  if (threadIdx.x == 0) {
    queue[0] = 7;
    levels[7] = 0;
    tail = 1;
  }
  for (unsigned level = 1, head = 0;; ++level) {
    __syncthreads();
    unsigned end = tail;
    if (head == end) return;
    __syncthreads();
#pragma unroll 1
    for (unsigned edge = 2 * head + threadIdx.x; edge < 2 * end; edge += 32) {
      unsigned char target = targets[2 * queue[edge / 2] + edge % 2];
      if (atomicCAS(&levels[target], -1, int(level)) == -1) queue[atomicAdd(&tail, 1)] = target;
    }
    head = end;
  }
}
