// kerndiff-reducer. With no arguments it is the test that C-Vise runs on each candidate. With
// FOLDER OTHER_FOLDER PROGRAM ARGUMENT... it runs C-Vise in FOLDER, and if kerndiff dies it ends
// all of C-Vise's processes and removes both folders.

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "harness/support/channel.hpp"
#include "harness/support/error.hpp"
#include "harness/support/files.hpp"
#include "harness/triage/reduce/protocol.hpp"

namespace kerndiff {
namespace {

int ask() {
  const auto place = environment(socket_variable);
  const auto file = environment(file_variable);
  if (!place || !file) {
    throw Error("this program is a part of kerndiff, which starts it by itself");
  }
  const Channel channel(Descriptor(checked(socket(AF_UNIX, SOCK_STREAM, 0), "open a socket")));
  const sockaddr_un address = socket_address(*place);
  checked(
      connect(channel.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
      "reach kerndiff");
  return channel.send(read_file(*file)) && channel.receive() == keep_answer ? 0 : 1;
}

/// This process leads the group, so a fork that leaves it does the rest.
void end_group_and_remove(const Path& folder, const Path& other_folder) {
  const pid_t group = getpgrp();
  if (fork() == 0) {
    setsid();
    kill(-group, SIGKILL);
    // What kerndiff itself had started may write for a moment longer.
    sleep(1);
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    std::filesystem::remove_all(other_folder, ignored);
  }
}

int supervise(char** arguments) {
  sigset_t signals;
  sigset_t before;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, &before);
  // It was started with SIGKILL for this, which would leave C-Vise's own children running.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  checked(chdir(arguments[0]), "enter the scratch folder");
  const pid_t child = checked(fork(), "start C-Vise");
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    checked(execv(arguments[2], &arguments[2]), "start C-Vise");
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (sigwaitinfo(&signals, nullptr) == SIGTERM) {
      end_group_and_remove(arguments[0], arguments[1]);
      return 1;
    }
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) {
  try {
    return count > 3 ? kerndiff::supervise(arguments + 1) : kerndiff::ask();
  } catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 2;
  }
}
