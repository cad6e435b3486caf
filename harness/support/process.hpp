#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/channel.hpp"
#include "harness/support/ending.hpp"
#include "harness/support/files.hpp"

namespace kerndiff {

/// A program and its arguments. No shell is involved.
struct Command {
  /// The first is the program: a path, or a name to look up in PATH.
  std::vector<std::string> arguments;
  /// NAME=VALUE settings on top of this process's environment.
  std::vector<std::string> environment;
  /// Where it starts. If empty, in this process's folder.
  Path folder;
  /// Unless zero, it and each program that it starts end after this much CPU time. That bounds the
  /// life of one that outlives both it and this process.
  unsigned cpu_seconds = 0;
  /// Turns address randomisation off for it and the programs that it starts, unless the system
  /// forbids that, as containers may.
  bool has_fixed_addresses = false;
};

/// A supervised child process with captured output and a channel to it.
///
/// It is killed, with everything that it started, when this object dies. It is also killed when
/// this process ends, which is what leaves nothing behind after `kill -9`.
/// Every wait throws Interrupted after Ctrl-C.
class Child {
 public:
  /// Throws if the program does not exist.
  explicit Child(const Command& command);
  /// Runs `body` in a fork of this process, which must have only one thread.
  explicit Child(const std::function<void()>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Sends a message and waits for the answer.
  Outcome call(std::string_view request, const Limits& limits);
  /// Waits for a message.
  Outcome receive(const Limits& limits);
  /// Waits for the child to end.
  Outcome finish(const Limits& limits);

  /// Kills the child now. False if it did not die, now or earlier, as happens to one that is stuck
  /// in a device's driver. Such a child is left behind, since waiting for it would hang the run.
  bool end();

  pid_t id() const { return id_; }
  const Channel& channel() const { return channel_; }

 private:
  class Watch;

  /// A program gets a process group of its own. Its `body` runs in this process's memory, so it may
  /// only make system calls.
  void start(bool is_program, const std::function<void()>& body);
  bool has_ended() const;
  Ending kill_and_reap();

  pid_t id_ = 0;
  bool own_group_ = false;
  bool is_stuck_ = false;
  double cpu_seconds_ = 0;
  Channel channel_;
  Descriptor out_;
  Descriptor err_;
};

/// Called straight after a fork: this process will not outlive its parent.
void die_with(pid_t parent);

/// What this process has taken so far. A fork starts anew.
Usage own_usage();

/// Runs a program to its end.
Outcome run_program(const Command& command, const Limits& limits = {});

/// Where PATH has this program.
std::optional<Path> find_program(std::string_view name);

}  // namespace kerndiff
