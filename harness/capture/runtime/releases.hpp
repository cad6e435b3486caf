#pragma once

// The functions whose exported name or parameters depend on the major release. These have the
// parameters of 13.x, and release_12.cpp and release_13.cpp export them.

#include <cstddef>

#include "harness/capture/runtime/call.hpp"

namespace kerndiff::runtime {

/// As cudaRuntimeGetVersion gives it.
extern const int runtime_version;

/// Fills the cudaDeviceProp of `runtime_version`.
cudaError_t get_device_properties(void* properties, int device);

cudaError_t advise(const void* pointer, size_t count, cudaMemoryAdvise advice,
                   cudaMemLocation location);
cudaError_t prefetch(const void* pointer, size_t count, cudaMemLocation location, unsigned flags,
                     cudaStream_t stream);
cudaError_t copy_batch(void* const* destinations, const void* const* sources, const size_t* sizes,
                       size_t count, cudaMemcpyAttributes* attributes, size_t* attribute_indices,
                       size_t attribute_count, cudaStream_t stream);

cudaError_t get_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status,
                             unsigned long long* id, cudaGraph_t* graph,
                             const cudaGraphNode_t** dependencies, const cudaGraphEdgeData** data,
                             size_t* count);
cudaError_t update_capture_dependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                        const cudaGraphEdgeData* data, size_t count,
                                        unsigned flags);

cudaError_t get_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                      cudaGraphEdgeData* data, size_t* count);
cudaError_t get_dependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* data,
                             size_t* count);
cudaError_t get_dependents(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* data,
                           size_t* count);
cudaError_t add_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                      const cudaGraphEdgeData* data, size_t count);
cudaError_t remove_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         const cudaGraphEdgeData* data, size_t count);
cudaError_t add_any_node(cudaGraphNode_t* node, cudaGraph_t graph,
                         const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* data,
                         size_t count, cudaGraphNodeParams* parameters);

}  // namespace kerndiff::runtime
