#include "harness/capture/runtime/stream_capture.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "harness/capture/runtime/graph.hpp"
#include "harness/capture/runtime/releases.hpp"

namespace kerndiff::runtime {
namespace {

struct Capture {
  unsigned long long id;
  cudaGraph_t graph;
  bool owns_graph;
  const void* origin;
  cudaStreamCaptureMode mode;
  std::thread::id thread;
  bool is_invalidated = false;
};

/// Where a stream or an event is in a capture: the nodes that later work depends on.
struct Frontier {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;
  std::vector<cudaGraphEdgeData> data;
  bool blocks_legacy_stream = false;

  void add(const cudaGraphNode_t* more, const cudaGraphEdgeData* more_data, size_t count) {
    for (size_t index = 0; index < count; ++index) {
      if (std::ranges::find(nodes, more[index]) == nodes.end()) {
        nodes.push_back(more[index]);
        data.push_back(more_data != nullptr ? more_data[index] : cudaGraphEdgeData{});
      }
    }
  }
};

struct Captures {
  std::map<const void*, Frontier> streams;
  std::map<CUevent, Frontier> events;
  unsigned long long last_id = 0;
};

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

/// One handle names another stream on each thread.
const void* key_of(CUstream stream) {
  return stream == cudaStreamPerThread ? static_cast<const void*>(&thread_mode) : stream;
}

Frontier* frontier_of(CUstream stream) {
  auto& streams = global<Captures>().streams;
  const auto found = streams.find(key_of(stream));
  return found == streams.end() ? nullptr : &found->second;
}

[[noreturn]] void invalidate(Capture& capture, cudaError_t error) {
  throw Failure{std::exchange(capture.is_invalidated, true) ? cudaErrorStreamCaptureInvalidated
                                                            : error};
}

Frontier& join_capture(CUstream stream, std::shared_ptr<Capture> capture) {
  unsigned flags = 0;
  DRIVER(cuStreamGetFlags)(stream, &flags);
  return global<Captures>().streams[key_of(stream)] = {
             .capture = std::move(capture),
             .blocks_legacy_stream = (flags & cudaStreamNonBlocking) == 0};
}

bool is_in_a_capture(CUstream stream) {
  const auto lock = lock_state();
  return frontier_of(stream) != nullptr;
}

void begin_capture(CUstream stream, cudaGraph_t graph, cudaStreamCaptureMode mode) {
  require(stream != nullptr, cudaErrorStreamCaptureUnsupported);
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
  require(frontier_of(stream) == nullptr, cudaErrorIllegalState);
  // The recorder must stop a program that gives the stream work through the driver API.
  reinterpret_cast<void (*)(bool (*)(CUstream))>(driver_symbol("kerndiff_watch_captured_streams"))(
      is_in_a_capture);
  const auto capture =
      std::make_shared<Capture>(Capture{++global<Captures>().last_id, graph, graph == nullptr,
                                        key_of(stream), mode, std::this_thread::get_id()});
  join_capture(stream, capture);
  if (capture->owns_graph) {
    capture->graph = give_to_program(std::make_shared<Graph>());
  }
}

/// Whether the origin stream comes after all that the other streams captured.
bool is_joined(const Frontier& origin) {
  std::set<cudaGraphNode_t> reached;
  std::vector<cudaGraphNode_t> pending = origin.nodes;
  while (!pending.empty()) {
    cudaGraphNode_t next = pending.back();
    pending.pop_back();
    if (reached.insert(next).second) {
      for (const Edge& edge : Node::at(next).dependencies) {
        pending.push_back(edge.from->handle());
      }
    }
  }
  return std::ranges::all_of(global<Captures>().streams, [&](const auto& stream) {
    return stream.second.capture != origin.capture ||
           std::ranges::all_of(stream.second.nodes,
                               [&](auto node) { return reached.contains(node); });
  });
}

void end_capture(const std::shared_ptr<Capture>& capture) {
  const auto is_in_capture = [&](const auto& entry) { return entry.second.capture == capture; };
  std::erase_if(global<Captures>().streams, is_in_capture);
  std::erase_if(global<Captures>().events, is_in_capture);
}

}  // namespace

bool is_capturing(CUstream stream) {
  const auto lock = lock_state();
  if (stream == nullptr) {
    for (const auto& [key, frontier] : global<Captures>().streams) {
      if (frontier.blocks_legacy_stream) {
        invalidate(*frontier.capture, cudaErrorStreamCaptureImplicit);
      }
    }
  }
  const Frontier* frontier = frontier_of(stream);
  require(frontier == nullptr || !frontier->capture->is_invalidated,
          cudaErrorStreamCaptureInvalidated);
  return frontier != nullptr;
}

void submit(Operation operation, CUstream stream) {
  auto lock = lock_state();
  if (!is_capturing(stream)) {
    lock.unlock();
    perform(operation, stream);
    return;
  }
  Frontier& frontier = *frontier_of(stream);
  Graph& graph = Graph::at(frontier.capture->graph);
  auto edges = graph.edges_from(frontier.nodes.data(), frontier.data.data(), frontier.nodes.size());
  frontier.nodes = {graph.add(std::move(operation), std::move(edges)).handle()};
  frontier.data = {cudaGraphEdgeData{}};
}

void forbid_capture(CUstream stream) {
  const auto lock = lock_state();
  if (is_capturing(stream)) {
    invalidate(*frontier_of(stream)->capture, cudaErrorStreamCaptureUnsupported);
  }
}

void forbid_captured_event(CUevent event) {
  const auto lock = lock_state();
  const auto& events = global<Captures>().events;
  if (events.contains(event)) {
    invalidate(*events.at(event).capture, cudaErrorCapturedEvent);
  }
}

void forbid_unsafe_call() {
  const auto lock = lock_state();
  for (const auto& [key, frontier] : global<Captures>().streams) {
    Capture& capture = *frontier.capture;
    const bool forbids = capture.thread == std::this_thread::get_id()
                             ? capture.mode != cudaStreamCaptureModeRelaxed &&
                                   thread_mode != cudaStreamCaptureModeRelaxed
                             : capture.mode == cudaStreamCaptureModeGlobal &&
                                   thread_mode == cudaStreamCaptureModeGlobal;
    if (forbids) {
      invalidate(capture, cudaErrorStreamCaptureUnsupported);
    }
  }
}

bool capture_event_record(CUevent event, CUstream stream) {
  const auto lock = lock_state();
  if (!is_capturing(stream)) {
    forget_event(event);
    return false;
  }
  require(event != nullptr, cudaErrorInvalidResourceHandle);
  global<Captures>().events[event] = *frontier_of(stream);
  return true;
}

bool capture_event_wait(CUevent event, CUstream stream) {
  const auto lock = lock_state();
  const auto& events = global<Captures>().events;
  Frontier* waiting = is_capturing(stream) ? frontier_of(stream) : nullptr;
  if (!events.contains(event)) {
    // A graph cannot wait for work outside it, but finished work needs no waiting.
    if (waiting != nullptr && DRIVER(cuEventQuery).result(event) != CUDA_SUCCESS) {
      invalidate(*waiting->capture, cudaErrorStreamCaptureIsolation);
    }
    return waiting != nullptr;
  }
  const Frontier& recorded = events.at(event);
  if (stream == nullptr) {
    invalidate(*recorded.capture, cudaErrorStreamCaptureImplicit);
  }
  if (waiting == nullptr) {
    waiting = &join_capture(stream, recorded.capture);
  } else if (waiting->capture != recorded.capture) {
    invalidate(*waiting->capture, cudaErrorStreamCaptureMerge);
  }
  waiting->add(recorded.nodes.data(), recorded.data.data(), recorded.nodes.size());
  return true;
}

void forget_stream(CUstream stream) {
  const auto lock = lock_state();
  if (const Frontier* frontier = frontier_of(stream)) {
    const auto capture = frontier->capture;
    global<Captures>().streams.erase(key_of(stream));
    if (capture->origin == key_of(stream)) {
      end_capture(capture);
    }
  }
}

void forget_event(CUevent event) {
  const auto lock = lock_state();
  global<Captures>().events.erase(event);
}

cudaError_t get_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status,
                             unsigned long long* id, cudaGraph_t* graph,
                             const cudaGraphNode_t** dependencies, const cudaGraphEdgeData** data,
                             size_t* count) {
  return with_graphs([&] {
    const Frontier* frontier = frontier_of(resolved(stream));
    required(status) = cudaStreamCaptureStatusNone;
    if (frontier != nullptr) {
      *status = frontier->capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                                  : cudaStreamCaptureStatusActive;
      set_if_wanted(id, frontier->capture->id);
      set_if_wanted(graph, frontier->capture->graph);
      set_if_wanted(dependencies, frontier->nodes.data());
      set_if_wanted(data, frontier->data.data());
      set_if_wanted(count, frontier->nodes.size());
    }
  });
}

