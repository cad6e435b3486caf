#include "harness/support/fork_server.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <csignal>

#include "harness/support/error.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

using Answer = std::function<std::string(std::string)>;

constexpr Limits start_limits{.seconds = 120};

constexpr std::string_view output_follows = "output";

void print_to(int file) {
  constexpr rlimit size_limit{1024 * mebibyte, 1024 * mebibyte};
  setrlimit(RLIMIT_FSIZE, &size_limit);
  dup2(file, STDOUT_FILENO);
  dup2(file, STDERR_FILENO);
}

bool send_output(const Channel& channel, const Descriptor* output) {
  if (output == nullptr) {
    return channel.send("");
  }
  Descriptor copy(checked(fcntl(output->get(), F_DUPFD_CLOEXEC, 0), "share a file"));
  return channel.send(output_follows) && channel.send_channel(Channel(std::move(copy)));
}

/// Only a process's parent learns how it ended, so each request has a supervisor of its own.
void supervise(const Channel& client, const Answer& answer) {
  const std::optional<Channel> output =
      client.receive() == output_follows ? client.receive_channel() : std::nullopt;
  const std::optional<std::string> limits = client.receive();
  const std::optional<std::string> request = client.receive();
  if (limits && request) {
    Child worker([&] {
      if (output) {
        print_to(output->descriptor());
      }
      Channel::to_parent().send(answer(*request));
    });
    client.send(to_wire(worker.receive(from_wire<Limits>(*limits))));
  }
}

}  // namespace

ForkServer::ForkServer(const Command& command) : server_(command) {
  const Outcome greeting = server_.receive(start_limits);
  if (!greeting.reply) {
    const std::string ended = "while loading, its process " + describe(greeting.ending);
    throw Error("{}", worker_complaint(greeting).value_or(ended));
  }
}

Outcome ForkServer::call(std::string_view request, const Limits& limits,
                         const Descriptor* output) const {
  auto [ours, theirs] = Channel::make_pair();
  const bool connected = server_.channel().send_channel(theirs);
  theirs = {};
  if (connected && send_output(ours, output) && ours.send(to_wire(limits)) && ours.send(request)) {
    if (std::optional<std::string> outcome = ours.receive()) {
      return from_wire<Outcome>(std::move(*outcome));
    }
  }
  throw Error("a fork server of kerndiff was killed from outside");
}

void serve_forks(const Answer& answer) {
  const Channel parent = Channel::to_parent();
  parent.send("ready");
  std::signal(SIGCHLD, SIG_IGN);  // The kernel reaps the supervisors.
  const pid_t server = getpid();
  while (const std::optional<Channel> client = parent.receive_channel()) {
    if (checked(fork(), "start a process") == 0) {
      die_with(server);
      std::signal(SIGCHLD, SIG_DFL);
      supervise(*client, answer);
      _exit(0);
    }
  }
}

}  // namespace kerndiff
