// Puts the whole shim before the project's warnings and lint. Nothing links to it.

#include "prelude.hpp"

#include "assert.hpp"
#include "cooperative_groups/memcpy_async.h"
#include "cooperative_groups/scan.h"
#include "cuComplex.h"
#include "cuda_fp8.h"
#include "cuda_pipeline.h"
#include "cuda_runtime.h"
#include "libcu_pipeline.hpp"
#include "math_constants.h"
#include "mma.h"
#include "nvcc/cub/cub.cuh"

template class kerndiff::shim::halves::Half<kerndiff::shim::Format::f16>;
template struct kerndiff::shim::halves::Pair<kerndiff::shim::Format::f16>;
template struct kerndiff::shim::Fp8<__NV_E4M3>;
template class kerndiff::shim::Atomic<int, int&>;
template class cuda::barrier<cuda::thread_scope_block>;
template class cuda::pipeline<cuda::thread_scope_block>;
