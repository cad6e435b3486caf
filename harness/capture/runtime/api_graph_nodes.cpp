// The nodes of each type: adding them, and reading and changing their parameters.

#include "harness/capture/runtime/graph_memory.hpp"
#include "harness/capture/runtime/graph_nodes.hpp"

namespace kerndiff::runtime {

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return with_graphs(
      [&] { add_node(node, graph, dependencies, count, launch_of(required(parameters))); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return with_graphs([&] { replace_operation(Node::at(node), launch_of(required(parameters))); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return with_graphs([&] {
    replace_operation(executable_node(executable, node), launch_of(required(parameters)));
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return with_graphs(
      [&] { add_node(node, graph, dependencies, count, checked(required(parameters))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return with_graphs([&] { replace_operation(Node::at(node), checked(required(parameters))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return with_graphs(
      [&] { replace_operation(executable_node(executable, node), checked(required(parameters))); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return with_graphs([&] { required(parameters) = operation_at<Copy>(node); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemsetParams* parameters) {
  return with_graphs(
      [&] { add_node(node, graph, dependencies, count, checked(required(parameters))); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return with_graphs([&] { replace_operation(Node::at(node), checked(required(parameters))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return with_graphs(
      [&] { replace_operation(executable_node(executable, node), checked(required(parameters))); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return with_graphs([&] { required(parameters) = operation_at<Fill>(node); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* dependencies, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return with_graphs(
      [&] { add_node(node, graph, dependencies, count, checked(required(parameters))); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return with_graphs([&] { replace_operation(Node::at(node), checked(required(parameters))); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return with_graphs(
      [&] { replace_operation(executable_node(executable, node), checked(required(parameters))); });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return with_graphs([&] { required(parameters) = operation_at<HostCall>(node); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     void* destination, const void* source, size_t size,
                                     cudaMemcpyKind kind) {
  return with_graphs([&] {
    add_node(node, graph, dependencies, count, linear_copy(destination, source, size, kind));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* destination,
                                           const void* source, size_t size, cudaMemcpyKind kind) {
  return with_graphs(
      [&] { replace_operation(Node::at(node), linear_copy(destination, source, size, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* destination, const void* source, size_t size,
                                               cudaMemcpyKind kind) {
  return with_graphs([&] {
    replace_operation(executable_node(executable, node),
                      linear_copy(destination, source, size, kind));
  });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count,
                                           const void* symbol, const void* source, size_t size,
                                           size_t offset, cudaMemcpyKind kind) {
  return with_graphs([&] {
    add_node(node, graph, dependencies, count, copy_to_symbol(symbol, source, size, offset, kind));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* source, size_t size, size_t offset,
                                                 cudaMemcpyKind kind) {
  return with_graphs([&] {
    replace_operation(Node::at(node), copy_to_symbol(symbol, source, size, offset, kind));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable,
                                                     cudaGraphNode_t node, const void* symbol,
                                                     const void* source, size_t size, size_t offset,
                                                     cudaMemcpyKind kind) {
  return with_graphs([&] {
    replace_operation(executable_node(executable, node),
                      copy_to_symbol(symbol, source, size, offset, kind));
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count,
                                             void* destination, const void* symbol, size_t size,
                                             size_t offset, cudaMemcpyKind kind) {
  return with_graphs([&] {
    add_node(node, graph, dependencies, count,
             copy_from_symbol(destination, symbol, size, offset, kind));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* destination,
                                                   const void* symbol, size_t size, size_t offset,
                                                   cudaMemcpyKind kind) {
  return with_graphs([&] {
    replace_operation(Node::at(node), copy_from_symbol(destination, symbol, size, offset, kind));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                       cudaGraphNode_t node, void* destination,
                                                       const void* symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind) {
  return with_graphs([&] {
    replace_operation(executable_node(executable, node),
                      copy_from_symbol(destination, symbol, size, offset, kind));
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* dependencies, size_t count,
                                        cudaEvent_t event) {
  return with_graphs([&] { add_node(node, graph, dependencies, count, EventRecord{event}); });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return with_graphs([&] { replace_operation(Node::at(node), EventRecord{event}); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return with_graphs(
      [&] { replace_operation(executable_node(executable, node), EventRecord{event}); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return with_graphs([&] { required(event) = operation_at<EventRecord>(node).event; });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* dependencies, size_t count,
                                      cudaEvent_t event) {
  return with_graphs([&] { add_node(node, graph, dependencies, count, EventWait{event}); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return with_graphs([&] { replace_operation(Node::at(node), EventWait{event}); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return with_graphs(
      [&] { replace_operation(executable_node(executable, node), EventWait{event}); });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return with_graphs([&] { required(event) = operation_at<EventWait>(node).event; });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* dependencies, size_t count) {
  return with_graphs([&] { add_node(node, graph, dependencies, count, Empty{}); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* dependencies, size_t count,
                                       cudaGraph_t child) {
  return with_graphs(
      [&] { add_node(node, graph, dependencies, count, ChildGraph{Graph::at(child).clone()}); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return with_graphs([&] { required(child) = operation_at<ChildGraph>(node).graph->handle(); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return with_graphs([&] {
    replace_operation(executable_node(executable, node), ChildGraph{Graph::at(child).clone()});
  });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return with_graphs([&] {
    const Allocate allocation = graph_allocation(required(parameters));
    add_node(node, graph, dependencies, count, allocation);
    parameters->dptr = allocation.memory->parameters.dptr;
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* parameters) {
  return with_graphs(
      [&] { required(parameters) = operation_at<Allocate>(node).memory->parameters; });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, size_t count,
                                    void* address) {
  return with_graphs([&] { add_node(node, graph, dependencies, count, graph_release(address)); });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* address) {
  return with_graphs([&] {
    required(static_cast<void**>(address)) = operation_at<Release>(node).memory->parameters.dptr;
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
