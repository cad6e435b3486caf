#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using Files = InFolder;

TEST_F(Files, WritingReplacesAndLeavesNothingElse) {
  write("deep/file", "old");
  EXPECT_EQ(read_file(write("deep/file", "new")), "new");
  EXPECT_THAT(find_paths(folder(), "deep/{*,.[a-z]*}"), ElementsAre(folder() / "deep/file"));
}

TEST_F(Files, ReadingNamesTheFileAndTheCause) {
  EXPECT_THAT(error_of([&] { read_file(folder() / "absent"); }),
              HasSubstr("absent: No such file or directory"));
  const Path large = write("large", std::string(mebibyte + 1, 'x'));
  EXPECT_THAT(error_of([&] { read_file(large, mebibyte); }), HasSubstr("past the limit of 1 MiB"));
}

TEST_F(Files, TheFolderOfAPatternIsNoPattern) {
  const Path file = write("odd [a] {b,c}*/one.txt", "");
  EXPECT_THAT(find_paths(file.parent_path(), "{one,two}.*"), ElementsAre(file));
}

TEST_F(Files, ALockHasOneHolderAtATime) {
  Descriptor first = try_lock(folder() / "lock");
  EXPECT_TRUE(first.is_open());
  EXPECT_FALSE(try_lock(folder() / "lock").is_open());
  first.close();
  EXPECT_TRUE(try_lock(folder() / "lock").is_open());
}

TEST_F(Files, TheCacheFollowsTheEnvironment) {
  const ScopedVariable unset("KERNDIFF_CACHE", "");
  const ScopedVariable xdg("XDG_CACHE_HOME", "/xdg");
  EXPECT_EQ(cache_folder(), "/xdg/kerndiff");
  const ScopedVariable own("KERNDIFF_CACHE", "/own");
  EXPECT_EQ(cache_folder(), "/own");
}

}  // namespace
}  // namespace kerndiff
