// kerndiff-device LIBRARY ORDINAL: takes a WorkerSetUp, opens the driver and answers with a
// Greeting. Then it loads and launches kernels until its parent is gone.

#include "harness/device/context.hpp"
#include "harness/device/driver_environment.hpp"
#include "harness/device/identification.hpp"
#include "harness/support/channel.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

void serve(const Channel& parent, Context& context) {
  const auto answer = [&](const Execution& execution) { parent.send(to_wire(execution)); };
  while (std::optional<std::string> message = parent.receive()) {
    auto request = from_wire<DeviceRequest>(std::move(*message));
    if (const auto* chunk = std::get_if<ChunkLaunch>(&request)) {
      answer(chunk->code ? context.keep(*chunk) : context.launch(*chunk));
    } else if (auto* script = std::get_if<Script>(&request)) {
      // Each step gets an answer, so that the parent knows which one hangs or crashes.
      answer(context.run(std::move(*script), [&] { answer({}); }));
    } else {
      answer(context.load(std::get<ModuleLoad>(request)));
    }
  }
}

void open_and_serve(const char* library, int ordinal) {
  const Channel parent = Channel::to_parent();
  set_driver_environment();
  try {
    const auto set_up = from_wire<WorkerSetUp>(parent.receive().value());
    if (set_up.only_identifies) {
      parent.send(to_wire(Greeting{identify(open_driver_library(library), false)}));
      return;
    }
    Context context(library, ordinal, set_up);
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
