#pragma once

// Graphs live in the runtime, and the driver never sees one. A launch performs the nodes one after
// another on the stream, so the recorder sees their kernels as it sees any other. All of this needs
// the state lock.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <unordered_set>
#include <vector>

#include "harness/capture/runtime/operation.hpp"

namespace kerndiff::runtime {

/// An object whose address is its handle. The living ones are listed, so that a stale or foreign
/// handle is an error and no crash.
template <typename Object, typename Handle>
class Handled {
 public:
  Handle handle() const { return reinterpret_cast<Handle>(const_cast<Handled*>(this)); }

  static Object& at(Handle handle) {
    require(global<Living>().contains(handle));
    return static_cast<Object&>(*reinterpret_cast<Handled*>(handle));
  }

 private:
  friend Object;
  using Living = std::unordered_set<Handle>;

  Handled() { global<Living>().insert(handle()); }
  Handled(const Handled&) = delete;
  Handled& operator=(const Handled&) = delete;
  ~Handled() { global<Living>().erase(handle()); }
};

struct Node;

struct Edge {
  Node* from;
  /// Kept only to be read back. Running in order gives more than any kind of edge promises.
  cudaGraphEdgeData data;
};

struct Node : Handled<Node, cudaGraphNode_t> {
  Node(Graph& owner, Operation work);

  Graph* graph;
  Operation operation;
  std::vector<Edge> dependencies;
  uint64_t id;
  /// The id of the node that this one is a clone of.
  uint64_t original = 0;
  bool is_enabled = true;
};

struct Graph : Handled<Graph, cudaGraph_t> {
  Graph();

  /// In the order of their making.
  std::vector<std::unique_ptr<Node>> nodes;
  /// An entry for each reference to a user object.
  std::multiset<std::shared_ptr<void>> user_objects;

  Node& add(Operation operation, std::vector<Edge> dependencies);
  /// The edges from a program's list of nodes, which must be distinct and of this graph.
  std::vector<Edge> edges_from(const cudaGraphNode_t* handles, const cudaGraphEdgeData* data,
                               size_t count) const;
  /// Child graphs are cloned too.
  std::shared_ptr<Graph> clone() const;
  /// Looks in child graphs too. The clone must exist.
  Node& clone_of(const Node& original) const;
  /// Each node after its dependencies, and otherwise in the order of making. Fails on a cycle.
  std::vector<Node*> in_order() const;
};

/// Makes the graph the program's, until cudaGraphDestroy.
cudaGraph_t give_to_program(std::shared_ptr<Graph> graph);
/// Only a graph that the program owns can be taken.
std::shared_ptr<Graph> take_from_program(cudaGraph_t graph);

/// The node of an executable graph that was made from this one.
Node& executable_node(cudaGraphExec_t executable, cudaGraphNode_t node);

/// Whether the graphs differ only in parameters, or else where and how they differ.
cudaGraphExecUpdateResultInfo compare_topology(const Graph& current, const Graph& wanted);
/// The graphs must have the same topology.
void copy_parameters(Graph& current, const Graph& wanted);

template <typename Body>
cudaError_t with_graphs(const Body& body) noexcept {
  return in_context([&] {
    const auto lock = lock_state();
    body();
  });
}

}  // namespace kerndiff::runtime
