#include "harness/support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <future>
#include <mutex>
#include <queue>
#include <thread>

#include "harness/support/error.hpp"
#include "harness/support/exec_arguments.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t capture_limit = mebibyte;
constexpr int could_not_run = 127;
constexpr std::chrono::seconds time_to_die{20};

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC), "open a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
    fcntl(reader.get(), F_SETFL, O_NONBLOCK);
  }
  Descriptor reader;
  Descriptor writer;
};

/// Takes what the pipe holds now, and closes it at its end. One read empties a pipe of the default
/// size, and a child that prints without end cannot keep the caller here.
void drain(Descriptor& pipe, std::string& captured) {
  if (!pipe.is_open()) {
    return;
  }
  std::array<char, 65536> chunk;
  const ssize_t count = read(pipe.get(), chunk.data(), chunk.size());
  if (count == 0) {
    pipe.close();
  } else if (count > 0) {
    captured.append(chunk.data(), std::min<std::size_t>(count, capture_limit - captured.size()));
  }
}

/// With the programs that it has started, as nvcc starts the real compilers.
std::size_t resident_bytes(pid_t process) {
  std::size_t total_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> total_pages >> resident_pages;
  std::size_t bytes = resident_pages * sysconf(_SC_PAGESIZE);
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", process));
  for (pid_t child = 0; children >> child;) {
    bytes += resident_bytes(child);
  }
  return bytes;
}

double cpu_seconds_in(const rusage& used) {
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return seconds(used.ru_utime) + seconds(used.ru_stime);
}

/// The status of a process that was killed, or nothing if it outlives that.
std::optional<int> reap_in_time(pid_t process, rusage& used) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  int status = 0;
  while (wait4(process, &status, WNOHANG, &used) == 0) {
    const nanoseconds waited = steady_clock::now() - start;
    if (waited > time_to_die) {
      return std::nullopt;
    }
    std::this_thread::sleep_for(std::clamp<nanoseconds>(waited / 4, 50us, 50ms));
  }
  return status;
}

/// The kernel kills a child when the *thread* that forked it ends. So programs are started by one
/// thread that lasts as long as this process, and a worker may outlive the thread that asked for
/// it.
class Starter {
 public:
  static void call(const std::function<void()>& start) {
    // It is never destroyed, since its thread waits on it until the process ends.
    static Starter& starter = *new Starter;
    if (getpid() != starter.process_) {
      start();  // A fork of this process lacks the thread, and has only one of its own.
      return;
    }
    std::packaged_task<void()> task(start);
    std::future<void> done = task.get_future();
    std::unique_lock lock(starter.mutex_);
    starter.tasks_.push(std::move(task));
    lock.unlock();
    starter.has_task_.notify_one();
    done.get();
  }

 private:
  Starter() {
    std::thread([this] { serve(); }).detach();
  }

  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      has_task_.wait(lock, [this] { return !tasks_.empty(); });
      std::packaged_task<void()> task = std::move(tasks_.front());
      tasks_.pop();
      lock.unlock();
      task();
    }
  }

  pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable has_task_;
  std::queue<std::packaged_task<void()>> tasks_;
};

}  // namespace

/// Supervises one job: collects the child's output and holds it to its limits.
class Child::Watch {
 public:
  Watch(Child& child, const Limits& limits) : child_(child), limits_(limits) {}

  /// Sleeps until `descriptor` is ready or a moment has passed. False once a limit is broken.
  bool wait(int descriptor, short events) {
    std::array<pollfd, 3> watched{
        {{descriptor, events, 0}, {child_.out_.get(), POLLIN, 0}, {child_.err_.get(), POLLIN, 0}}};
    // With everything closed the child is about to end, and nothing would wake us for that.
    const bool any_open = std::ranges::any_of(watched, [](pollfd one) { return one.fd >= 0; });
    poll(watched.data(), watched.size(), any_open ? poll_interval_ms : 1);
    throw_if_interrupted();
    collect_output();
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    if (limits_.seconds > 0 && elapsed.count() > limits_.seconds) {
      broken_ = Ending::Kind::timed_out;
    } else if (limits_.memory_bytes > 0) {
      outcome_.usage.add({.peak_bytes = resident_bytes(child_.id_)});
      if (outcome_.usage.peak_bytes > limits_.memory_bytes) {
        broken_ = Ending::Kind::out_of_memory;
      }
    }
    return !broken_;
  }

  Channel::Wait waiter() {
    return [this](int descriptor, short events) { return wait(descriptor, events); };
  }

