#include "harness/support/text.hpp"
#include "tests/nightly/nightly.hpp"

namespace kerndiff {
namespace {

class GitBisect : public Nightly {
 protected:
  std::string git(const Words& arguments) const {
    const Outcome outcome = run_program(
        {with({"git", "-C", at("cases"), "-c", "user.name=test", "-c", "user.email="}, arguments),
         {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}});
    EXPECT_TRUE(outcome.ending.succeeded()) << outcome.out << outcome.err;
    return outcome.out;
  }

  int status(const Words& more = {}) {
    return run(with({at("cases"), "--git-bisect"}, more)).status;
  }
};

TEST_F(GitBisect, FindsTheFirstBadCommitPastOnesThatCannotBeTested) {
  write_small_case("k");
  git({"init", "--quiet"});
  // The middle commit does not compile, and would be blamed if it counted as bad.
  for (const char* value : {"1", "+1", "1 + 0", "1 +", "0 + 1", "2", "+2"}) {
    write_small_case("k", value);
    git({"add", "."});
    git({"commit", "--quiet", "--message", std::string("Store ") + value});
  }
  git({"bisect", "start", "HEAD", "HEAD~6"});
  const std::string log = git(with(
      {"bisect", "run"}, command({"run", "k.json", "--toolkit", "13.0.88", "--driver", "emulator",
                                  "--git-bisect", "--out", at("out"), "--overwrite"})
                             .arguments));
  EXPECT_THAT(log, HasSubstr("For git bisect this commit is untestable: k: fail: k.cu"));
  EXPECT_THAT(log, HasSubstr("is the first bad commit"));
  EXPECT_EQ(git({"log", "-1", "--format=%s", "refs/bisect/bad"}), "Store 2\n");
}

TEST_F(GitBisect, GivesTheStatusesThatItNeeds) {
  write_small_case("k");
  EXPECT_EQ(status(), 0);
  EXPECT_EQ(status({"--route", "cubin"}), 125);
  for (const Words& mistake : std::vector<Words>{
           {"--no-such-flag"}, {"--toolkit", "9.9"}, {"--driver", "none"}, {"--symptom", "("}}) {
    EXPECT_EQ(status(mistake), 128) << mistake[0];
  }
  write_small_case("k", "2");
  EXPECT_EQ(status(), 1);
  EXPECT_EQ(status({"--symptom", "^crash"}), 125);
  write_small_case("k", "undefined_name");
  EXPECT_EQ(status(), 125);
  EXPECT_EQ(status({"--symptom", "undefined_name"}), 1);
  write("cases/k.json", replaced(read_file(at("cases/k.json")), R"("expected": [1])",
                                 R"("count": 1, "reference": "1 +")"));
  EXPECT_EQ(status(), 125);
  write("cases/k.json", "{");
  EXPECT_EQ(status(), 125);
  EXPECT_EQ(run({"faults/cluster_pointer_segv", "--toolkit", "13.1.80", "--git-bisect"}).status, 1);
}

}  // namespace
}  // namespace kerndiff
