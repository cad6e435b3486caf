// A surface's first coordinate counts bytes.
extern "C" __global__ void transposed(cudaSurfaceObject_t out, cudaSurfaceObject_t in) {
  const int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(surf2Dread<TEXEL>(in, x * sizeof(TEXEL), y), out, y * sizeof(TEXEL), x);
}
