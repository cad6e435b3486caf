// kerndiff-device LIBRARY ORDINAL: opens a driver, describes that device, and then loads and
// launches kernels until its parent is gone.

#include <cereal/types/variant.hpp>

#include "harness/device/context.hpp"
#include "harness/support/channel.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

void serve(const char* library, int ordinal) {
  const Channel parent = Channel::to_parent();
  Context context(library, ordinal);
  parent.send(to_wire(context.describe()));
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

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) {
  return kerndiff::worker_main(count, 3,
                               [&] { kerndiff::serve(arguments[1], std::stoi(arguments[2])); });
}
