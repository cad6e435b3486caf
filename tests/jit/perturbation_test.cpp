#include "harness/jit/perturbation.hpp"

#include "tests/jit/toolkits.hpp"

namespace kerndiff {
namespace {

constexpr const char* all_arithmetic = R"cuda(
#include <cuda_bf16.h>
#include <cuda_fp16.h>
__global__ void k(float* f, double* d, __half2* h, __nv_bfloat16* b, int* n) {
  const float x = f[0], y = f[1];
  f[2] = x * y + x / y + 1 / x + sqrtf(x) * rsqrtf(y) + x / 40 - fabsf(x * 3);
  f[3] = expf(x) + logf(y) + sinf(x) * cosf(y) + tanhf(x) + powf(x, y) + erff(x);
  f[4] = x < y ? fminf(x, -y) : __saturatef(x) + floorf(y) + (float)d[1];
  d[0] = d[1] * d[2] - x;
  n[0] = (int)(x * y + 0.5f) + (x == y);
  h[0] = h[1] * h[2] + h[3];
  h[4].x = h[5].x * h[5].y - h[6].x;
  b[0] = b[1] * b[2] + b[3];
}
)cuda";

// The emulator takes more than a driver does.
TEST(Perturbation, PtxasTakesEveryCopy) {
  const Case test_case{.program = {{{"/k.cu", all_arithmetic}}, {"--use_fast_math"}}};
  for (const auto& [version, arch] : {std::pair{"12.4.127", "sm_80"}, {"13.3.33", "sm_100"}}) {
    const Compiler compiler(installed(version));
    const std::string ptx = compiler.compile(test_case, {arch}, generous, Build::uncontracted).ptx;
    for (const unsigned sample : {0, 7}) {
      for (const std::string& copy :
           {ProductPerturber(ptx).sample(sample),
            with_approximations_perturbed(ptx, fast_math_in(test_case.program.options), sample)}) {
        EXPECT_NE(copy, ptx);
        const Compilation assembled = compiler.assemble(test_case, arch, {.ptx = copy}, generous);
        EXPECT_FALSE(assembled.failure) << assembled.log;
      }
    }
  }
}

}  // namespace
}  // namespace kerndiff
