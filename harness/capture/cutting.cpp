#include "harness/capture/cutting.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <set>

#include "harness/capture/dependence.hpp"
#include "harness/case/inputs.hpp"
#include "harness/model/volume.hpp"

namespace kerndiff::capture {
namespace {

/// A launch within these is left as it is, if it is quick.
constexpr std::uint64_t most_threads = 1 << 16;
constexpr std::size_t comfortable_bytes = 4 * mebibyte;
/// What a larger one is cut to, and what a slow one is cut to after that.
constexpr std::array<std::uint64_t, 3> thread_targets{1 << 14, 1 << 11, 1};
constexpr std::uint64_t items_for_each_thread = 4;
/// An integer below this is taken for no count of items.
constexpr std::uint64_t least_count = 1 << 12;

constexpr std::size_t shortest_cap = 1 << 14;
constexpr std::size_t cap_step = 4;
constexpr double quick_seconds = 1;
constexpr double bytes_per_second = 50e6;

bool strays(const Execution& execution) {
  return execution.failure && execution.failure->error_class == ErrorClass::illegal_address &&
         execution.failure->kind == Failure::Kind::reported;
}

/// Where a launch's pointers lead.
struct Pointers {
  /// Those in its parameters and in its buffers.
  std::set<std::uint64_t> targets;
  /// The starts of the blocks that hold some.
  std::set<std::uint64_t> holders;
};

Pointers pointers_of(const Snapshot& snapshot, const Signature& signature) {
  Pointers pointers;
  for (const Slot& member : signature.members()) {
    if (member.is_buffer) {
      pointers.targets.insert(word_at(snapshot.parameters[member.parameter], member.offset));
    }
  }
  const CaseLayout layout = signature.lay_out(snapshot);
  for (std::size_t position = 0; position < layout.blocks.size(); ++position) {
    const BufferSpec& buffer = layout.test_case.buffers[position];
    for (const StoredPointer& pointer : buffer.pointers) {
      const Block& block = snapshot.blocks[layout.blocks[position].value()];
      pointers.holders.insert(block.address);
      pointers.targets.insert(word_at(block.bytes, pointer.at * size_of(buffer.type)));
    }
  }
  return pointers;
}

/// Each block keeps this many bytes after its last pointer. With `splits`, what lies before its
/// first is dropped and each pointer gets a block of its own, as suits one allocation for many
/// arrays.
Snapshot trimmed(const Snapshot& whole, const Pointers& pointers, bool splits,
                 const std::function<std::size_t(std::uint64_t)>& cap_at) {
  Snapshot part{whole.launch, whole.parameters, {}, whole.limits};
  for (const Block& block : whole.blocks) {
    const std::uint64_t end = block.address + block.bytes.size();
    const std::vector<std::uint64_t> inside(pointers.targets.lower_bound(block.address),
                                            pointers.targets.lower_bound(end));
    if (inside.empty() || !block.variable.empty() || block.view ||
        pointers.holders.contains(block.address)) {
      part.blocks.push_back(block);
    } else if (!splits) {
      part.blocks.push_back(block.part(0, inside.back() - block.address + cap_at(block.address)));
    } else {
      for (std::size_t index = 0; index < inside.size(); ++index) {
        const std::uint64_t next = index + 1 < inside.size() ? inside[index + 1] : end;
        part.blocks.push_back(block.part(inside[index] - block.address,
                                         std::min(next - inside[index], cap_at(inside[index]))));
      }
    }
  }
  return part;
}

/// Whether each block of `part` ends as the same addresses of `whole` do.
bool agrees(const Replay& part, const Replay& whole) {
  if (!whole.is_defined() || part.execution.buffers.empty() || whole.execution.buffers.empty()) {
    return false;
  }
  Snapshot outcome = whole.snapshot;
  for (std::size_t position = 0; position < whole.layout.blocks.size(); ++position) {
    if (const auto block = whole.layout.blocks[position]) {
      outcome.blocks[*block].bytes = whole.execution.buffers[position].bytes;
    }
  }
  for (std::size_t position = 0; position < part.layout.blocks.size(); ++position) {
    if (const auto block = part.layout.blocks[position]) {
      const std::uint64_t address = part.snapshot.blocks[*block].address;
      const Block& around = outcome.blocks[outcome.block_at(address).value()];
      const std::string& bytes = part.execution.buffers[position].bytes;
      if (around.bytes.compare(address - around.address, bytes.size(), bytes) != 0) {
        return false;
      }
    }
  }
  return true;
}

/// Halves the longest side until the grid has no more than this many threads, or is one block. It
/// is then filled up to whole clusters.
Launch with_fewer_blocks(Launch launch, std::uint64_t threads) {
  while (volume_of(launch.grid) > 1 && volume_of(launch.grid) * volume_of(launch.block) > threads) {
    std::uint32_t& longest = *std::ranges::max_element(launch.grid);
    longest = (longest + 1) / 2;
  }
  std::ranges::transform(launch.grid, launch.cluster, launch.grid.begin(),
                         [](std::uint32_t blocks, std::uint32_t in_cluster) {
                           return (blocks + in_cluster - 1) / in_cluster * in_cluster;
                         });
  return launch;
}

class Cutter {
 public:
  Cutter(Prober& prober, const Signature& signature, const Snapshot& recorded)
      : prober_(prober),
        signature_(signature),
        work_(recorded),
        launch_(recorded.launch),
        parameters_(recorded.parameters),
        pointers_(pointers_of(recorded, signature)),
        patience_(prober.seconds()) {}
  Cutter(const Cutter&) = delete;
  Cutter& operator=(const Cutter&) = delete;
  ~Cutter() { prober_.set_seconds(patience_); }

