#include "harness/support/foreground.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>

#include "harness/support/error.hpp"
#include "harness/support/exec_arguments.hpp"

namespace kerndiff {
namespace {

constexpr std::array passed_signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<pid_t> foreground_process{0};

void pass_on(int signal, siginfo_t* cause, void* /*context*/) {
  // What the terminal sends has reached the whole process group already.
  if (cause->si_code != SI_KERNEL) {
    kill(foreground_process, signal);
  }
}

int wait_and_pass_signals(pid_t process) {
  foreground_process = process;
  struct sigaction action = {};
  action.sa_sigaction = pass_on;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  std::array<struct sigaction, passed_signals.size()> previous{};
  for (std::size_t index = 0; index < passed_signals.size(); ++index) {
    sigaction(passed_signals[index], &action, &previous[index]);
  }
  // It is reaped last, so that no signal can go to another process with its number.
  siginfo_t ended{};
  waitid(P_PID, process, &ended, WEXITED | WNOWAIT);
  for (std::size_t index = 0; index < passed_signals.size(); ++index) {
    sigaction(passed_signals[index], &previous[index], nullptr);
  }
  int status = 0;
  waitpid(process, &status, 0);
  return status;
}

}  // namespace

Ending run_in_foreground(const Command& command) {
  const std::vector<std::string> settings = full_environment(command.environment);
  const std::vector<char*> arguments = null_terminated(command.arguments);
  std::vector<char*> variables = null_terminated(settings);
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "open a pipe");
  const Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  const pid_t parent = getpid();
  const pid_t process = checked(fork(), "start a process");
  if (process == 0) {
    die_with(parent);
    environ = variables.data();
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
      execvp(arguments[0], arguments.data());
    }
    const int cause = errno;
    _exit(write(writer.get(), &cause, sizeof cause) > 0 ? 1 : 2);
  }
  writer.close();
  const int status = wait_and_pass_signals(process);
  if (int cause = 0; read(reader.get(), &cause, sizeof cause) > 0) {
    throw Error("cannot run {}: {}", command.arguments[0], std::strerror(cause));
  }
  return WIFSIGNALED(status) ? Ending{Ending::Kind::signalled, WTERMSIG(status)}
                             : Ending{Ending::Kind::exited, WEXITSTATUS(status)};
}

}  // namespace kerndiff
