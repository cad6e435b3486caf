#include "harness/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>

#include <atomic>
#include <thread>

#include "harness/support/error.hpp"
#include "harness/support/fork_server.hpp"
#include "harness/support/parallel.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

TEST(Process, PassesArgumentsAsTheyAreAndCapturesBothStreams) {
  const Outcome outcome = run_program(
      {{"sh", "-c", R"(printf %s "$1"; echo "$GREETING" >&2; exit 7)", "sh", "a b; $(c)"},
       {"GREETING=hello"}});
  EXPECT_EQ(outcome.out, "a b; $(c)");
  EXPECT_EQ(outcome.err, "hello\n");
  EXPECT_EQ(describe(outcome.ending), "exited with status 7");
}

TEST(Process, OutlivesTheThreadThatStartedIt) {
  std::optional<Child> child;
  std::thread([&] { child.emplace(Command{{"sh", "-c", "sleep 0.2; echo alive"}}); }).join();
  EXPECT_EQ(child->finish({}).out, "alive\n");
}

TEST(Process, NamesAMissingProgram) {
  EXPECT_EQ(error_of([] { run_program({{"no-such-program"}}); }),
            "cannot run no-such-program: there is no such program");
}

TEST(Process, ATimeoutAlsoEndsWhatTheChildStarted) {
  const std::string mark = fmt::format("KERNDIFF_TEST_MARK={}", getpid());
  const Outcome outcome = run_program({{"sh", "-c", "sleep 600 & sleep 600"}, {mark}}, {0.3});
  EXPECT_EQ(describe(outcome.ending), "ran past the limit of 0.3 s");
  EXPECT_TRUE(eventually([&] { return processes_with(mark).empty(); }));
}

// A tracer that never waits keeps a dead process from its parent, much as a wedged driver does.
TEST(Process, OneThatOutlivesItsKillIsLeftBehind) {
  Child child([] {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    if (const pid_t traced = getpid(); fork() == 0) {
      const bool holds = ptrace(PTRACE_SEIZE, traced, nullptr, nullptr) == 0;
      const Channel test = Channel::to_parent();
      test.send(holds ? "held" : "");
      test.receive();
      _exit(0);
    }
    pause();
  });
  if (child.receive({60}).reply != "held") {
    GTEST_SKIP() << "tracing is not allowed here";
  }
  EXPECT_FALSE(child.end());
  child.channel().send("let go");
}

class MoodyServer : public ::testing::Test {
 protected:
  Outcome call(const std::string& request, const Limits& limits = {.seconds = 60}) {
    Outcome outcome = server_.call(request, limits);
    EXPECT_EQ(server_.call("still there", {}).reply, "still there");
    return outcome;
  }

 private:
  ForkServer server_{Command{{installed_path("tests/moody_server"), "serve"}}};
};

TEST_F(MoodyServer, GivesEachRequestAFreshProcess) {
  EXPECT_EQ(call("count").reply, "1");
  EXPECT_EQ(call("count").reply, "1");
}

TEST_F(MoodyServer, CarriesLargeMessagesFromSeveralThreads) {
  parallel_for(8, 4, [&](std::size_t index) {
    const std::string message(3 * mebibyte, static_cast<char>(index));
    EXPECT_TRUE(call(message).reply == message);
  });
}

TEST_F(MoodyServer, ReportsACrash) {
  const Outcome outcome = call("crash");
  EXPECT_FALSE(outcome.reply);
  EXPECT_EQ(describe(outcome.ending), "died of SIGSEGV");
}

TEST_F(MoodyServer, ReportsAnExitWithItsLastWords) {
  const Outcome outcome = call("exit");
  EXPECT_EQ(code_of(outcome.ending), "exit 3");
  EXPECT_EQ(outcome.err, "last words");
}

TEST_F(MoodyServer, EndsAHang) {
  EXPECT_EQ(call("hang", {.seconds = 0.2}).ending.kind, Ending::Kind::timed_out);
}

TEST_F(MoodyServer, EndsEndlessOutputAndKeepsOnlyItsStart) {
  const Outcome outcome = call("chatter", {.seconds = 1});
  EXPECT_EQ(outcome.ending.kind, Ending::Kind::timed_out);
  EXPECT_THAT(outcome.out, StartsWith("on and on\n"));
  EXPECT_LE(outcome.out.size(), mebibyte);
}

TEST_F(MoodyServer, EndsAProcessThatOutgrowsItsMemory) {
  EXPECT_EQ(describe(call("grow", {60, 64 * mebibyte}).ending), "grew past the limit of 64 MiB");
}

using ForkOutput = InFolder;

TEST_F(ForkOutput, GoesToTheFileGivenAndEndsAtItsLimit) {
  const ForkServer server(Command{{installed_path("tests/moody_server"), "serve"}});
  const Path path = write("output", "");
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  EXPECT_EQ(server.call("exit", {60}, &file).err, "");
  EXPECT_EQ(read_file(path), "last words");
  std::filesystem::resize_file(path, 1023 * mebibyte);  // Sparse.
  EXPECT_EQ(code_of(server.call("chatter", {60}, &file).ending), "SIGXFSZ");
}

TEST(ForkServer, ThrowsTheComplaintOfAServerThatCannotStart) {
  const Command command{{installed_path("tests/moody_server"), "refuse"}};
  EXPECT_EQ(error_of([&] { const ForkServer server(command); }), "not today");
}

TEST(Parallel, CallsEachIndexOnceAndPassesOnAFailure) {
  std::atomic<std::size_t> sum = 0;
  parallel_for(100, 3, [&](std::size_t index) { sum += index + 1; });
  EXPECT_EQ(sum, 5050);
  const auto fail = [](std::size_t /*index*/) { throw Error("broken"); };
  EXPECT_EQ(error_of([&] { parallel_for(100, 3, fail); }), "broken");
}

}  // namespace
}  // namespace kerndiff
