#include "harness/execute/cache.hpp"

#include "harness/execute/memo.hpp"
#include "harness/support/parallel.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

TEST(Memo, MakesAValueOnceForAllThreads) {
  Memo<int> memo;
  int made = 0;
  parallel_for(64, 8, [&](std::size_t) { EXPECT_EQ(*memo.get("key", [&] { return ++made; }), 1); });
}

TEST(Memo, DropsTheLeastRecentlyUsedAndWhatItIsToldTo) {
  Memo<int> memo(2);
  int made = 0;
  const auto get = [&](const char* key) { return memo.get(key, [&] { return ++made; }); };
  get("a/1");
  const std::shared_ptr<const int> held = get("a/2");
  get("a/1");
  get("b/1");
  EXPECT_EQ(*get("a/1"), 1);
  EXPECT_EQ(*held, 2);
  memo.forget("a/");
  EXPECT_EQ(*get("b/1"), 3);
  EXPECT_EQ(*get("a/1"), 4);
  EXPECT_EQ(*get("a/2"), 5);
}

TEST(CacheKeys, CodeServesAllDriversAndAReferenceAllToolkits) {
  const Case test_case{.name = "k"};
  const Setting setting;
  const auto changes = [&](const Case& other_case, const Setting& other) {
    return std::pair(
        code_key(test_case, setting, Build::own) != code_key(other_case, other, Build::own),
        reference_key(test_case, setting, "") != reference_key(other_case, other, ""));
  };
  Case edited = test_case;
  edited.source().text = "// another";
  Case resized = test_case;
  resized.buffers.emplace_back().count = 2;
  EXPECT_EQ(changes(test_case, {.driver = {"system"}}), std::pair(false, false));
  EXPECT_EQ(changes(test_case, {.toolkit = {.nvrtc = "/other"}}), std::pair(true, false));
  EXPECT_EQ(changes(resized, setting), std::pair(false, true));
  EXPECT_EQ(changes(edited, setting), std::pair(true, true));
  EXPECT_EQ(changes(test_case, setting.with_option("-DX")), std::pair(true, true));
}

using DiskCaches = InFolder;

TEST_F(DiskCaches, ACompleteOneMakesNothing) {
  const auto get = [](const DiskCache& cache, const char* key, const char* ptx) {
    return cache.get<Compilation>(key, [&] { return Compilation{.ptx = ptx}; }).ptx;
  };
  EXPECT_EQ(get({folder()}, "case/stored", "first"), "first");
  const DiskCache complete{folder(), true};
  EXPECT_EQ(get(complete, "case/stored", "second"), "first");
  EXPECT_THAT(error_of([&] { get(complete, "case/missing", "third"); }), HasSubstr("case/missing"));
}

}  // namespace
}  // namespace kerndiff
