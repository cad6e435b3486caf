// A surface's first coordinate counts bytes.
extern "C" __global__ void layers(cudaSurfaceObject_t out, cudaSurfaceObject_t in) {
  const int x = threadIdx.x * sizeof(TEXEL), y = threadIdx.y, z = threadIdx.z;
  surf2DLayeredwrite(surf3Dread<TEXEL>(in, x, y, z), out, x, z, y);
}
