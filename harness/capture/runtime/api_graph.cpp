// The structure of graphs, and the user objects that they keep alive.

#include <algorithm>
#include <fstream>
#include <map>
#include <memory>
#include <vector>

#include "harness/capture/runtime/graph.hpp"
#include "harness/capture/runtime/graph_memory.hpp"
#include "harness/capture/runtime/releases.hpp"

namespace kerndiff::runtime {
namespace {

struct Link {
  cudaGraphNode_t from;
  cudaGraphNode_t to;
  cudaGraphEdgeData data;
};

template <typename Predicate>
std::vector<Link> links_where(const Graph& graph, const Predicate& is_wanted) {
  std::vector<Link> links;
  for (const auto& node : graph.nodes) {
    for (const Edge& edge : node->dependencies) {
      const Link link{edge.from->handle(), node->handle(), edge.data};
      if (is_wanted(link)) {
        links.push_back(link);
      }
    }
  }
  return links;
}

/// Without arrays, a query gives the count. With them, it fills them, and clears what is left over.
void report_links(const std::vector<Link>& links, cudaGraphNode_t* from, cudaGraphNode_t* to,
                  cudaGraphEdgeData* data, size_t* count) {
  const size_t room = required(count);
  *count = links.size();
  if (from == nullptr && to == nullptr) {
    return;
  }
  *count = std::min(room, links.size());
  for (size_t index = 0; index < room; ++index) {
    const Link link = index < links.size() ? links[index] : Link{};
    const auto store = [&](auto* array, const auto& value) {
      if (array != nullptr) {
        array[index] = value;
      }
    };
    store(from, link.from);
    store(to, link.to);
    store(data, link.data);
  }
}

void report_nodes(const Graph& graph, bool only_roots, cudaGraphNode_t* nodes, size_t* count) {
  std::vector<Link> found;
  for (const auto& node : graph.nodes) {
    if (!only_roots || node->dependencies.empty()) {
      found.push_back({node->handle()});
    }
  }
  report_links(found, nodes, nullptr, nullptr, count);
}

bool depends_on(const Node& node, const Node& from) {
  return std::ranges::find(node.dependencies, &from, &Edge::from) != node.dependencies.end();
}

void remove_dependency(Node& node, const Node& from) {
  std::erase_if(node.dependencies, [&](const Edge& edge) { return edge.from == &from; });
}

/// Its destructor runs when neither the program nor a graph holds a reference.
struct UserObject : Handled<UserObject, cudaUserObject_t>,
                    std::enable_shared_from_this<UserObject> {
  UserObject(void* object, cudaHostFn_t function) : pointer(object), destroy(function) {}
  ~UserObject() { destroy(pointer); }

  void* pointer;
  cudaHostFn_t destroy;
  size_t program_references = 0;
  /// Set while the program holds a reference.
  std::shared_ptr<UserObject> self;

  void retain(unsigned count) {
    require(count > 0);
    program_references += count;
    self = shared_from_this();
  }

  void release(unsigned count) {
    require(count > 0 && count <= program_references);
    program_references -= count;
    if (program_references == 0) {
      const auto last = std::move(self);
    }
  }
};

}  // namespace

cudaError_t get_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                      cudaGraphEdgeData* data, size_t* count) {
  return with_graphs([&] {
    report_links(links_where(Graph::at(graph), [](const Link&) { return true; }), from, to, data,
                 count);
  });
}

cudaError_t get_dependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* data,
                             size_t* count) {
  return with_graphs([&] {
    const auto enters = [&](const Link& link) { return link.to == node; };
    report_links(links_where(*Node::at(node).graph, enters), nodes, nullptr, data, count);
  });
}

cudaError_t get_dependents(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* data,
                           size_t* count) {
  return with_graphs([&] {
    const auto leaves = [&](const Link& link) { return link.from == node; };
    report_links(links_where(*Node::at(node).graph, leaves), nullptr, nodes, data, count);
  });
}