  Replay whole() { return with_effect(fit(patience_)); }

  Replay smallest() { return best_of(shapes_to_try()).value(); }

  std::optional<Replay> smaller() {
    std::vector<Shape> shapes = shapes_to_try();
    std::erase_if(shapes, [&](const Shape& shape) { return shape.first.grid == launch_.grid; });
    return best_of(std::move(shapes));
  }

 private:
  /// A launch and its parameters.
  using Shape = std::pair<Launch, std::vector<std::string>>;

  std::optional<Replay> best_of(std::vector<Shape> shapes) {
    std::optional<Replay> best;
    for (auto& shape : shapes) {
      std::tie(work_.launch, work_.parameters) = shape;
      const bool is_last_hope = &shape == &shapes.back() && !is_good(best);
      Replay replay = with_effect(fit(is_last_hope ? patience_ : quick_seconds));
      const std::optional<Failure> failure = replay.execution.failure;
      const bool is_hopeless = failure && failure->kind == Failure::Kind::unsupported;
      if (!best || is_hopeless || is_better(replay, best)) {
        best = std::move(replay);
      }
      if (is_hopeless || (is_good(best) && best->snapshot.bytes() <= comfortable_bytes)) {
        break;
      }
    }
    return best;
  }

  static bool is_good(const std::optional<Replay>& replay) { return replay && replay->has_effect; }

  static bool is_better(const Replay& replay, const std::optional<Replay>& best) {
    if (is_good(best)) {
      return replay.has_effect && replay.snapshot.bytes() * 2 <= best->snapshot.bytes();
    }
    // What is wrong with a cut launch may be the cut's doing.
    return replay.has_effect || !replay.is_cut;
  }

  Replay with_effect(Replay replay) {
    const Execution& execution = replay.execution;
    // An earlier launch may have left the very values that this one writes.
    replay.has_effect =
        replay.is_defined() && (execution.failure || execution.printout.line_count > 0 ||
                                execution.buffers != make_inputs(replay.layout.test_case) ||
                                !pure_outputs(prober_, replay.layout, execution).empty());
    return replay;
  }

  /// The integers that look like the length of a buffer, halved as often as the grid was, and then
  /// until each thread has a few items. Halving keeps what kernels often ask of a length, such as
  /// being a power of two.
  std::vector<std::string> with_counts_for(const Launch& smaller) const {
    const std::uint64_t blocks = volume_of(smaller.grid);
    const std::uint64_t most =
        std::max(least_count, blocks * volume_of(smaller.block) * items_for_each_thread);
    const auto halvings = std::bit_width((volume_of(launch_.grid) - 1) / blocks);
    std::vector<std::string> parameters = parameters_;
    for (const Slot& member : signature_.members()) {
      if (member.is_buffer || member.lanes != 1 || is_float(member.type)) {
        continue;
      }
      std::string& bytes = parameters[member.parameter];
      Buffer value{member.type, bytes.substr(member.offset, member.item_size())};
      const auto is_length = [&](const Block& block) {
        return value[0] <= block.bytes.size() && value[0] * 32 > block.bytes.size();
      };
      if (value[0] >= least_count && std::ranges::any_of(work_.blocks, is_length)) {
        value.set(0, std::max<Bits>(
                         1, value[0] >> std::max(halvings, std::bit_width((value[0] - 1) / most))));
        bytes.replace(member.offset, value.bytes.size(), value.bytes);
      }
    }
    return parameters;
  }

  std::vector<Shape> shapes_to_try() const {
    std::vector<Shape> shapes;
    const auto add = [&](const Launch& launch, const std::vector<std::string>& parameters) {
      if (std::ranges::none_of(shapes, [&](const auto& shape) {
            return shape.first.grid == launch.grid && shape.second == parameters;
          })) {
        shapes.emplace_back(launch, parameters);
      }
    };
    if (volume_of(launch_.grid) * volume_of(launch_.block) <= most_threads) {
      add(launch_, parameters_);
    }
    for (const std::uint64_t threads : thread_targets) {
      const Launch smaller = with_fewer_blocks(launch_, threads);
      add(smaller, with_counts_for(smaller));
      add(smaller, parameters_);
    }
    add(launch_, parameters_);
    return shapes;
  }

