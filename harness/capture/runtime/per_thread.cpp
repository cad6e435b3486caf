#include "harness/capture/runtime/exports.hpp"

// NOLINTBEGIN(readability-identifier-naming)
namespace kerndiff::runtime {

#define SYNCHRONOUS(name) EXPORT_AS(name##_ptds, PerThread<name>::call)
#include "synchronous.inc"

#define ASYNCHRONOUS(name) EXPORT_AS(name##_ptsz, PerThread<name>::call)
#include "asynchronous.inc"

EXPORT_WITH_PER_THREAD(__cudaLaunchKernel, cudaLaunchKernel)

}  // namespace kerndiff::runtime
// NOLINTEND(readability-identifier-naming)
