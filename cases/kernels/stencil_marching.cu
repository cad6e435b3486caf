extern "C" __global__ void k(double* __restrict__ out, const double* __restrict__ in, int nx,
                             int ny, int nz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (x >= nx - 1 || y >= ny - 1) return;
  int plane = nx * ny;
  int i = plane + y * nx + x;
  double behind = in[i - plane];
  double here = in[i];
  for (int z = 1; z < nz - 1; ++z, i += plane) {
    double ahead = in[i + plane];
    out[i] = fma(-6.0, here, in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + behind + ahead);
    behind = here;
    here = ahead;
  }
}
