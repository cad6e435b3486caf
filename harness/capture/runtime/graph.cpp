#include "harness/capture/runtime/graph.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace kerndiff::runtime {
namespace {

using ProgramGraphs = std::map<cudaGraph_t, std::shared_ptr<Graph>>;

uint64_t last_node_id = 0;

std::unordered_map<const Node*, size_t> indices_of(const Graph& graph) {
  std::unordered_map<const Node*, size_t> indices;
  for (const auto& node : graph.nodes) {
    indices.emplace(node.get(), indices.size());
  }
  return indices;
}

Graph* child_of(const Node& node) {
  const auto* child = std::get_if<ChildGraph>(&node.operation);
  return child != nullptr ? child->graph.get() : nullptr;
}

Node* find_clone(const Graph& graph, uint64_t original) {
  for (const auto& node : graph.nodes) {
    if (node->original == original) {
      return node.get();
    }
    const Graph* child = child_of(*node);
    if (Node* found = child != nullptr ? find_clone(*child, original) : nullptr) {
      return found;
    }
  }
  return nullptr;
}

}  // namespace

Node::Node(Graph& owner, Operation work)
    : graph(&owner), operation(std::move(work)), id(++last_node_id) {}

Graph::Graph() = default;

Node& Graph::add(Operation operation, std::vector<Edge> dependencies) {
  Node& node = *nodes.emplace_back(std::make_unique<Node>(*this, std::move(operation)));
  node.dependencies = std::move(dependencies);
  return node;
}

std::vector<Edge> Graph::edges_from(const cudaGraphNode_t* handles, const cudaGraphEdgeData* data,
                                    size_t count) const {
  require(count == 0 || handles != nullptr);
  std::vector<Edge> edges;
  std::set<const Node*> seen;
  for (size_t index = 0; index < count; ++index) {
    Node& from = Node::at(handles[index]);
    require(from.graph == this && seen.insert(&from).second);
    edges.push_back({&from, data != nullptr ? data[index] : cudaGraphEdgeData{}});
  }
  return edges;
}

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  copy->user_objects = user_objects;
  for (const auto& node : nodes) {
    const Graph* child = child_of(*node);
    copy->add(child != nullptr ? ChildGraph{child->clone()} : node->operation, node->dependencies)
        .original = node->id;
  }
  const auto indices = indices_of(*this);
  for (const auto& node : copy->nodes) {
    for (Edge& edge : node->dependencies) {
      edge.from = copy->nodes[indices.at(edge.from)].get();
    }
  }
  return copy;
}

Node& Graph::clone_of(const Node& original) const {
  return required(find_clone(*this, original.id));
}

std::vector<Node*> Graph::in_order() const {
  const auto indices = indices_of(*this);
  std::vector<std::vector<size_t>> dependents(nodes.size());
  std::vector<size_t> waiting_for(nodes.size());
  std::set<size_t> ready;
  for (size_t index = 0; index < nodes.size(); ++index) {
    for (const Edge& edge : nodes[index]->dependencies) {
      dependents[indices.at(edge.from)].push_back(index);
      ++waiting_for[index];
    }
    if (waiting_for[index] == 0) {
      ready.insert(index);
    }
  }
  std::vector<Node*> order;
  while (!ready.empty()) {
    const size_t next = ready.extract(ready.begin()).value();
    order.push_back(nodes[next].get());
    for (const size_t dependent : dependents[next]) {
      if (--waiting_for[dependent] == 0) {
        ready.insert(dependent);
      }
    }
  }
  require(order.size() == nodes.size());
  return order;
}

cudaGraph_t give_to_program(std::shared_ptr<Graph> graph) {
  cudaGraph_t handle = graph->handle();
  global<ProgramGraphs>()[handle] = std::move(graph);
  return handle;
}

std::shared_ptr<Graph> take_from_program(cudaGraph_t graph) {
  auto entry = global<ProgramGraphs>().extract(graph);
  require(!entry.empty());
  return std::move(entry.mapped());
}

cudaGraphExecUpdateResultInfo compare_topology(const Graph& current, const Graph& wanted) {
  if (current.nodes.size() != wanted.nodes.size()) {
    return {cudaGraphExecUpdateErrorTopologyChanged};
  }
  const auto current_indices = indices_of(current);
  const auto wanted_indices = indices_of(wanted);
  for (size_t index = 0; index < wanted.nodes.size(); ++index) {
    const Node& before = *current.nodes[index];
    const Node& after = *wanted.nodes[index];
    if (before.operation.index() != after.operation.index()) {
      return {cudaGraphExecUpdateErrorNodeTypeChanged, after.handle()};
    }
    if (before.dependencies.size() != after.dependencies.size()) {
      return {cudaGraphExecUpdateErrorTopologyChanged, after.handle()};
    }
    for (size_t edge = 0; edge < after.dependencies.size(); ++edge) {
      const Node* from = after.dependencies[edge].from;
      if (current_indices.at(before.dependencies[edge].from) != wanted_indices.at(from)) {
        return {cudaGraphExecUpdateErrorTopologyChanged, after.handle(), from->handle()};
      }
    }
    if (const Graph* child = child_of(before)) {
      const auto inside = compare_topology(*child, *child_of(after));
      if (inside.result != cudaGraphExecUpdateSuccess) {
        return inside;
      }
    }
  }
  return {cudaGraphExecUpdateSuccess};
}

void copy_parameters(Graph& current, const Graph& wanted) {
  // Launches that still run may use the earlier objects, so those are kept.
  for (const auto& object : wanted.user_objects) {
    if (!current.user_objects.contains(object)) {
      current.user_objects.insert(object);
    }
  }
  for (size_t index = 0; index < wanted.nodes.size(); ++index) {
    Node& node = *current.nodes[index];
    if (Graph* child = child_of(node)) {
      copy_parameters(*child, *child_of(*wanted.nodes[index]));
    } else {
      node.operation = wanted.nodes[index]->operation;
    }
  }
}

}  // namespace kerndiff::runtime
