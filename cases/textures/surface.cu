// Surfaces of 8 by 4 texels, whose first coordinate counts bytes.
extern "C" __global__ void transposed(cudaSurfaceObject_t out, cudaSurfaceObject_t in) {
  const int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(surf2Dread<TEXEL>(in, x * sizeof(TEXEL), y), out, y * sizeof(TEXEL), x);
}

extern "C" __global__ void shifted(cudaSurfaceObject_t out, cudaSurfaceObject_t in) {
  const int x = threadIdx.x, y = threadIdx.y;
  const TEXEL texel = surf2Dread<TEXEL>(in, (x + 3) * sizeof(TEXEL), y - 1, MODE);
  surf2Dwrite(texel, out, (x - 1) * (int)sizeof(TEXEL), y, cudaBoundaryModeZero);
}

extern "C" __global__ void layers(cudaSurfaceObject_t out, cudaSurfaceObject_t in) {
  const int x = threadIdx.x * sizeof(TEXEL), y = threadIdx.y;
  surf2DLayeredwrite(surf3Dread<TEXEL>(in, x, y / 2, y % 2), out, x, y % 2, y / 2);
}
