#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "harness/capture/runtime/graph_memory.hpp"
#include "harness/capture/runtime/graph_nodes.hpp"
#include "harness/capture/runtime/releases.hpp"

namespace kerndiff::runtime {
namespace {

Operation operation_of(const cudaGraphNodeParams& parameters) {
  switch (parameters.type) {
    case cudaGraphNodeTypeEmpty:
      return Empty{};
    case cudaGraphNodeTypeKernel: {
      const auto& kernel = parameters.kernel;
      return launch_of({kernel.func, kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes,
                        kernel.kernelParams, kernel.extra});
    }
    case cudaGraphNodeTypeMemcpy:
      return checked(parameters.memcpy.copyParams);
    case cudaGraphNodeTypeMemset: {
      const auto& fill = parameters.memset;
      return checked(
          Fill{fill.dst, fill.pitch, fill.value, fill.elementSize, fill.width, fill.height});
    }
    case cudaGraphNodeTypeHost:
      return checked(HostCall{parameters.host.fn, parameters.host.userData});
    case cudaGraphNodeTypeGraph:
      return ChildGraph{parameters.graph.ownership == cudaGraphChildGraphOwnershipMove
                            ? take_from_program(parameters.graph.graph)
                            : Graph::at(parameters.graph.graph).clone()};
    case cudaGraphNodeTypeEventRecord:
      return EventRecord{parameters.eventRecord.event};
    case cudaGraphNodeTypeWaitEvent:
      return EventWait{parameters.eventWait.event};
    case cudaGraphNodeTypeMemAlloc: {
      const auto& memory = parameters.alloc;
      return graph_allocation(
          {memory.poolProps, memory.accessDescs, memory.accessDescCount, memory.bytesize});
    }
    case cudaGraphNodeTypeMemFree:
      return graph_release(parameters.free.dptr);
    default:
      stop_unsupported("cudaGraphNodeType " + std::to_string(parameters.type));
  }
}

void set_any_parameters(Node& node, const cudaGraphNodeParams& parameters) {
  require(
      parameters.type != cudaGraphNodeTypeMemAlloc && parameters.type != cudaGraphNodeTypeMemFree,
      cudaErrorNotSupported);
  replace_operation(node, operation_of(parameters));
}

}  // namespace

KernelLaunch launch_of(const cudaKernelNodeParams& parameters) {
  return with_arguments(
      {parameters.func, parameters.gridDim, parameters.blockDim, parameters.sharedMemBytes},
      parameters.kernelParams, parameters.extra);
}

void add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
              size_t count, Operation operation, const cudaGraphEdgeData* data) {
  require(node != nullptr);
  Graph& owner = Graph::at(graph);
  *node = owner.add(std::move(operation), owner.edges_from(dependencies, data, count)).handle();
}

void replace_operation(Node& node, Operation operation) {
  require(operation.index() == node.operation.index());
  if (const auto* child = std::get_if<ChildGraph>(&operation)) {
    Graph& current = *std::get<ChildGraph>(node.operation).graph;
    require(compare_topology(current, *child->graph).result == cudaGraphExecUpdateSuccess);
    copy_parameters(current, *child->graph);
    return;
  }
  if (auto* launch = std::get_if<KernelLaunch>(&operation)) {
    launch->attributes = std::get<KernelLaunch>(node.operation).attributes;
  }
  node.operation = std::move(operation);
}

cudaError_t add_any_node(cudaGraphNode_t* node, cudaGraph_t graph,
                         const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* data,
                         size_t count, cudaGraphNodeParams* parameters) {
  return with_graphs([&] {
    add_node(node, graph, dependencies, count, operation_of(required(parameters)), data);
    if (parameters->type == cudaGraphNodeTypeMemAlloc) {
      parameters->alloc.dptr = operation_at<Allocate>(*node).memory->parameters.dptr;
    }
  });
}

extern "C" {

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return with_graphs([&] { set_any_parameters(Node::at(node), required(parameters)); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return with_graphs(
      [&] { set_any_parameters(executable_node(executable, node), required(parameters)); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return with_graphs([&] {
    auto& launch = operation_at<KernelLaunch>(node);
    // Assigning in place keeps valid the array that an earlier call lent.
    const std::vector<void*> pointers = argument_pointers(launch);
    launch.lent_pointers.assign(pointers.begin(), pointers.end());
    required(parameters) = {const_cast<void*>(launch.kernel), launch.grid, launch.block,
                            static_cast<unsigned>(launch.shared_bytes),
                            launch.lent_pointers.data()};
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue* value) {
  return with_graphs([&] {
    const auto& attributes = operation_at<KernelLaunch>(node).attributes;
    const auto found = std::ranges::find(attributes, id, &cudaLaunchAttribute::id);
    required(value) = found != attributes.end() ? found->val : cudaLaunchAttributeValue{};
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue* value) {
  return with_graphs([&] {
    const cudaLaunchAttribute attribute{.id = id, .val = required(value)};
    auto& attributes = operation_at<KernelLaunch>(node).attributes;
    std::erase_if(attributes, [&](const auto& other) { return other.id == id; });
    attributes.push_back(attribute);
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t destination, cudaGraphNode_t source) {
  return with_graphs([&] {
    operation_at<KernelLaunch>(destination).attributes =
        operation_at<KernelLaunch>(source).attributes;
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