cudaError_t update_capture_dependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                        const cudaGraphEdgeData* data, size_t count,
                                        unsigned flags) {
  return with_graphs([&] {
    require(flags <= cudaStreamSetCaptureDependencies);
    require(is_capturing(resolved(stream)), cudaErrorIllegalState);
    Frontier& frontier = *frontier_of(resolved(stream));
    Graph::at(frontier.capture->graph).edges_from(dependencies, data, count);
    // The program's lists may be the frontier's own, as get_capture_info lent them.
    Frontier updated = frontier;
    if (flags == cudaStreamSetCaptureDependencies) {
      updated.nodes.clear();
      updated.data.clear();
    }
    updated.add(dependencies, data, count);
    frontier = std::move(updated);
  });
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return with_graphs([&] { begin_capture(resolved(stream), nullptr, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* data, size_t count,
                                          cudaStreamCaptureMode mode) {
  return with_graphs([&] {
    Graph::at(graph).edges_from(dependencies, data, count);
    begin_capture(resolved(stream), graph, mode);
    frontier_of(resolved(stream))->add(dependencies, data, count);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return with_graphs([&] {
    const Frontier* frontier = frontier_of(resolved(stream));
    require(frontier != nullptr, cudaErrorIllegalState);
    const auto capture = frontier->capture;
    require(capture->origin == key_of(resolved(stream)), cudaErrorStreamCaptureUnmatched);
    require(capture->mode == cudaStreamCaptureModeRelaxed ||
                capture->thread == std::this_thread::get_id(),
            cudaErrorStreamCaptureWrongThread);
    const bool is_good = !capture->is_invalidated && is_joined(*frontier);
    end_capture(capture);
    set_if_wanted(graph, is_good ? capture->graph : nullptr);
    if (!is_good) {
      if (capture->owns_graph) {
        take_from_program(capture->graph);
      }
      invalidate(*capture, cudaErrorStreamCaptureUnjoined);
    }
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return get_capture_info(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return guarded([&] {
    require(static_cast<unsigned>(required(mode)) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, thread_mode);
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
