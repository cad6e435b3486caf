#pragma once

// What the recorder saw of a command's launches.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/capture/format/code.hpp"

namespace kerndiff::capture {

/// The most that one launch may reach, and that all recorded data together may take.
inline constexpr std::size_t max_launch_bytes = 1024 * mebibyte;
inline constexpr std::size_t max_recorded_bytes = 8192 * mebibyte;

/// An allocation or a variable of the module that a launch can reach.
struct RecordedMemory {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  /// The symbol, if it is a variable.
  std::string variable;
  /// Names from Recording::add_data. Only a GPU's results are kept, so `after` may be empty.
  std::string before;
  std::string after;
};

/// A texture, a surface or a tensor map that some bytes of a parameter may stand for. A handle is a
/// small number, so only the source can tell whether it is one.
struct RecordedView {
  std::size_t parameter = 0;
  std::size_t offset = 0;
  ScalarType type = ScalarType::u8;
  /// It has one of these.
  std::optional<TextureSpec> texture;
  std::optional<TensorMap> tensor_map;
  /// The name of its elements, from Recording::add_data.
  std::string data;
};

struct RecordedLaunch {
  /// The name from Recording::add_code.
  std::string code;
  /// The symbol.
  std::string kernel;
  Launch launch;
  /// The bytes of each parameter, with zeros for a tensor map.
  std::vector<std::string> parameters;
  /// In rising order of address.
  std::vector<RecordedMemory> memory;
  std::vector<RecordedView> views;
  /// Those that the program set.
  DeviceLimits limits;
  /// Which of its process's launches of this kernel it was, from 0.
  std::uint64_t ordinal = 0;
  /// The GPU's name and driver, or empty on the emulator.
  std::string gpu;
};

/// Why no launch of a kernel could be recorded.
enum class Obstacle {
  none,
  not_selected,
  unknown_code,
  too_large,
  recording_full,
  in_graph,
  cannot_write,
  /// Its stream stayed busy, as one does that waits for the host.
  stream_blocked,
  /// It reaches one that is not a parameter, or that no manifest can describe.
  tensor_map,
};

/// A kernel that a process launched, whether or not that was recorded.
struct SeenKernel {
  /// Empty with `unknown_code`.
  std::string code;
  std::string kernel;
  /// It may lag behind if the process did not end in the usual way.
  std::uint64_t launches = 0;
  /// The latest.
  Obstacle obstacle = Obstacle::none;
};

/// A folder that any number of processes add to at once. Each file appears whole, and a launch only
/// after all that it names, so whatever is there after a kill can be read. Equal things are stored
/// once.
class Recording {
 public:
  explicit Recording(Path folder) : folder_(std::move(folder)) {}

  const Path& folder() const { return folder_; }

  /// Each returns the name under which it can be read back.
  std::string add_code(const Code& code) const;
  /// Nothing if that would pass `max_recorded_bytes`.
  std::optional<std::string> add_data(std::string_view bytes) const;
  /// The same for data that is not at hand. `read` is asked for its pieces in rising order, at
  /// multiples of 8 bytes, and once more if the data is new.
  using DataReader = std::function<std::string_view(std::size_t offset, std::size_t size)>;
  std::optional<std::string> add_data(std::size_t size, const DataReader& read) const;
  /// A later call with the same `name` replaces the launch, as when its results are known.
  void put_launch(std::string_view name, const RecordedLaunch& launch) const;
  void remove_launch(std::string_view name) const;
  /// `process` tells the writer from all others, and a later call replaces what it said of the
  /// kernel.
  void put_seen(std::string_view process, const SeenKernel& seen) const;

  Code code(const std::string& name) const;
  std::string data(const std::string& name) const;
  std::vector<RecordedLaunch> launches() const;
  std::vector<SeenKernel> seen() const;

 private:
  Path folder_;
};

}  // namespace kerndiff::capture
