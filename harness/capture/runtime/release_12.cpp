// In 12.x, the functions of 13.x have a suffix, and the plain names take fewer parameters.

#include <cstdint>

#include "harness/capture/runtime/exports.hpp"
#include "harness/capture/runtime/releases.hpp"

namespace kerndiff::runtime {

const int runtime_version = 12090;

namespace {

cudaMemLocation location_of(int device) {
  cudaMemLocation location{};
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}

cudaError_t advise_12(const void* pointer, size_t count, cudaMemoryAdvise advice, int device) {
  return advise(pointer, count, advice, location_of(device));
}

cudaError_t prefetch_12(const void* pointer, size_t count, int device, cudaStream_t stream) {
  return prefetch(pointer, count, location_of(device), 0, stream);
}

cudaError_t copy_batch_12(void** destinations, void** sources, size_t* sizes, size_t count,
                          cudaMemcpyAttributes* attributes, size_t* attribute_indices,
                          size_t attribute_count, size_t* failed_index, cudaStream_t stream) {
  set_if_wanted(failed_index, SIZE_MAX);
  return copy_batch(destinations, sources, sizes, count, attributes, attribute_indices,
                    attribute_count, stream);
}

cudaError_t get_capture_info_12(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                unsigned long long* id, cudaGraph_t* graph,
                                const cudaGraphNode_t** dependencies, size_t* count) {
  return get_capture_info(stream, status, id, graph, dependencies, nullptr, count);
}

cudaError_t get_capture_id_12(cudaStream_t stream, cudaStreamCaptureStatus* status,
                              unsigned long long* id) {
  return get_capture_info(stream, status, id, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t update_capture_dependencies_12(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                           size_t count, unsigned flags) {
  return update_capture_dependencies(stream, dependencies, nullptr, count, flags);
}

cudaError_t get_edges_12(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                         size_t* count) {
  return get_edges(graph, from, to, nullptr, count);
}

template <auto Get>
cudaError_t get_neighbours_12(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return Get(node, nodes, nullptr, count);
}

template <auto Change>
cudaError_t change_edges_12(cudaGraph_t graph, const cudaGraphNode_t* from,
                            const cudaGraphNode_t* to, size_t count) {
  return Change(graph, from, to, nullptr, count);
}

cudaError_t add_any_node_12(cudaGraphNode_t* node, cudaGraph_t graph,
                            const cudaGraphNode_t* dependencies, size_t count,
                            cudaGraphNodeParams* parameters) {
  return add_any_node(node, graph, dependencies, nullptr, count, parameters);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
EXPORT_AS(cudaGetDeviceProperties_v2, get_device_properties)
EXPORT_AS(cudaEventElapsedTime_v2, cudaEventElapsedTime)
EXPORT_AS(cudaMemAdvise, advise_12)
EXPORT_AS(cudaMemAdvise_v2, advise)
EXPORT_WITH_PER_THREAD(cudaMemPrefetchAsync, prefetch_12)
EXPORT_WITH_PER_THREAD(cudaMemPrefetchAsync_v2, prefetch)
EXPORT_WITH_PER_THREAD(cudaMemcpyBatchAsync, copy_batch_12)
EXPORT_WITH_PER_THREAD(cudaStreamGetCaptureInfo, get_capture_id_12)
EXPORT_WITH_PER_THREAD(cudaStreamGetCaptureInfo_v2, get_capture_info_12)
EXPORT_WITH_PER_THREAD(cudaStreamGetCaptureInfo_v3, get_capture_info)
EXPORT_WITH_PER_THREAD(cudaStreamUpdateCaptureDependencies, update_capture_dependencies_12)
EXPORT_WITH_PER_THREAD(cudaStreamUpdateCaptureDependencies_v2, update_capture_dependencies)
EXPORT_AS(cudaGraphGetEdges, get_edges_12)
EXPORT_AS(cudaGraphGetEdges_v2, get_edges)
EXPORT_AS(cudaGraphNodeGetDependencies, get_neighbours_12<get_dependencies>)
EXPORT_AS(cudaGraphNodeGetDependencies_v2, get_dependencies)
EXPORT_AS(cudaGraphNodeGetDependentNodes, get_neighbours_12<get_dependents>)
EXPORT_AS(cudaGraphNodeGetDependentNodes_v2, get_dependents)
EXPORT_AS(cudaGraphAddDependencies, change_edges_12<add_edges>)
EXPORT_AS(cudaGraphAddDependencies_v2, add_edges)
EXPORT_AS(cudaGraphRemoveDependencies, change_edges_12<remove_edges>)
EXPORT_AS(cudaGraphRemoveDependencies_v2, remove_edges)
EXPORT_AS(cudaGraphAddNode, add_any_node_12)
EXPORT_AS(cudaGraphAddNode_v2, add_any_node)
EXPORT_AS(cudaThreadExit, cudaDeviceReset)
EXPORT_AS(cudaThreadSynchronize, cudaDeviceSynchronize)
EXPORT_AS(cudaThreadGetLimit, cudaDeviceGetLimit)
EXPORT_AS(cudaThreadSetLimit, cudaDeviceSetLimit)
EXPORT_AS(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig)
EXPORT_AS(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig)
// NOLINTEND(readability-identifier-naming)

}  // namespace kerndiff::runtime
