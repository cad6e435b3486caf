#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using Installation = Program;

TEST_F(Installation, AnArchiveWorksAnywhereAndUsesNothingOfTheCheckout) {
  const Outcome packed = run_program(
      {{CPACK, "--config", installed_path("CPackConfig.cmake"), "-B", folder() / "packed"}});
  ASSERT_TRUE(packed.ending.succeeded()) << packed.out << packed.err;
  const Path home = write("some where/else", "").parent_path();
  const Path archive = find_paths(folder(), "packed/*.tar.gz").at(0);
  ASSERT_TRUE(run_program({{"tar", "-xf", archive, "-C", home, "--strip-components=1"}})
                  .ending.succeeded());
  for (const auto& file : std::filesystem::recursive_directory_iterator(home)) {
    EXPECT_FALSE(file.is_symlink()) << file;
    if (file.is_regular_file()) {
      EXPECT_EQ(read_file(file).find(CHECKOUT "/"), std::string::npos) << file;
    }
  }

  // Through a link, as from a folder in PATH, and with an empty cache of host builds.
  std::filesystem::create_symlink(home / "bin/kerndiff", folder() / "link");
  const Outcome ran = run_program(
      {{folder() / "link", "run", "basics/*", "--toolkit", cache_folder() / "toolkits/13.0.88",
        "--driver", "emulator", "--out", folder() / "out"},
       {"KERNDIFF_CACHE=" + (folder() / "cache").string()}});
  EXPECT_TRUE(ran.ending.succeeded()) << ran.out << ran.err;
  EXPECT_THAT(read_file(folder() / "out/results.json"), HasSubstr(home / "lib/kerndiff"));

  write("own.cu", R"(__global__ void k(int* x) { *x = 7; }
int main() { int* x; cudaMalloc(&x, 4); k<<<1, 1>>>(x); return cudaDeviceSynchronize(); })");
  const Outcome captured = run_program(
      {{folder() / "link", "capture", "--toolkit", cache_folder() / "toolkits/13.0.88", "--driver",
        "emulator", "--out", "cases", "--", "sh", "-c", "nvcc own.cu && ./a.out"},
       {"KERNDIFF_CACHE=" + (folder() / "cache").string()},
       folder()});
  EXPECT_TRUE(captured.ending.succeeded()) << captured.err;
  EXPECT_THAT(captured.err, HasSubstr("1 kernel seen, 1 captured"));
}

}  // namespace
}  // namespace kerndiff
