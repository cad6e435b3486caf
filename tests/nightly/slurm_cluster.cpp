#include "tests/nightly/slurm_cluster.hpp"

#include <arpa/inet.h>
#include <pwd.h>

#include <fstream>
#include <random>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr const char* configuration = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ctld_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:2
PartitionName=all Nodes=localhost Default=YES State=UP
)";

std::array<int, 2> free_ports() {
  std::array<Descriptor, 2> sockets;
  std::array<int, 2> ports{};
  for (std::size_t index = 0; index < ports.size(); ++index) {
    sockets[index] = Descriptor(checked(socket(AF_INET, SOCK_STREAM, 0), "make a socket"));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    checked(bind(sockets[index].get(), any, size), "find a free port");
    checked(getsockname(sockets[index].get(), any, &size), "find a free port");
    ports[index] = ntohs(address.sin_port);
  }
  return ports;
}

}  // namespace

void SlurmCluster::write_configuration() const {
  const Path& folder = folder_.path();
  write_file(folder / "slurm.conf",
             fmt::format(fmt::runtime(configuration), fmt::arg("ctld_port", ports_[0]),
                         fmt::arg("node_port", ports_[1]), fmt::arg("folder", folder.string()),
                         fmt::arg("user", getpwuid(getuid())->pw_name)));
  write_file(folder / "gres.conf", "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n");
  // No cgroup is used, but slurmd loads a plugin, and that for version 2 wants systemd.
  const bool can_disable = ask({"sinfo", "--version"}).find(" 22.") == std::string::npos;
  write_file(folder / "cgroup.conf",
             fmt::format("CgroupPlugin={}\n", can_disable ? "disabled" : "cgroup/v1"));
  std::random_device random;
  write_file(folder / "munge.key", fmt::format("{:016}{:016}{:016}", random(), random(), random()));
  permissions(folder / "munge.key", std::filesystem::perms::owner_read);
}

SlurmCluster::SlurmCluster() : ports_(free_ports()) {
  write_configuration();
  const std::string folder = folder_.path();
  daemons_.emplace_back(
      Command{{"/usr/sbin/munged", "--foreground", "--force", "--key-file", folder + "/munge.key",
               "--socket", folder + "/munge.socket", "--pid-file", folder + "/munge.pid",
               "--seed-file", folder + "/munge.seed"}});
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(folder + "/munge.socket"); }));
  const std::string preload = "LD_PRELOAD=" + installed_path("tests/libloopback_host.so").string();
  for (const char* daemon : {"/usr/sbin/slurmctld", "/usr/sbin/slurmd"}) {
    daemons_.emplace_back(Command{{daemon, "-D"}, {preload}});
  }
  EXPECT_TRUE(eventually([] { return ask({"sinfo", "--noheader", "--format=%T"}) == "idle"; }))
      << logs();
}

SlurmCluster::~SlurmCluster() {
  if (!ask({"squeue", "--noheader"}).empty()) {
    ask({"scancel", "--partition=all"});
    eventually([] { return ask({"squeue", "--noheader"}).empty(); });
  }
}

std::string SlurmCluster::ask(const std::vector<std::string>& command) {
  return std::string(trim(run_program({command}, {60}).out));
}

std::vector<std::string> SlurmCluster::listening_addresses() const {
  std::vector<std::string> addresses;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream lines(table);
    for (std::string slot, local, remote, state, rest;
         lines >> slot >> local >> remote >> state && std::getline(lines, rest);) {
      const auto is_its = [&](int port) { return local.ends_with(fmt::format(":{:04X}", port)); };
      if (state == "0A" && std::ranges::any_of(ports_, is_its)) {
        addresses.push_back(local.substr(0, local.find(':')));
      }
    }
  }
  return addresses;
}

std::string SlurmCluster::logs() const {
  std::string text;
  for (const Path& log : find_paths(folder_.path(), "*.log")) {
    text += read_file(log);
  }
  return text;
}

}  // namespace kerndiff
