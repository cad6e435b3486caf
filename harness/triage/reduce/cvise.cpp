#include "harness/triage/reduce/cvise.hpp"

#include <poll.h>
#include <re2/re2.h>

#include <atomic>
#include <csignal>

#include "harness/support/error.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/reduce/protocol.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

/// C-Vise's C++ passes go by the extension.
constexpr const char* candidate_name = "candidate.cpp";

/// Lets those passes parse CUDA. It is there only while they run, and no compiler sees it.
constexpr std::string_view cuda_header = "#include \"kerndiff_cuda.h\"\n";

/// C-Vise hands the path of its test to a shell, and a socket's path must be short.
Path plain_temporary_folder() {
  static const RE2 plain(R"(/[\w./-]{0,48})");
  const std::string folder = environment("TMPDIR").value_or("");
  return RE2::FullMatch(folder, plain) ? folder : "/tmp";
}

Descriptor listen_at(const Path& path) {
  Descriptor listener(
      checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "open a socket"));
  const sockaddr_un address = socket_address(path);
  checked(bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
          "make the socket " + path.string());
  checked(listen(listener.get(), SOMAXCONN), "listen on a socket");
  return listener;
}

bool is_ready(int descriptor, int milliseconds) {
  pollfd watched{descriptor, POLLIN, 0};
  return poll(&watched, 1, milliseconds) > 0;
}

void serve(const Descriptor& listener, const TextTest& test, const std::atomic<bool>& is_over) {
  while (!is_over) {
    throw_if_interrupted();
    if (!is_ready(listener.get(), poll_interval_ms)) {
      continue;
    }
    const int connection = accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC);
    const Channel channel{Descriptor(connection)};
    if (const auto text = connection < 0 ? std::nullopt : channel.receive()) {
      // The test sends nothing more, so only its end makes the socket ready.
      const auto is_wanted = [&] { return !is_ready(connection, 0); };
      channel.send(test(replaced(*text, cuda_header, ""), is_wanted) ? keep_answer : "drop");
    }
  }
}

Command command_for(const CviseJob& job, const Path& folder) {
  const Path worker = installed_path("libexec/kerndiff/kerndiff-reducer");
  const Path data = installed_path("share/kerndiff/cvise");
  fs::create_symlink(worker, folder / "test");
  fs::copy_file(data / "clang-format.yaml", folder / ".clang-format");
  fs::copy_file(data / "kerndiff_cuda.h", folder / "kerndiff_cuda.h");
  write_file(folder / candidate_name,
             std::string(job.passes == Passes::syntax ? cuda_header : "") + job.text);
  return {{worker, folder, job.scratch, find_cvise(), "--n", std::to_string(job.threads), "--tidy",
           "--shaddap", "--skip-key-off", "--skip-interestingness-test-check", "--timeout",
           "1000000", "--clang-delta-std", "c++20", "--pass-group-file",
           data / fmt::format("{}.json", name_of(job.passes)), folder / "test", candidate_name},
          {fmt::format("{}={}", socket_variable, (folder / "socket").string()),
           fmt::format("{}={}", file_variable, candidate_name), "TMPDIR=" + folder.string(),
           "CVISE_INCLUDE_PATH=" + folder.string(), "PYTHONUTF8=1"}};
}

}  // namespace

Path find_cvise() {
  const std::optional<Path> program = find_program("cvise");
  if (!program) {
    throw Error(
        "reduce needs C-Vise, and PATH has no cvise; on Debian or Ubuntu: apt install cvise");
  }
  return fs::absolute(*program);
}

std::string run_cvise(const CviseJob& job) {
  const ScratchFolder scratch(plain_temporary_folder());
  const Descriptor listener = listen_at(scratch.path() / "socket");
  Child cvise(command_for(job, scratch.path()));
  const pid_t group = cvise.id();
  std::atomic<bool> is_over = false;
  Outcome outcome;
  parallel_for(job.threads + 1, job.threads + 1, [&](std::size_t index) {
    try {
      if (index == 0) {
        outcome = cvise.finish({job.seconds});
      } else {
        serve(listener, job.test, is_over);
      }
    } catch (...) {
      // The other threads wait for C-Vise, and it for them.
      if (!is_over.exchange(true)) {
        kill(-group, SIGKILL);
      }
      throw;
    }
    is_over = true;
  });
  if (outcome.ending.succeeded() || outcome.ending.kind == Ending::Kind::timed_out) {
    return {};
  }
  return fmt::format("C-Vise {}: {}", describe(outcome.ending),
                     shortened(split(trim(outcome.err), '\n').back(), 200));
}

}  // namespace kerndiff
