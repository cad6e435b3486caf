#pragma once

#include <cstddef>
#include <variant>

#include "harness/capture/runtime/graph.hpp"

namespace kerndiff::runtime {

/// The node must be of that type.
template <typename Work>
Work& operation_at(cudaGraphNode_t node) {
  return required(std::get_if<Work>(&Node::at(node).operation));
}

KernelLaunch launch_of(const cudaKernelNodeParams& parameters);

void add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
              size_t count, Operation operation, const cudaGraphEdgeData* data = nullptr);

/// A node keeps its type, a kernel its launch attributes, and a child graph its topology.
void replace_operation(Node& node, Operation operation);

}  // namespace kerndiff::runtime
