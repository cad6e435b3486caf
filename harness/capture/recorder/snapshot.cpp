#include "harness/capture/recorder/snapshot.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <set>
#include <thread>

#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/state.hpp"
#include "harness/support/error.hpp"

namespace kerndiff::capture {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

using BlockedStreams = std::set<CUstream>;

std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, word_bytes);
  return word;
}

}  // namespace

CUresult wait_for_stream(CUstream stream) {
  using namespace std::chrono_literals;
  std::unique_lock lock(state_mutex());
  const bool was_blocked = lasting<BlockedStreams>().erase(stream) > 0;
  lock.unlock();
  const auto deadline = std::chrono::steady_clock::now() + (was_blocked ? 0s : 10s);
  for (auto pause = 10us;; pause = std::min(pause * 2, 2000us)) {
    const CUresult result = KERNDIFF_DRIVER(cuStreamQuery)(stream);
    if (result != CUDA_ERROR_NOT_READY) {
      return result;
    }
    if (std::chrono::steady_clock::now() >= deadline) {
      lock.lock();
      lasting<BlockedStreams>().insert(stream);
      return result;
    }
    std::this_thread::sleep_for(pause);
  }
}

std::vector<std::uint64_t> words_in(const std::vector<std::string>& parameters) {
  std::vector<std::uint64_t> words;
  for (const std::string& bytes : parameters) {
    for (std::size_t offset = 0; offset + word_bytes <= bytes.size(); offset += word_bytes) {
      words.push_back(word_at(bytes, offset));
    }
  }
  return words;
}

Obstacle Snapshot::take_before(RecordedLaunch& launch, const Function& function) {
  if (const Obstacle obstacle = take_views(launch); obstacle != Obstacle::none) {
    return obstacle;
  }
  track_variables(*function.module);
  allocations_ = tracked_allocations();
  is_reached_.assign(allocations_.size(), false);
  for (std::size_t index = 0; index < allocations_.size(); ++index) {
    Allocation& allocation = allocations_[index];
    if (allocation.module != function.module.get()) {
      allocation.symbol.clear();
    } else if (function.outline->variables.contains(allocation.symbol)) {
      reach(index);
    }
  }
  for (const std::uint64_t word : words_in(launch.parameters)) {
    follow(word);
  }

  std::map<std::size_t, std::string> stored;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as pointers are found.
  for (std::size_t next = 0; next < reached_.size(); ++next) {
    if (reached_bytes_ > max_launch_bytes) {
      return Obstacle::too_large;
    }
    const std::size_t index = reached_[next];
    std::optional<std::string> name = store(allocations_[index], true);
    if (!name) {
      return Obstacle::recording_full;
    }
    stored[index] = std::move(*name);
  }
  std::ranges::sort(reached_);
  for (const auto& [index, name] : stored) {
    const Allocation& allocation = allocations_[index];
    launch.memory.push_back({allocation.address, allocation.size, allocation.symbol, name});
  }
  return has_reached_tensor_map_ ? Obstacle::tensor_map : Obstacle::none;
}

Obstacle Snapshot::take_views(RecordedLaunch& launch) {
  for (std::size_t parameter = 0; parameter < launch.parameters.size(); ++parameter) {
    std::string& bytes = launch.parameters[parameter];
    for (std::size_t offset = 0; offset + word_bytes <= bytes.size(); offset += word_bytes) {
      std::vector<View> views = views_with_handle(word_at(bytes, offset));
      if (const auto rest = std::string_view(bytes).substr(offset); starts_with_tensor_map(rest)) {
        const std::optional<View> map = tensor_map_in(rest);
        if (!map) {
          return Obstacle::tensor_map;
        }
        views = {*map};
        bytes.replace(offset, TensorMap::bytes, TensorMap::bytes, '\0');
      }
      for (const View& view : views) {
        if (const Obstacle obstacle = take_view(view, parameter, offset, launch);
            obstacle != Obstacle::none) {
          return obstacle;
        }
      }
    }
  }
  return Obstacle::none;
}

