// Programs that check the runtime API from the inside, built and run as a user's would be.

#include <string>
#include <vector>

#include "harness/capture/nvcc/stand_in.hpp"
#include "harness/support/process.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff::capture {
namespace {

std::string source(const std::string& name) {
  return Path(PROGRAMS) / name;
}

class Runtime : public InFolder {
 protected:
  /// The stand-in goes into a cache of the test's own.
  void use_release(const Version& release) {
    const Toolkit toolkit = ToolkitCache().find(release).value();
    const ScopedVariable cache("KERNDIFF_CACHE", folder() / "cache");
    stand_in_ = prepare_stand_in(toolkit, "g++");
  }

  std::string in_toolkit(const std::string& name) const { return stand_in_.folder / name; }

  Outcome run(const std::vector<std::string>& arguments) const {
    return run_program({arguments, stand_in_.environment, folder()}, {.seconds = 600});
  }

  void build(std::vector<std::string> command) const {
    command.insert(command.end(), {"-o", "program"});
    const Outcome outcome = run(command);
    ASSERT_TRUE(outcome.ending.succeeded()) << outcome.out << outcome.err;
  }

  Outcome run_part(const std::string& part) const { return run({folder() / "program", part}); }

  void expect_ok(const std::string& part = "") const {
    const Outcome outcome = run_part(part);
    EXPECT_EQ(outcome.out, "ok\n") << part << ": " << outcome.err;
    EXPECT_TRUE(outcome.ending.succeeded()) << part << ": " << describe(outcome.ending);
  }

  void expect_stop(const std::string& part, const std::string& line) const {
    const Outcome outcome = run_part(part);
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(outcome.err, "kerndiff: " + line + "\n");
    EXPECT_FALSE(outcome.ending.succeeded());
  }

 private:
  StandIn stand_in_;
};

TEST_F(Runtime, DoesWhatTheApiDocumentsAndStopsAtTheRest) {
  use_release({{13, 0, 88}});
  ASSERT_NO_FATAL_FAILURE(build({in_toolkit("bin/nvcc"), source("api.cu"), "-lcuda"}));
  for (const char* part :
       {"devices", "memory", "boxes", "symbols", "streams", "launches", "errors", "threads",
        "driver_contexts", "static_destructor", "explicit_graph", "captured_graph", "bad_captures",
        "graph_memory", "user_objects", "textures"}) {
    expect_ok(part);
  }
  expect_stop("array", "cudaMallocMipmappedArray is not supported by kerndiff's CUDA runtime");
  expect_stop("driver_call_in_capture",
              "cuMemsetD8Async cannot add to a stream capture that the runtime API began");
}

TEST_F(Runtime, RunsCubWithADefaultStreamForEachThread) {
  use_release({{13, 1, 80}});
  ASSERT_NO_FATAL_FAILURE(
      build({in_toolkit("bin/nvcc"), "--default-stream=per-thread", source("algorithms.cu")}));
  expect_ok();
}

TEST_F(Runtime, RunsLaunchesFromTheDeviceAndGridBarriers) {
  use_release({{13, 0, 88}});
  ASSERT_NO_FATAL_FAILURE(
      build({in_toolkit("bin/nvcc"), "-rdc=true", source("grids.cu"), "-lcudadevrt"}));
  expect_ok();
}

TEST_F(Runtime, HasTheLayoutsAndParametersOfRelease12) {
  use_release({{12, 6, 85}});
  ASSERT_NO_FATAL_FAILURE(
      build({"g++", "-I", in_toolkit("include"), "-xc++", source("release_12.cu"), "-xnone",
             in_toolkit("lib64/libcudart.so")}));
  expect_ok();
}

}  // namespace
}  // namespace kerndiff::capture
