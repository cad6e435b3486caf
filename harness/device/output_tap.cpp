#include "harness/device/output_tap.hpp"

#include <fcntl.h>

#include <array>
#include <cstdio>

#include "harness/support/error.hpp"

namespace kerndiff {

OutputTap::OutputTap()
    : original_(checked(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "keep the standard output")) {
  std::fflush(stdout);
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "open a pipe");
  pipe_ = Descriptor(ends[0]);
  const Descriptor writer(ends[1]);
  checked(dup2(writer.get(), STDOUT_FILENO), "redirect the standard output");
  thread_ = std::thread([this] {
    std::array<char, 65536> chunk;
    while (true) {
      const ssize_t count = TEMP_FAILURE_RETRY(read(pipe_.get(), chunk.data(), chunk.size()));
      if (count <= 0) {
        return;
      }
      reader_.read({chunk.data(), static_cast<std::size_t>(count)});
    }
  });
}

void OutputTap::restore() {
  if (thread_.joinable()) {
    std::fflush(stdout);
    // That closes the pipe's last writer, which ends the thread.
    dup2(original_.get(), STDOUT_FILENO);
    thread_.join();
  }
}

Printout OutputTap::finish() {
  restore();
  return reader_.finish();
}

}  // namespace kerndiff