  /// Without a reply, this waits for the child's end.
  Outcome conclude(std::optional<std::string> reply) {
    if (!reply) {
      while (!broken_ && !child_.has_ended()) {
        wait(-1, 0);
      }
      outcome_.ending = child_.kill_and_reap();
      outcome_.usage.cpu_seconds = child_.cpu_seconds_;
      if (broken_) {
        outcome_.ending = {*broken_, 0, limits_};
      }
    }
    collect_output();
    outcome_.reply = std::move(reply);
    return std::move(outcome_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void collect_output() {
    drain(child_.out_, outcome_.out);
    drain(child_.err_, outcome_.err);
  }

  Child& child_;
  Limits limits_;
  Clock::time_point start_ = Clock::now();
  std::optional<Ending::Kind> broken_;
  Outcome outcome_;
};

Child::Child(const Command& command) {
  const std::optional<Path> program = find_program(command.arguments.at(0));
  if (!program) {
    throw Error("cannot run {}: there is no such program", command.arguments[0]);
  }
  // Other threads may hold the allocator's lock at the fork, so everything is prepared before it.
  const Path file = std::filesystem::absolute(*program);
  const std::vector<std::string> settings = full_environment(command.environment);
  const std::vector<char*> arguments = null_terminated(command.arguments);
  const std::vector<char*> variables = null_terminated(settings);
  Starter::call([&] {
    start(true, [&] {
      if (const rlimit cpu{command.cpu_seconds, command.cpu_seconds}; cpu.rlim_cur != 0) {
        setrlimit(RLIMIT_CPU, &cpu);
      }
      if (command.has_fixed_addresses) {
        personality(ADDR_NO_RANDOMIZE);
      }
      if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
        execve(file.c_str(), arguments.data(), variables.data());
      }
      _exit(could_not_run);
    });
  });
}

Child::Child(const std::function<void()>& body) {
  start(false, body);
}

void Child::start(bool is_program, const std::function<void()>& body) {
  auto [ours, theirs] = Channel::make_pair();
  Pipe out;
  Pipe err;
  const pid_t parent = getpid();
  // A program replaces its memory at once, and a copy of a large run's would cost more than its
  // start. posix_spawn can set neither limits nor the signal for the parent's death.
  // NOLINTNEXTLINE(bugprone-unsafe-functions)
  const pid_t id = is_program ? vfork() : fork();
  if (id == 0) {
    die_with(parent);
    if (is_program) {
      setpgid(0, 0);
    }
    const rlimit no_core_files{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_files);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out.writer.get(), STDOUT_FILENO);
    dup2(err.writer.get(), STDERR_FILENO);
    dup2(theirs.descriptor(), Channel::child_descriptor);
    try {
      body();
    } catch (const std::exception& failure) {
      std::fputs(failure.what(), stderr);
      std::abort();
    }
    _exit(0);
  }
  id_ = checked(id, "start a process");
  own_group_ = is_program;
  channel_ = std::move(ours);
  out_ = std::move(out.reader);
  err_ = std::move(err.reader);
}

Child::~Child() {
  kill_and_reap();
}

bool Child::has_ended() const {
  siginfo_t state{};
  // The child is left unreaped, so that its id cannot be reused before its group is killed.
  return waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) < 0 || state.si_pid != 0;
}

Ending Child::kill_and_reap() {
  if (id_ == 0) {
    return {};
  }
  kill(id_, SIGKILL);
  if (own_group_) {
    kill(-id_, SIGKILL);
  }
  rusage used{};
  const std::optional<int> status = reap_in_time(std::exchange(id_, 0), used);
  cpu_seconds_ = cpu_seconds_in(used);
  is_stuck_ = !status;
  if (is_stuck_) {
    return {Ending::Kind::signalled, SIGKILL};
  }
  if (WIFSIGNALED(*status)) {
    return {Ending::Kind::signalled, WTERMSIG(*status)};
  }
  return {Ending::Kind::exited, WEXITSTATUS(*status)};
}

bool Child::end() {
  kill_and_reap();
  return !is_stuck_;
}

Outcome Child::call(std::string_view request, const Limits& limits) {
  Watch watch(*this, limits);
  const bool sent = channel_.send(request, watch.waiter());
  return watch.conclude(sent ? channel_.receive(watch.waiter()) : std::nullopt);
}

Outcome Child::receive(const Limits& limits) {
  Watch watch(*this, limits);
  return watch.conclude(channel_.receive(watch.waiter()));
}

Outcome Child::finish(const Limits& limits) {
  return Watch(*this, limits).conclude(std::nullopt);
}

void die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(could_not_run);
  }
}

Usage own_usage() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  return {cpu_seconds_in(used), static_cast<std::size_t>(used.ru_maxrss) * 1024};
}

Outcome run_program(const Command& command, const Limits& limits) {
  return Child(command).finish(limits);
}

std::optional<Path> find_program(std::string_view name) {
  const auto is_program = [](const Path& path) {
    return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
  };
  if (name.find('/') != std::string_view::npos) {
    return is_program(name) ? std::optional<Path>(name) : std::nullopt;
  }
  const std::string folders = environment("PATH").value_or("/usr/bin:/bin");
  for (const std::string_view folder : split(folders, ':')) {
    if (Path candidate = Path(folder) / name; is_program(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

}  // namespace kerndiff
