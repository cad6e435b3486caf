// A surface's first coordinate counts bytes.
extern "C" __global__ void shifted(cudaSurfaceObject_t out, cudaSurfaceObject_t in) {
  const int x = threadIdx.x, y = threadIdx.y;
  const TEXEL texel = surf2Dread<TEXEL>(in, (x + 3) * sizeof(TEXEL), y - 1, MODE);
  surf2Dwrite(texel, out, (x - 1) * (int)sizeof(TEXEL), y, cudaBoundaryModeZero);
}
