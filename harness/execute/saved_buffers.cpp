#include "harness/execute/saved_buffers.hpp"

#include "harness/case/npy.hpp"

namespace kerndiff {

SavedBuffers save_buffers(const Trial& trial, std::span<const Buffer> observed) {
  SavedBuffers files;
  const std::vector<ExpectedBuffer>& expected = trial.expectation.buffers;
  for (std::size_t position = 0; position < trial.inputs.size(); ++position) {
    const BufferSpec& argument = trial.test_case.buffers[position];
    const auto save = [&](const char* role, const Buffer& values) {
      files[argument.name + '.' + role + ".npy"] = to_npy(values, argument.shape);
    };
    const bool is_output = position < expected.size() && expected[position].is_output;
    if (argument.has_input()) {
      save("input", trial.inputs[position]);
    }
    if (is_output) {
      save("expected", expected[position].values);
    }
    if (position < observed.size() && (is_output || observed[position] != trial.inputs[position])) {
      save("observed", observed[position]);
    }
  }
  return files;
}

}  // namespace kerndiff
