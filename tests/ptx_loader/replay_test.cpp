#include <gmock/gmock.h>

#include "harness/support/files.hpp"
#include "tests/ptx_loader/load_module.hpp"

namespace kerndiff::emulator::test {
namespace {

std::vector<Path> kept_inputs() {
  return find_paths(INPUTS, "*.ptx");
}

/// The first line of each input is a comment with the code and the message that it must get.
TEST(KeptInputs, GetTheAnswerThatTheyState) {
  ASSERT_FALSE(kept_inputs().empty());
  for (const Path& path : kept_inputs()) {
    const std::string text = read_file(path);
    const Load load = load_module(text);
    const std::string answer = load.message.empty() ? "loads" : load.message;
    EXPECT_EQ(text.substr(0, text.find('\n')), "// " + std::to_string(load.code) + " " + answer)
        << path;
  }
}

TEST(KeptInputs, GetAProperAnswerWhereverTheyAreCutOff) {
  for (const Path& path : kept_inputs()) {
    for (std::string text = read_file(path); !text.empty(); text.pop_back()) {
      EXPECT_NO_THROW(load_module(text)) << text;
    }
  }
}

}  // namespace
}  // namespace kerndiff::emulator::test
