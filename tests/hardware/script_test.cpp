// ci/gpu-check itself, on a sample of its cases.

#include "tests/helpers/helpers.hpp"

#include "harness/support/process.hpp"

namespace kerndiff::hardware {
namespace {

class GpuCheck : public InFolder {
 protected:
  Outcome call(std::vector<std::string> words) const {
    const std::string script = HARDWARE_FOLDER "/../../ci/gpu-check";
    words.insert(words.begin(),
                 {script, "--build", installed_path("."), "--pack", folder() / "pack"});
    return run_program({words});
  }

  void expect_capture_to_be_compared() const {
    const Path hardware = folder() / "pack/bin/kerndiff-hardware";
    const Path gpu = folder() / "gpu";
    const Path emulator = folder() / "emulator";
    run_program({{hardware, "record", "capture", "--driver", "emulator", "--out", emulator}});
    run_program({{hardware, "record", "capture", "--driver",
                  installed_path("tests/libqueueing_gpu.so"), "--out", gpu}});
    const Outcome same = run_program({{hardware, "capture", gpu, emulator}});
    EXPECT_EQ(same.out + same.err, "capture: 30 compared, 0 passed over, 0 disagreements\n");

    for (const Path& data : find_paths(gpu, "recording/data/*")) {
      write_file(data, std::string(file_size(data), 'x'));
    }
    write_file(gpu / "output.txt", "variables: 3 wrong\n");
    const Outcome other = run_program({{hardware, "capture", gpu, emulator}});
    EXPECT_EQ(other.ending.code, 1);
    EXPECT_THAT(other.out, AllOf(HasSubstr("variables: 3 wrong"), HasSubstr("after launch 0")));
  }
};

TEST_F(GpuCheck, FitsItsLimitAndComparesWhatAStoppedDriverLeft) {
  const Outcome prepared = call({"--prepare", "--sample", "25"});
  ASSERT_TRUE(prepared.ending.succeeded()) << prepared.out << prepared.err;

  expect_capture_to_be_compared();

  // Each part is stopped as its time limit would stop it: the suite once it has some results, and
  // the long recordings at once. The emulator's side of the suite runs to its end.
  write_script("bin/timeout", R"(shift 2
    case "$*" in
      *"record probes"* | *"record unit"*) exit 124 ;;
      *finish*libmock_gpu*)
        "$@" --jobs 1 &
        for out; do :; done
        until grep -qs '"digest":' "$out/kerndiff-unfinished/journal.jsonl"; do
          kill -0 $! || exit
          sleep 0.05
        done
        kill $! && wait
        exit 124 ;;
    esac
    exec "$@")");
  const ScopedVariable path("PATH", (folder() / "bin:").string() + environment("PATH").value());
  const ScopedVariable lock("MOCK_GPU_LOCK", folder() / "lock");
  const ScopedVariable arch("MOCK_GPU_ARCH", "90");
  const ScopedVariable mood("MOCK_GPU", "slow");
  const Outcome checked =
      call({"--driver", installed_path("tests/libmock_gpu.so"), "--out", folder() / "out"});
  EXPECT_EQ(checked.ending.code, 2);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("the part 'suite' is broken or unfinished"),
                                 ::testing::ContainsRegex("suite: [1-9][0-9]* compared"),
                                 Not(HasSubstr("another process has the GPU")),
                                 Not(HasSubstr("the part 'errors'"))))
      << checked.err;
  EXPECT_TRUE(exists(folder() / "out/suite.tar.gz"));
}

}  // namespace
}  // namespace kerndiff::hardware
