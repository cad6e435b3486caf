// The parts of api.cu that check graphs.

cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph));
  return executable;
}

void run(cudaGraphExec_t executable) {
  OK(cudaGraphLaunch(executable, 0));
  OK(cudaDeviceSynchronize());
}

void explicit_graph() {
  int* data = zeros();
  int amount = 3, result = 0, calls = 0;
  void* arguments[] = {&data, &amount};
  cudaGraph_t graph, child, clone;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphCreate(&child, 0));

  // The nodes are made in the opposite order to that in which they must run.
  cudaGraphNode_t copy, scaling, adding, fill, host, nested;
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, &result, data, 4, cudaMemcpyDeviceToHost));
  cudaKernelNodeParams kernel{reinterpret_cast<void*>(scale), 1, 1, 0, arguments};
  OK(cudaGraphAddKernelNode(&scaling, graph, nullptr, 0, &kernel));
  kernel.func = reinterpret_cast<void*>(add);
  amount = 5;
  OK(cudaGraphAddKernelNode(&adding, graph, nullptr, 0, &kernel));
  const cudaMemsetParams two{data, 0, 2, 4, 1, 1};
  OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &two));
  const cudaGraphNode_t chain[] = {fill, adding, scaling, copy};
  OK(cudaGraphAddDependencies(graph, chain, chain + 1, nullptr, 3));
  const cudaHostNodeParams call{increment, &calls};
  OK(cudaGraphAddHostNode(&host, child, nullptr, 0, &call));
  OK(cudaGraphAddChildGraphNode(&nested, graph, &copy, 1, child));
  OK(cudaGraphDestroy(child));
  GIVES(cudaErrorInvalidValue, cudaGraphDestroy(child));
  cudaGraphExec_t executable = instantiate(graph);
  run(executable);
  CHECK(result == 21 && calls == 1);

  amount = 8;
  OK(cudaGraphExecKernelNodeSetParams(executable, adding, &kernel));
  run(executable);
  CHECK(result == 30);
  OK(cudaGraphNodeSetEnabled(executable, scaling, 0));
  run(executable);
  CHECK(result == 10);
  OK(cudaGraphKernelNodeGetParams(adding, &kernel));
  CHECK(*static_cast<int*>(kernel.kernelParams[1]) == 5);

  OK(cudaGraphClone(&clone, graph));
  cudaGraphNode_t found;
  OK(cudaGraphNodeFindInClone(&found, adding, clone));
  OK(cudaGraphDestroyNode(found));
  size_t count;
  OK(cudaGraphGetEdges(clone, nullptr, nullptr, nullptr, &count));
  CHECK(count == 2);
  cudaGraphExecUpdateResultInfo outcome;
  GIVES(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, clone, &outcome));
  CHECK(outcome.result == cudaGraphExecUpdateErrorTopologyChanged);
  OK(cudaGraphAddDependencies(graph, &copy, &fill, nullptr, 1));
  GIVES(cudaErrorInvalidValue, cudaGraphInstantiate(&executable, graph));
}

cudaGraph_t capture_diamond(int* data, int amount) {
  cudaStream_t origin = new_stream(), side = new_stream();
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  OK(cudaMemsetAsync(data, 0, 8, origin));
  OK(cudaEventRecord(event, origin));
  OK(cudaStreamWaitEvent(side, event));
  add<<<1, 1, 0, origin>>>(data, amount);
  add<<<1, 1, 0, side>>>(data + 1, amount + 1);
  OK(cudaEventRecord(event, side));
  OK(cudaStreamWaitEvent(origin, event));
  scale<<<1, 2, 0, origin>>>(data, 10);
  cudaGraph_t graph;
  OK(cudaStreamEndCapture(origin, &graph));
  cudaStreamCaptureStatus status;
  OK(cudaStreamIsCapturing(side, &status));
  CHECK(status == cudaStreamCaptureStatusNone);
  return graph;
}

void captured_graph() {
  int* data = zeros();
  cudaGraph_t graph = capture_diamond(data, 1);
  size_t nodes, edges;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
  CHECK(nodes == 4 && edges == 4 && read(data) == 0);
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  run(executable);
  CHECK(read(data) == 10 && read(data + 1) == 20);
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphExecUpdate(executable, capture_diamond(data, 4), &outcome));
  run(executable);
  CHECK(read(data) == 40 && read(data + 1) == 50);
}

void bad_captures() {
  int* data = zeros();
  cudaStream_t origin = new_stream(), side = new_stream();
  cudaEvent_t event;
  cudaGraph_t graph;
  OK(cudaEventCreate(&event));
  GIVES(cudaErrorStreamCaptureUnsupported, cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  const auto invalidates = [&](cudaError_t code, auto call) {
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    GIVES(code, call());
    GIVES(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(origin, &graph));
    CHECK(graph == nullptr);
    OK(call());
  };
  invalidates(cudaErrorStreamCaptureUnsupported, [&] { return cudaStreamSynchronize(origin); });
  invalidates(cudaErrorStreamCaptureUnsupported, [&] { return cudaMalloc(&data, 4); });
  invalidates(cudaErrorStreamCaptureImplicit, [&] { return cudaMemset(data, 0, 4); });

  OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeRelaxed));
  OK(cudaMalloc(&data, 4));
  OK(cudaEventRecord(event, origin));
  OK(cudaStreamWaitEvent(side, event));
  add<<<1, 1, 0, side>>>(data, 1);
  GIVES(cudaErrorStreamCaptureUnmatched, cudaStreamEndCapture(side, &graph));
  GIVES(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(origin, &graph));
}

void graph_memory() {
  cudaStream_t stream = new_stream();
  int *temporary, *kept;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&temporary, 4, stream));
  OK(cudaMallocAsync(&kept, 4, stream));
  OK(cudaMemsetAsync(temporary, 1, 4, stream));
  OK(cudaMemcpyAsync(kept, temporary, 4, cudaMemcpyDeviceToDevice, stream));
  OK(cudaFreeAsync(temporary, stream));
  cudaGraph_t graph;
  OK(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t executable = instantiate(graph);
  run(executable);
  GIVES(cudaErrorInvalidValue, cudaGraphLaunch(executable, stream));
  OK(cudaFree(kept));
  run(executable);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  CHECK(read(kept) == 0x01010101);
  OK(cudaFree(kept));
  size_t reserved;
  OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &reserved));
  CHECK(reserved == 0);
}

void user_objects() {
  int destroyed = 0;
  cudaGraph_t graph;
  cudaUserObject_t object;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaUserObjectCreate(&object, &destroyed, increment, 1, cudaUserObjectNoDestructorSync));
  OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  CHECK(destroyed == 0);
  OK(cudaGraphExecDestroy(executable));
  CHECK(destroyed == 1);
}
