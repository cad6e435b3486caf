#include <csignal>
#include <fstream>
#include <random>

#include "tests/nightly/nightly.hpp"

namespace kerndiff {
namespace {

class Resuming : public Nightly {
 protected:
  Words small_run(const std::string& out) const {
    return {"run",       write_small_cases(12),
            "--toolkit", "12.6.85,13.0.88",
            "--driver",  mock_gpu(),
            "--out",     at(out)};
  }

  std::size_t journalled(const std::string& out) const {
    std::ifstream journal(folder() / out / "kerndiff-unfinished/journal.jsonl");
    return std::count(std::istreambuf_iterator<char>(journal), {}, '\n');
  }

  /// Starts a run, and sends it a signal once `is_time`, or once it has results.
  void stop(const Words& arguments, int signal, const std::function<bool()>& is_time) {
    Child child(command(arguments));
    const Path results = Path(*(std::ranges::find(arguments, "--out") + 1)) / "results.json";
    EXPECT_TRUE(eventually([&] { return is_time() || exists(results); }));
    kill(child.id(), signal);
    child.finish({60});
  }

  Words files_in(const std::string& out) const {
    Words names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder() / out)) {
      names.push_back(entry.path().lexically_relative(folder() / out));
    }
    std::ranges::sort(names);
    return names;
  }
};

TEST_F(Resuming, ARunThatIsKilledAtSeededPointsEndsWithTheSameResults) {
  ASSERT_EQ(call(small_run("whole")).status, 1);
  const std::size_t lines = 24 + 4;  // The faults are tried twice.
  std::mt19937 random(6);
  for (const std::string out : {"a", "b", "c"}) {
    const Words again = with(small_run(out), {"--resume"});
    for (std::size_t point = random() % 8; point < lines; point += 1 + random() % 12) {
      const int signal = std::array{SIGKILL, SIGKILL, SIGINT, SIGTERM}[random() % 4];
      stop(again, signal, [&] { return journalled(out) >= point; });
    }
    EXPECT_EQ(call(again).status, 1);
    EXPECT_EQ(stored(out), stored("whole"));
    EXPECT_EQ(files_in(out), files_in("whole"));
  }
}

TEST_F(Resuming, DoesOnlyWhatIsMissing) {
  const Words arguments = with(small_run("out"), {"--retries", "0", "--resume", "-j", "1"});
  const ScopedVariable mood("MOCK_GPU", "slow");
  stop(arguments, SIGKILL, [&] { return journalled("out") >= 6; });
  const std::size_t there = journalled("out");
  const Run resumed = call(arguments);
  EXPECT_THAT(resumed.err, HasSubstr(fmt::format("Resuming: {} of 24 results are there", there)));

  const Json finished = stored("out");
  const std::string before = launches();
  EXPECT_EQ(call(arguments).out, resumed.out);
  EXPECT_EQ(launches(), before);
  EXPECT_EQ(stored("out"), finished);
  EXPECT_TRUE(exists(folder() / "out" / finished["results"][12]["artifacts"].at(0).get<Path>()));
}

TEST_F(Resuming, GoesOnInsideASweep) {
  const auto sweep = [&](const std::string& out) {
    return Words{"run",       "math/f32/erff+fast",
                 "--input",   "0.03125..1",
                 "--toolkit", "13.0.88,13.3.33",
                 "--driver",  mock_gpu(),
                 "--out",     at(out),
                 "--retries", "0",
                 "-j",        "2",
                 "--resume"};
  };
  call(sweep("whole"));
  const std::size_t all = launches().size();
  ASSERT_TRUE(stored("whole")["results"][1]["outputs"][0]["accuracy"]["drift"].is_object());
  {
    const ScopedVariable mood("MOCK_GPU", "slow");
    stop(sweep("out"), SIGKILL,
         [&] { return !find_paths(folder(), "out/kerndiff-unfinished/sweeps/*/*/*").empty(); });
  }
  ASSERT_FALSE(exists(folder() / "out/results.json"));
  std::filesystem::remove(at("launches"));
  call(sweep("out"));
  EXPECT_LT(launches().size(), all);
  EXPECT_EQ(stored("out"), stored("whole"));
}

TEST_F(Resuming, GoesOnAfterTheDiskWasFull) {
  call(small_run("whole"));
  // Past this limit a write fails, as it does on a full disk, and cuts a line short.
  Command cramped = command(small_run("out"));
  cramped.arguments.insert(cramped.arguments.begin(),
                           write_script("cramped", "trap '' XFSZ; ulimit -f 24; exec \"$@\""));
  const Outcome outcome = run_program(cramped);
  EXPECT_EQ(outcome.ending.code, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("cannot write"), HasSubstr("--resume")));
  EXPECT_THAT(call(with(small_run("out"), {"--resume"})).err, HasSubstr("Resuming"));
  EXPECT_EQ(stored("out"), stored("whole"));
}

TEST_F(Resuming, RefusesAChangedPlanAndLosesNothing) {
  const Words arguments = with(small_run("out"), {"-j", "1"});
  const ScopedVariable mood("MOCK_GPU", "slow");
  stop(arguments, SIGINT, [&] { return journalled("out") >= 2; });
  const std::size_t there = journalled("out");
  const auto refusal = [&](const Words& more) {
    const Run ran = call(with(with(arguments, {"--resume"}), more));
    EXPECT_EQ(ran.status, 2);
    return ran.err;
  };
  EXPECT_THAT(refusal({"--toolkit", "13.3.33"}),
              HasSubstr("the plan has changed: as its toolkits it has 12.6.85, 13.0.88, not"));
  EXPECT_THAT(refusal({"--depth", "full"}), HasSubstr("as its depth it has quick, not full"));
  EXPECT_THAT(refusal({"--shard", "1/2"}), HasSubstr("as its shard it has 1/1, not 1/2"));
  {
    const ScopedVariable models("MOCK_GPU_MODELS", "Another");
    EXPECT_THAT(refusal({}), HasSubstr("as its devices it has Mock GPU, not Another"));
  }
  write_small_case("c0", "+1");
  EXPECT_THAT(refusal({}), HasSubstr("as its cases it has 12 cases with the digest"));
  EXPECT_EQ(journalled("out"), there);

  EXPECT_THAT(call(arguments).err, HasSubstr("It is now in " + at("out/kerndiff-earlier-1")));
  EXPECT_THAT(call(with(small_run("out/kerndiff-earlier-1"), {"--resume"})).err,
              HasSubstr("Resuming"));
}

TEST_F(Resuming, NotWhileTheRunIsAlive) {
  const ScopedVariable gate("MOCK_GPU_GATE", at("never"));
  const Child first(command(small_run("out")));
  ASSERT_TRUE(eventually([&] { return !launches().empty(); }));
  EXPECT_THAT(call(with(small_run("out"), {"--resume"})).err, HasSubstr("another run is writing"));
}

}  // namespace
}  // namespace kerndiff
