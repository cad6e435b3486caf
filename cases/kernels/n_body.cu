extern "C" __global__ void k(float3* pulls, const float4* bodies, int count) {
  __shared__ float4 tile[32];
  int i = blockIdx.x * 32 + threadIdx.x;
  float4 own = bodies[i];
  float3 pull = {0, 0, 0};
#pragma unroll 1
  for (int start = 0; start < count; start += 32) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 4
    for (const float4& other : tile) {
      float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      float squared = dx * dx + dy * dy + dz * dz + 0.01f;
      float strength = other.w / (squared * sqrtf(squared));
      pull = {pull.x + dx * strength, pull.y + dy * strength, pull.z + dz * strength};
    }
    __syncthreads();
  }
  pulls[i] = pull;
}
