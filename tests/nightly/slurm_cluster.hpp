#pragma once

#include <deque>

#include "harness/support/process.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {

/// A real Slurm of one node with two CPUs and two stand-in GPUs, on loopback. While it lives,
/// SLURM_CONF leads every Slurm command to it.
class SlurmCluster {
 public:
  SlurmCluster();
  SlurmCluster(const SlurmCluster&) = delete;
  SlurmCluster& operator=(const SlurmCluster&) = delete;
  /// Cancels its jobs first, since those outlive the daemons.
  ~SlurmCluster();

  /// What a Slurm command prints.
  static std::string ask(const std::vector<std::string>& command);

  /// The addresses on which its daemons listen, as /proc/net/tcp spells them.
  std::vector<std::string> listening_addresses() const;

  std::string logs() const;

 private:
  void write_configuration() const;

  ScratchFolder folder_;
  ScopedVariable configuration_{"SLURM_CONF", folder_.path() / "slurm.conf"};
  std::array<int, 2> ports_{};
  std::deque<Child> daemons_;
};

}  // namespace kerndiff
