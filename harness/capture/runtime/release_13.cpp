#include "harness/capture/runtime/exports.hpp"
#include "harness/capture/runtime/releases.hpp"

namespace kerndiff::runtime {

const int runtime_version = CUDART_VERSION;

// NOLINTBEGIN(readability-identifier-naming)
EXPORT_AS(cudaGetDeviceProperties, get_device_properties)
EXPORT_AS(cudaMemAdvise, advise)
EXPORT_WITH_PER_THREAD(cudaMemPrefetchAsync, prefetch)
EXPORT_WITH_PER_THREAD(cudaMemcpyBatchAsync, copy_batch)
EXPORT_WITH_PER_THREAD(cudaStreamGetCaptureInfo, get_capture_info)
EXPORT_WITH_PER_THREAD(cudaStreamUpdateCaptureDependencies, update_capture_dependencies)
EXPORT_AS(cudaGraphGetEdges, get_edges)
EXPORT_AS(cudaGraphNodeGetDependencies, get_dependencies)
EXPORT_AS(cudaGraphNodeGetDependentNodes, get_dependents)
EXPORT_AS(cudaGraphAddDependencies, add_edges)
EXPORT_AS(cudaGraphRemoveDependencies, remove_edges)
EXPORT_AS(cudaGraphAddNode, add_any_node)
// NOLINTEND(readability-identifier-naming)

}  // namespace kerndiff::runtime
