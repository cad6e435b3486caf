#include "harness/support/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>

#include "harness/support/error.hpp"
#include "harness/support/interrupt.hpp"

namespace kerndiff {
namespace {

/// Repeats `step(bytes_done)`, a send or receive that does not block, until `size` bytes are done.
template <class Step>
bool transfer(std::size_t size, int descriptor, short events, const Channel::Wait& wait,
              Step step) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = step(done);
    if (count > 0) {
      done += count;
    } else if (count == 0 || errno != EAGAIN || !wait(descriptor, events)) {
      return false;
    }
  }
  return true;
}

/// A one-byte message with room for one descriptor.
class Envelope {
 public:
  Envelope() {
    header_.msg_iov = &payload_;
    header_.msg_iovlen = 1;
    header_.msg_control = control_.data();
    header_.msg_controllen = control_.size();
  }
  msghdr* header() { return &header_; }

 private:
  char byte_ = 0;
  iovec payload_{&byte_, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
  msghdr header_{};
};

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "open a socket pair");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

bool Channel::wait_patiently(int descriptor, short events) {
  pollfd watched{descriptor, events, 0};
  poll(&watched, 1, poll_interval_ms);
  throw_if_interrupted();
  return true;
}

bool Channel::send(std::string_view message, const Wait& wait) const {
  const auto send_all = [&](const void* bytes, std::size_t size) {
    return transfer(size, descriptor(), POLLOUT, wait, [&](std::size_t done) {
      return ::send(descriptor(), static_cast<const char*>(bytes) + done, size - done,
                    MSG_DONTWAIT | MSG_NOSIGNAL);
    });
  };
  const std::uint64_t size = message.size();
  return send_all(&size, sizeof size) && send_all(message.data(), size);
}

std::optional<std::string> Channel::receive(const Wait& wait) const {
  const auto receive_all = [&](void* bytes, std::size_t size) {
    return transfer(size, descriptor(), POLLIN, wait, [&](std::size_t done) {
      return recv(descriptor(), static_cast<char*>(bytes) + done, size - done, MSG_DONTWAIT);
    });
  };
  std::uint64_t size = 0;
  if (!receive_all(&size, sizeof size)) {
    return std::nullopt;
  }
  std::string message(size, '\0');
  if (!receive_all(message.data(), size)) {
    return std::nullopt;
  }
  return message;
}

bool Channel::send_channel(const Channel& channel) const {
  Envelope envelope;
  cmsghdr* rights = CMSG_FIRSTHDR(envelope.header());
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  const int sent = channel.descriptor();
  std::memcpy(CMSG_DATA(rights), &sent, sizeof sent);
  return sendmsg(descriptor(), envelope.header(), MSG_NOSIGNAL) == 1;
}

std::optional<Channel> Channel::receive_channel() const {
  Envelope envelope;
  if (recvmsg(descriptor(), envelope.header(), MSG_CMSG_CLOEXEC) != 1) {
    return std::nullopt;
  }
  const cmsghdr* rights = CMSG_FIRSTHDR(envelope.header());
  if (rights == nullptr) {
    return std::nullopt;
  }
  int received = -1;
  std::memcpy(&received, CMSG_DATA(rights), sizeof received);
  return Channel(Descriptor(received));
}

}  // namespace kerndiff
