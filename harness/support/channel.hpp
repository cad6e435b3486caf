#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "harness/support/descriptor.hpp"

namespace kerndiff {

/// One end of a two-way stream of messages between processes.
class Channel {
 public:
  /// Called in place of blocking, with the poll events that the channel waits for. It returns
  /// false to give up.
  using Wait = std::function<bool(int descriptor, short events)>;

  /// Where a child finds the channel to its parent.
  static constexpr int child_descriptor = 3;

  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> make_pair();
  static Channel to_parent() { return Channel(Descriptor(child_descriptor)); }

  /// False if the other end is gone or `wait` gave up.
  bool send(std::string_view message, const Wait& wait = wait_patiently) const;
  /// Nothing if the other end is gone or `wait` gave up.
  std::optional<std::string> receive(const Wait& wait = wait_patiently) const;

  /// Hands another channel's end to the other process. Several threads may call it at once.
  bool send_channel(const Channel& channel) const;
  std::optional<Channel> receive_channel() const;

  int descriptor() const { return socket_.get(); }

 private:
  /// Never gives up, but throws Interrupted.
  static bool wait_patiently(int descriptor, short events);

  Descriptor socket_;
};

}  // namespace kerndiff
