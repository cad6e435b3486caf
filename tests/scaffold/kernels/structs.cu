struct Particle {
  float3 position;
  int id;
  bool is_alive;
};

struct Settings {
  char mode;
  int count;
  float3 wind;
  const float* drag;
};

__global__ void drift(Particle* particles, Settings settings, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= settings.count) return;
  Particle p = particles[i];
  if (p.is_alive) p.position.x += dt * settings.wind.y * settings.drag[i];
  p.id += settings.mode;
  particles[i] = p;
}