cudaError_t add_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                      const cudaGraphEdgeData* data, size_t count) {
  return with_graphs([&] {
    require(count == 0 || (from != nullptr && to != nullptr));
    for (size_t index = 0; index < count; ++index) {
      Node& source = Node::at(from[index]);
      Node& target = Node::at(to[index]);
      require(source.graph == &Graph::at(graph) && target.graph == source.graph);
      require(&source != &target && !depends_on(target, source));
      target.dependencies.push_back({&source, data != nullptr ? data[index] : cudaGraphEdgeData{}});
    }
  });
}

cudaError_t remove_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         const cudaGraphEdgeData* /*data*/, size_t count) {
  return with_graphs([&] {
    require(count == 0 || (from != nullptr && to != nullptr));
    for (size_t index = 0; index < count; ++index) {
      Node& target = Node::at(to[index]);
      require(target.graph == &Graph::at(graph) && depends_on(target, Node::at(from[index])));
      remove_dependency(target, Node::at(from[index]));
    }
  });
}

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return with_graphs([&] {
    require(graph != nullptr && flags == 0);
    *graph = give_to_program(std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return guarded([&] {
    {
      const auto lock = lock_state();
      take_from_program(graph);
    }
    trim_graph_memory();
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return with_graphs([&] {
    require(clone != nullptr);
    *clone = give_to_program(Graph::at(graph).clone());
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return with_graphs(
      [&] { required(node) = Graph::at(clone).clone_of(Node::at(original)).handle(); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return with_graphs([&] { required(type) = type_of(Node::at(node).operation); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_graphs([&] { report_nodes(Graph::at(graph), false, nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_graphs([&] { report_nodes(Graph::at(graph), true, nodes, count); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return with_graphs([&] {
    const Node& doomed = Node::at(node);
    auto& nodes = doomed.graph->nodes;
    for (const auto& other : nodes) {
      remove_dependency(*other, doomed);
    }
    nodes.erase(std::ranges::find(nodes, node, [](const auto& other) { return other->handle(); }));
  });
}

/// The file has the nodes' types and the edges. The flags, which ask for detail, add nothing.
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return with_graphs([&] {
    static constexpr const char* types[] = {"empty",      "kernel", "memcpy",       "memset",
                                            "host",       "graph",  "event record", "event wait",
                                            "allocation", "free"};
    static_assert(std::size(types) == std::variant_size_v<Operation>);
    const auto& nodes = Graph::at(graph).nodes;
    std::ofstream file(&required(path));
    file << "digraph {\n";
    for (const auto& node : nodes) {
      file << "  " << node->id << " [label=\"" << types[node->operation.index()] << "\"];\n";
      for (const Edge& edge : node->dependencies) {
        file << "  " << edge.from->id << " -> " << node->id << ";\n";
      }
    }
    file << "}\n" << std::flush;
    require(file.good(), cudaErrorOperatingSystem);
  });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* pointer, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags) {
  return with_graphs([&] {
    require(object != nullptr && destroy != nullptr && count > 0 &&
            flags == cudaUserObjectNoDestructorSync);
    const auto made = std::make_shared<UserObject>(pointer, destroy);
    made->retain(count);
    *object = made->handle();
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return with_graphs([&] { UserObject::at(object).retain(count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return with_graphs([&] { UserObject::at(object).release(count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return with_graphs([&] {
    auto& references = Graph::at(graph).user_objects;
    const auto retained = UserObject::at(object).shared_from_this();
    require(count > 0 && flags <= cudaGraphUserObjectMove);
    if (flags == cudaGraphUserObjectMove) {
      retained->release(count);
    }
    for (unsigned index = 0; index < count; ++index) {
      references.insert(retained);
    }
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return with_graphs([&] {
    auto& references = Graph::at(graph).user_objects;
    const std::shared_ptr<void> released = UserObject::at(object).shared_from_this();
    require(count > 0 && count <= references.count(released));
    for (unsigned index = 0; index < count; ++index) {
      references.erase(references.find(released));
    }
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
