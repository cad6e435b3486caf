// Executable graphs.

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "harness/capture/runtime/graph.hpp"
#include "harness/capture/runtime/graph_memory.hpp"
#include "harness/capture/runtime/stream_capture.hpp"

namespace kerndiff::runtime {
namespace {

struct Executable : Handled<Executable, cudaGraphExec_t> {
  Executable(std::shared_ptr<Graph> clone, unsigned long long with_flags)
      : graph(std::move(clone)), flags(with_flags) {}

  std::shared_ptr<Graph> graph;
  unsigned long long flags;
  /// The id of the stream of the latest launch.
  std::optional<unsigned long long> stream;
};

void append_operations(const Graph& graph, std::vector<Operation>& operations) {
  for (const Node* node : graph.in_order()) {
    if (const auto* child = std::get_if<ChildGraph>(&node->operation)) {
      append_operations(*child->graph, operations);
    } else if (node->is_enabled) {
      operations.push_back(node->operation);
    }
  }
}

/// Fails if the graph or one inside it has a cycle.
std::vector<Operation> operations_of(const Graph& graph) {
  std::vector<Operation> operations;
  append_operations(graph, operations);
  return operations;
}

Node& switchable_node(cudaGraphExec_t executable, cudaGraphNode_t node) {
  Node& found = executable_node(executable, node);
  const cudaGraphNodeType type = type_of(found.operation);
  require(type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy ||
          type == cudaGraphNodeTypeMemset);
  return found;
}

}  // namespace

Node& executable_node(cudaGraphExec_t executable, cudaGraphNode_t node) {
  return Executable::at(executable).graph->clone_of(Node::at(node));
}

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return with_graphs([&] {
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) {
      stop_unsupported("cudaGraphInstantiateFlagDeviceLaunch");
    }
    require(executable != nullptr);
    operations_of(Graph::at(graph));
    *executable = (new Executable(Graph::at(graph).clone(), flags))->handle();
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return guarded([&] {
    const cudaError_t error = cudaGraphInstantiate(executable, graph, required(parameters).flags);
    parameters->errNode_out = nullptr;
    parameters->result_out =
        error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
    require(error == cudaSuccess, error);
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return with_graphs([&] {
    required(flags) = Executable::at(executable).flags & ~cudaGraphInstantiateFlagUpload;
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return with_graphs([&] {
    Graph& current = *Executable::at(executable).graph;
    required(outcome) = compare_topology(current, Graph::at(graph));
    require(outcome->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    copy_parameters(current, Graph::at(graph));
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return with_graphs([&] { switchable_node(executable, node).is_enabled = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* is_enabled) {
  return with_graphs(
      [&] { required(is_enabled) = switchable_node(executable, node).is_enabled ? 1 : 0; });
}

/// The device holds no form of a graph, so there is only the handle to check.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/) {
  return with_graphs([&] { Executable::at(executable); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return guarded([&] {
    activate_context();
    forbid_capture(resolved(stream));
    unsigned long long stream_id = 0;
    DRIVER(cuStreamGetId)(resolved(stream), &stream_id);
    auto lock = lock_state();
    Executable& launched = Executable::at(executable);
    const std::vector<Operation> operations = operations_of(*launched.graph);
    account_for_launch(operations,
                       (launched.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
    const auto earlier = std::exchange(launched.stream, stream_id);
    lock.unlock();
    // A launch follows the graph's earlier ones, whichever stream had them.
    if (earlier && *earlier != stream_id) {
      DRIVER(cuCtxSynchronize)();
    }
    for (const Operation& operation : operations) {
      perform(operation, resolved(stream));
    }
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return guarded([&] {
    auto lock = lock_state();
    const Executable& doomed = Executable::at(executable);
    // User objects must outlive the launches that are still running.
    if (doomed.stream && !doomed.graph->user_objects.empty()) {
      lock.unlock();
      DRIVER(cuCtxSynchronize).result();
      lock.lock();
    }
    delete &Executable::at(executable);
    lock.unlock();
    trim_graph_memory();
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
