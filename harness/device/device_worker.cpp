// kerndiff-device LIBRARY ORDINAL: takes a WorkerSetUp, opens the driver and answers with a
// Greeting. Then it loads and launches kernels until its parent is gone.

#include "harness/device/context.hpp"
#include "harness/device/driver_environment.hpp"
#include "harness/support/channel.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

void serve(const Channel& parent, Context& context) {
  while (std::optional<std::string> message = parent.receive()) {
    const auto any = from_wire<DeviceRequest>(std::move(*message));
    if (const auto* chunk = std::get_if<ChunkLaunch>(&any)) {
      parent.send(to_wire(chunk->code ? context.keep(*chunk) : context.launch(*chunk)));
      continue;
    }
    const auto& request = std::get<ModuleLoad>(any);
    const Execution loaded = context.load(request);
    parent.send(to_wire(loaded));
    if (!loaded.failure && !request.kernel.empty()) {
      const Execution launched = context.launch(from_wire<KernelLaunch>(parent.receive().value()));
      parent.send(to_wire(launched));
    }
  }
}

void open_and_serve(const char* library, int ordinal) {
  const Channel parent = Channel::to_parent();
  set_driver_environment();
  try {
    Context context(library, ordinal, from_wire<WorkerSetUp>(parent.receive().value()));
    parent.send(to_wire(Greeting{context.describe()}));
    serve(parent, context);
  } catch (const CannotStart& error) {
    parent.send(to_wire(Greeting{.problem = error.problem}));
  }
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) {
  return kerndiff::worker_main(
      count, 3, [&] { kerndiff::open_and_serve(arguments[1], std::stoi(arguments[2])); });
}
