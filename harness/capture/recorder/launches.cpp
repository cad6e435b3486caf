// The hooks of the calls that launch kernels.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/watch.hpp"
#include "harness/model/symbol_names.hpp"
#include "harness/support/files.hpp"

namespace kerndiff::capture {
namespace {

bool is_device_fault(CUresult result) {
  constexpr std::array faults{CUDA_ERROR_ILLEGAL_ADDRESS,      CUDA_ERROR_ASSERT,
                              CUDA_ERROR_HARDWARE_STACK_ERROR, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                              CUDA_ERROR_MISALIGNED_ADDRESS,   CUDA_ERROR_INVALID_ADDRESS_SPACE,
                              CUDA_ERROR_INVALID_PC,           CUDA_ERROR_LAUNCH_FAILED,
                              CUDA_ERROR_LAUNCH_TIMEOUT};
  return std::ranges::find(faults, result) != faults.end();
}

/// The emulator has run the kernel by now, but like a GPU it tells of trouble at the next wait.
void explain_outcome(const Function& function, CUstream stream) {
  const std::string message = emulator_message();
  if (message.empty()) {
    return;
  }
  const std::string kernel = spoken_name(function.symbol);
  if (KERNDIFF_DRIVER(cuStreamSynchronize)(stream) == CUDA_ERROR_NOT_SUPPORTED) {
    stop(fmt::format("the kernel {} needs a GPU: {}", kernel, message));
  }
  print_line(fmt::format("the kernel {} met a device fault: {}", kernel, message));
}

CUresult watch_launch(const Call& call, const LaunchRequest& request) {
  if (request.function == nullptr) {
    return call.proceed();
  }
  const std::shared_ptr<Function> function = function_of(request.function);
  // A launch may also give an earlier kernel's fault, which has been explained.
  static const bool is_blocking = environment("CUDA_LAUNCH_BLOCKING") == "1";
  const bool gives_own_fault =
      is_blocking &&
      !(is_emulated() && is_device_fault(KERNDIFF_DRIVER(cuStreamQuery)(request.stream)));
  LaunchWatch watch(request, *function);
  const CUresult result = call.proceed(function->symbol);
  const bool has_run = result == CUDA_SUCCESS || (gives_own_fault && is_device_fault(result));
  if (has_run) {
    explain_outcome(*function, request.stream);
  }
  watch.finish(has_run);
  return result;
}

/// The arguments that cuLaunchKernel and cuLaunchCooperativeKernel share.
LaunchRequest request_in(const Call& call) {
  const auto number = [&](std::size_t index) { return call.argument<std::uint32_t>(index); };
  return {call.argument<CUfunction>(0),
          {{number(1), number(2), number(3)}, {number(4), number(5), number(6)}, number(7)},
          call.explicit_stream(call.argument<CUstream>(8)),
          call.argument<void**>(9)};
}

CUresult launch_plainly(Call& call) {
  LaunchRequest request = request_in(call);
  request.extra = call.argument<void**>(10);
  return watch_launch(call, request);
}

CUresult launch_cooperatively(Call& call) {
  LaunchRequest request = request_in(call);
  request.launch.is_cooperative = true;
  return watch_launch(call, request);
}

Launch launch_in(const CUlaunchConfig& config) {
  Launch launch{{config.gridDimX, config.gridDimY, config.gridDimZ},
                {config.blockDimX, config.blockDimY, config.blockDimZ},
                config.sharedMemBytes};
  for (const auto& attribute : std::span(config.attrs, config.attrs ? config.numAttrs : 0)) {
    const auto& cluster = attribute.value.clusterDim;
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
      launch.is_cooperative = attribute.value.cooperative != 0;
    } else if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
      launch.cluster = {cluster.x, cluster.y, cluster.z};
    }
  }
  return launch;
}

CUresult launch_with_attributes(Call& call, const CUlaunchConfig* config, CUfunction function,
                                void** parameters, void** extra) {
  if (config == nullptr) {
    return call.proceed();
  }
  return watch_launch(call, {function, launch_in(*config), call.explicit_stream(config->hStream),
                             parameters, extra});
}

template <class Node>
void count_node(const Node& node) {
  LaunchRequest request{.function = node.func, .obstacle = Obstacle::in_graph};
  if constexpr (requires { node.kern; }) {
    request.function = node.func != nullptr ? node.func : reinterpret_cast<CUfunction>(node.kern);
  }
  LaunchWatch(request, *function_of(request.function)).finish(true);
}

template <class Node>
CUresult add_kernel_node(Call& call) {
  return call.proceed_then([&] { count_node(*call.argument<const Node*>(4)); });
}

template <std::size_t node_argument>
CUresult add_any_node(Call& call) {
  return call.proceed_then([&] {
    const auto* const node = call.argument<const CUgraphNodeParams*>(node_argument);
    if (node->type == CU_GRAPH_NODE_TYPE_KERNEL) {
      count_node(node->kernel);
    }
  });
}

CUresult set_limit(Call& call, unsigned limit) {
  return call.proceed_then([&] { note_limit(static_cast<CUlimit>(limit)); });
}

}  // namespace

std::span<const Hook> launch_hooks() {
  static constexpr std::array hooks{
      hook<launch_plainly>("cuLaunchKernel"),
      hook<launch_with_attributes>("cuLaunchKernelEx"),
      hook<launch_cooperatively>("cuLaunchCooperativeKernel"),
      hook<add_kernel_node<CUDA_KERNEL_NODE_PARAMS_v1>>("cuGraphAddKernelNode"),
      hook<add_kernel_node<CUDA_KERNEL_NODE_PARAMS_v2>>("cuGraphAddKernelNode_v2"),
      hook<add_any_node<4>>("cuGraphAddNode"),
      hook<add_any_node<5>>("cuGraphAddNode_v2"),
      hook<set_limit>("cuCtxSetLimit"),
  };
  return hooks;
}

}  // namespace kerndiff::capture
