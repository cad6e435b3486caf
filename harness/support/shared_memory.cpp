#include "harness/support/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "harness/support/error.hpp"

namespace kerndiff {

SharedMemory::SharedMemory(std::size_t size)
    : file_(checked(memfd_create("kerndiff", MFD_CLOEXEC), "make shared memory")) {
  checked(ftruncate(file_.get(), static_cast<off_t>(size)), "size shared memory");
  map(size);
}

SharedMemory::SharedMemory(const std::string& name)
    : file_(checked(open(name.c_str(), O_RDWR | O_CLOEXEC), "open shared memory")) {
  map(checked(lseek(file_.get(), 0, SEEK_END), "size shared memory"));
}

SharedMemory::~SharedMemory() {
  munmap(bytes_.data(), bytes_.size());
}

void SharedMemory::map(std::size_t size) {
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  checked(start == MAP_FAILED ? -1 : 0, "map shared memory");
  bytes_ = {static_cast<std::byte*>(start), size};
}

std::string SharedMemory::name() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
}

}  // namespace kerndiff
