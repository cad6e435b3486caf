#include "harness/case/nvcc_command.hpp"
#include "harness/case/nvcc_targets.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::string chosen(const std::string& command, int device) {
  std::vector<std::string> words = words_in(command);
  return choose_target(take_targets(words), {device}).text();
}

TEST(NvccTargets, TheNewestThatRunsIsChosenAndElseTheOldest) {
  const std::string several =
      "-gencode arch=compute_75,code=sm_75 --generate-code=code=[sm_89],arch=compute_86 "
      "-gencode=arch=compute_90a,code=sm_90a -gencode arch=compute_100f,code=sm_100";
  EXPECT_EQ(chosen(several, 70), "75");
  EXPECT_EQ(chosen(several, 80), "75");
  EXPECT_EQ(chosen(several, 89), "86");
  EXPECT_EQ(chosen(several, 90), "90a");
  EXPECT_EQ(chosen(several, 103), "100f");
  EXPECT_EQ(chosen(several, 120), "86");
  for (const char* any : {"", "-arch=native", "-arch all", "--gpu-architecture=all-major"}) {
    EXPECT_EQ(chosen(any, 89), "89") << any;
  }
}

TEST(NvccTargets, AnotherToolsOptionStays) {
  std::vector<std::string> words =
      words_in("-Xptxas -arch=sm_90 -arch compute_75 -code=sm_75 a.cu");
  EXPECT_EQ(take_targets(words).sources.size(), 1);
  EXPECT_THAT(words, ElementsAre("-Xptxas", "-arch=sm_90", "a.cu"));
}

}  // namespace
}  // namespace kerndiff