Obstacle Snapshot::take_view(View view, std::size_t parameter, std::size_t offset,
                             RecordedLaunch& launch) {
  reached_bytes_ += view.bytes();
  if (reached_bytes_ > max_launch_bytes) {
    return Obstacle::too_large;
  }
  std::string elements(view.bytes(), '\0');
  view.copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  view.copy.dstHost = elements.data();
  view.copy.dstPitch = view.copy.WidthInBytes;
  view.copy.dstHeight = view.copy.Height;
  // A texture may outlive its memory, and a tensor's extents may go past its allocation.
  if (KERNDIFF_DRIVER(cuMemcpy3DAsync)(&view.copy, stream_) != CUDA_SUCCESS ||
      KERNDIFF_DRIVER(cuStreamSynchronize)(stream_) != CUDA_SUCCESS) {
    return view.described.tensor_map ? Obstacle::tensor_map : Obstacle::none;
  }
  const std::optional<std::string> name = recording_.add_data(elements);
  if (!name) {
    return Obstacle::recording_full;
  }
  RecordedView& recorded = launch.views.emplace_back(std::move(view.described));
  recorded.parameter = parameter;
  recorded.offset = offset;
  recorded.data = *name;
  return Obstacle::none;
}

bool Snapshot::take_after(RecordedLaunch& launch) {
  for (std::size_t part = 0; part < reached_.size(); ++part) {
    const Allocation& allocation = allocations_[reached_[part]];
    const std::optional<std::string> name =
        is_alive(allocation) ? store(allocation, false) : std::nullopt;
    if (!name) {
      return false;
    }
    launch.memory[part].after = *name;
  }
  return true;
}

void Snapshot::reach(std::size_t index) {
  if (is_reached_[index]) {
    return;
  }
  is_reached_[index] = true;
  if (is_alive(allocations_[index])) {
    reached_.push_back(index);
    reached_bytes_ += allocations_[index].size;
  }
}

/// A pointer just past an allocation counts, unless another begins there.
void Snapshot::follow(std::uint64_t word) {
  const auto after = std::ranges::upper_bound(allocations_, word, {}, &Allocation::address);
  if (after != allocations_.begin() && word <= (after - 1)->end()) {
    reach(after - 1 - allocations_.begin());
  }
}

void Snapshot::follow_all(std::string_view bytes) {
  const std::uint64_t lowest = allocations_.front().address;
  const std::uint64_t span = allocations_.back().end() - lowest;
  for (std::size_t offset = 0; offset + word_bytes <= bytes.size(); offset += word_bytes) {
    if (const std::uint64_t word = word_at(bytes, offset); word - lowest <= span) [[unlikely]] {
      follow(word);
      has_reached_tensor_map_ |= starts_with_tensor_map(
          bytes.substr(offset / TensorMap::alignment * TensorMap::alignment));
    }
  }
}

std::string_view Snapshot::read(const Allocation& allocation, std::size_t offset,
                                std::size_t size) {
  if (allocation.kind == Allocation::Kind::host) {
    return {allocation.host_address + offset, size};
  }
  buffer_.resize(std::max(buffer_.size(), size));
  // A copy on the default stream would wait for other streams too.
  if (KERNDIFF_DRIVER(cuMemcpyDtoHAsync)(buffer_.data(), allocation.address + offset, size,
                                         stream_) != CUDA_SUCCESS ||
      KERNDIFF_DRIVER(cuStreamSynchronize)(stream_) != CUDA_SUCCESS) {
    throw Error("cannot read the device's memory at {:#x}", allocation.address + offset);
  }
  return {buffer_.data(), size};
}

/// Memory goes without a call of its own when its context is destroyed.
bool Snapshot::is_alive(const Allocation& allocation) {
  if (allocation.kind == Allocation::Kind::variable) {
    char byte = 0;
    return KERNDIFF_DRIVER(cuMemcpyDtoHAsync)(&byte, allocation.address, 1, stream_) ==
               CUDA_SUCCESS &&
           KERNDIFF_DRIVER(cuStreamSynchronize)(stream_) == CUDA_SUCCESS;
  }
  unsigned type = 0;
  return KERNDIFF_DRIVER(cuPointerGetAttribute)(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                                allocation.address) == CUDA_SUCCESS;
}

std::optional<std::string> Snapshot::store(const Allocation& allocation, bool follows_pointers) {
  // Registered memory and variables may start between two words.
  const std::size_t skipped = -allocation.address % word_bytes;
  std::size_t searched = follows_pointers ? 0 : allocation.size;
  return recording_.add_data(allocation.size, [&](std::size_t offset, std::size_t size) {
    const std::string_view bytes =
        read(allocation, offset, std::min(size + skipped, allocation.size - offset));
    if (offset >= searched) {
      follow_all(bytes.substr(std::min(skipped, bytes.size())));
      searched = offset + size;
    }
    return bytes.substr(0, size);
  });
}

}  // namespace kerndiff::capture
