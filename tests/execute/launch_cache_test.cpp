#include "harness/execute/launch_cache.hpp"

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

class SharedLaunches : public testing::Test {
 protected:
  /// Whether the device was asked.
  bool launches(std::string_view body) {
    const std::string ptx = ".entry k() {\n" + std::string(body) + "\n}\n";
    bool is_asked = false;
    const auto launch = [&] {
      is_asked = true;
      return answer;
    };
    const Execution execution =
        cache.get({test_case, setting, {{"k"}}, inputs, ptx}, launch, [&] { return loaded; });
    EXPECT_EQ(execution.instructions, answer.instructions);
    return is_asked;
  }

  LaunchCache cache{8};
  Case test_case{.name = "k", .program = {{{"/k.cu", ""}}}};
  Setting setting{.target = {"sm_80"}};
  std::vector<Buffer> inputs{Buffer::filled(ScalarType::u32, 1)};
  Execution answer{.instructions = 5};
  Execution loaded;
};

TEST_F(SharedLaunches, EqualCodeOnEqualInputsAndTheSameCardRunsOnce) {
  EXPECT_TRUE(launches("add.u32 %r1, %r2, 1;"));
  EXPECT_FALSE(launches("// Another banner\nadd.u32 %r1, %r2, 1;"));
  EXPECT_TRUE(launches("add.u32 %r1, %r2, 2;"));
  inputs[0].bytes[0] ^= 1;
  EXPECT_TRUE(launches("add.u32 %r1, %r2, 1;"));
  setting.driver.name = "emulator:sm_90";
  EXPECT_TRUE(launches("add.u32 %r1, %r2, 1;"));
  cache.forget("");
  EXPECT_TRUE(launches("add.u32 %r1, %r2, 1;"));
}

TEST_F(SharedLaunches, PtxThatDoesNotLoadGetsNoOthersLaunch) {
  EXPECT_TRUE(launches("ret;"));
  loaded.failure = Failure{};
  EXPECT_TRUE(launches("ret;"));
}

TEST_F(SharedLaunches, ALaunchWhoseWordsNameLinesIsRepeated) {
  answer.hazard = "line 7 races";
  EXPECT_TRUE(launches("ret;"));
  EXPECT_TRUE(launches("ret;"));
}

}  // namespace
}  // namespace kerndiff