  Replay run(Snapshot snapshot, double seconds) {
    CaseLayout layout = signature_.lay_out(snapshot);
    prober_.set_seconds(seconds + static_cast<double>(snapshot.bytes()) / bytes_per_second);
    Execution execution = prober_.run(layout.test_case);
    const bool is_cut = snapshot.launch.grid != launch_.grid || snapshot.parameters != parameters_;
    return {std::move(snapshot), std::move(layout), std::move(execution), is_cut};
  }

  /// With the shortest blocks in which the launch stays. One that strays ends early, so the tries
  /// before the last cost little.
  Replay shortest(bool splits, double seconds) {
    std::map<std::uint64_t, std::size_t> caps;
    std::size_t common = shortest_cap;
    const auto attempt = [&] {
      return trimmed(work_, pointers_, splits, [&](std::uint64_t address) {
        return caps.contains(address) ? caps.at(address) : common;
      });
    };
    Replay replay = run(attempt(), seconds);
    while (strays(replay.execution)) {
      common *= cap_step;
      Snapshot longer = attempt();
      if (longer.bytes() == replay.snapshot.bytes()) {
        return replay;
      }
      replay = run(std::move(longer), seconds);
    }
    std::vector<std::uint64_t> starts;
    std::ranges::transform(replay.snapshot.blocks, std::back_inserter(starts), &Block::address);
    for (const std::uint64_t start : starts) {
      if (replay.execution.failure || replay.snapshot.bytes() <= mebibyte) {
        break;
      }
      caps[start] = common / cap_step / cap_step;
      Snapshot shorter = attempt();
      const bool gains = shorter.bytes() < replay.snapshot.bytes();
      if (Replay tried = gains ? run(std::move(shorter), seconds) : Replay{};
          gains && !tried.execution.failure) {
        replay = std::move(tried);
      } else {
        caps.erase(start);
      }
    }
    return replay;
  }

  Replay fit(double seconds) {
    if (work_.bytes() <= mebibyte) {
      return run(work_, seconds);
    }
    const bool has_inner_pointers =
        std::ranges::any_of(pointers_.targets, [&](std::uint64_t pointer) {
          const std::optional<std::size_t> block = work_.block_at(pointer);
          return block && work_.blocks[*block].address != pointer;
        });
    if (has_inner_pointers && pointers_.holders.empty()) {
      Replay apart = shortest(true, seconds);
      std::size_t longest = 0;
      for (const Block& block : apart.snapshot.blocks) {
        longest = std::max(longest, block.bytes.size());
      }
      // A kernel may compare its pointers or index backwards, so the parts must give the same.
      const auto cap_at = [&](std::uint64_t /*address*/) { return longest; };
      if (apart.is_defined() &&
          agrees(apart, run(trimmed(work_, pointers_, false, cap_at), seconds))) {
        return apart;
      }
    }
    return shortest(false, seconds);
  }

  Prober& prober_;
  const Signature& signature_;
  /// The recorded memory, with the shape that is being tried.
  Snapshot work_;
  Launch launch_;
  std::vector<std::string> parameters_;
  Pointers pointers_;
  double patience_;
};

}  // namespace

bool Replay::is_defined() const {
  const std::optional<Failure>& failure = execution.failure;
  const bool stops_itself =
      failure && failure->kind == Failure::Kind::reported &&
      (failure->error_class == ErrorClass::assertion || failure->error_class == ErrorClass::trap);
  // After a cut, an assert may only be saying that the cut broke a precondition.
  return execution.hazard.empty() && (!failure || (stops_itself && !is_cut));
}

std::optional<Replay> replay_smaller(Prober& prober, const Signature& signature,
                                     const Replay& replay) {
  std::optional<Replay> smaller = Cutter(prober, signature, replay.snapshot).smaller();
  return smaller && smaller->has_effect ? std::move(smaller) : std::nullopt;
}

Replay replay_small(Prober& prober, const Signature& signature, const Snapshot& recorded,
                    bool keeps_size) {
  if (keeps_size) {
    return Cutter(prober, signature, recorded).whole();
  }
  Replay replay = Cutter(prober, signature, recorded).smallest();
  // The host rounds each math function correctly, which can be far slower than the emulator.
  while (replay.has_effect && volume_of(replay.snapshot.launch.grid) > 1 &&
         prober.is_slow_on_host(replay.layout.test_case, quick_seconds)) {
    std::optional<Replay> smaller = replay_smaller(prober, signature, replay);
    if (!smaller) {
      break;
    }
    replay = std::move(*smaller);
  }
  return replay;
}

}  // namespace kerndiff::capture
