#ifndef MISTAKE
__device__ float3 operator+(float3 a, float3 b) {
  return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}
#endif

__global__ void k(float3* points) {
  points[0] = points[1] + points[2];
}
