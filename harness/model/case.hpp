#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/model/buffer.hpp"
#include "harness/model/rule.hpp"
#include "harness/model/tensor_map.hpp"
#include "harness/model/texture.hpp"
#include "harness/support/files.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {

enum class Language { cuda, nvvm_ir, ptx };

/// What compiles CUDA C++. NVRTC takes device code alone, and nvcc a file with host code too.
enum class CudaCompiler { nvrtc, nvcc };

constexpr auto names_of(CudaCompiler /*tag*/) {
  return std::to_array<std::string_view>({"nvrtc", "nvcc"});
}

/// Who turns the front end's output into machine code.
enum class Route { ptx, cubin, lto };

constexpr auto names_of(Route /*tag*/) {
  return std::to_array<std::string_view>({"ptx", "cubin", "lto"});
}

enum class ErrorClass {
  compile,
  link,
  load,
  launch,
  assertion,
  trap,
  illegal_address,
  misaligned_address,
};

constexpr auto names_of(ErrorClass /*tag*/) {
  return std::to_array<std::string_view>({"compile", "link", "load", "launch", "assert", "trap",
                                          "illegal-address", "misaligned-address"});
}

struct ExpectedError {
  ErrorClass error_class = ErrorClass::compile;
  /// An RE2 pattern to find in the error's text. Empty if any text will do.
  std::string message;
};

/// What a context is asked to keep room for. Without a value it keeps the device's default.
struct DeviceLimits {
  /// For each thread.
  std::optional<std::uint64_t> stack_bytes;
  /// For the kernel's `malloc` and `new`.
  std::optional<std::uint64_t> heap_bytes;

  bool operator==(const DeviceLimits&) const = default;
};

struct Launch {
  std::array<std::uint32_t, 3> grid{1, 1, 1};
  std::array<std::uint32_t, 3> block{1, 1, 1};
  std::uint32_t shared_bytes = 0;
  /// In blocks. A cluster of one leaves it to the kernel.
  std::array<std::uint32_t, 3> cluster{1, 1, 1};
  /// Whether all blocks run at once, so that the kernel may synchronise its grid.
  bool is_cooperative = false;

  bool has_clusters() const { return cluster != std::array<std::uint32_t, 3>{1, 1, 1}; }
  /// The extents of the blocks that must run at once.
  const std::array<std::uint32_t, 3>& residents() const { return is_cooperative ? grid : cluster; }
};

/// A recipe for a buffer's contents. It gives the same elements on every machine.
struct Generator {
  enum class Kind { fill, iota, uniform, bits, edges, whole };

  Kind kind = Kind::fill;
  /// Elements of the buffer's type: fill's value, iota's start and step, or a range's two ends.
  Bits first = 0;
  Bits second = 0;
  std::uint64_t seed = 0;
};

/// A buffer's contents in a .npy file, which is read only when they are needed.
struct ArrayFile {
  Path path;
  ScalarType type = ScalarType::u8;
  std::size_t count = 0;
  std::vector<std::size_t> shape;
  /// Of its elements, when the manifest was read.
  std::string digest;

  std::size_t size() const { return count; }
};

/// A place in one of the case's buffers. The name of one that is passed by value stands for that.
struct BufferAddress {
  std::string buffer;
  /// In elements.
  std::size_t offset = 0;
};

/// A pointer within a buffer.
struct StoredPointer {
  /// The element at which its eight bytes start.
  std::size_t at = 0;
  /// Nothing for the null pointer.
  std::optional<BufferAddress> target;
};

/// Named data of a case: what it holds before the first step, and how it is judged after the last.
///
/// It is an allocation in global memory unless it is a `variable` of the module, or is passed
/// `by_value`, as the "n" of {"name": "n", "type": "i32", "value": 4} is. It holds recipes and file
/// names rather than elements, so a suite of large cases fits in memory; make_inputs gives those.
/// Inputs, expectations and executions all list their buffers in the order of Case::buffers.
struct BufferSpec {
  std::string name;
  ScalarType type = ScalarType::u8;
  /// Passed as its elements, rather than as a pointer to them.
  bool by_value = false;
  std::size_t count = 0;
  /// The contents at launch. A buffer that has none starts poisoned.
  std::variant<std::monostate, Buffer, Generator, ArrayFile> input;
  std::optional<std::variant<Buffer, ArrayFile>> expected;
  /// An expression for the exact value of each element, or empty.
  std::string reference;
  Rule rule;
  /// Of the array that the contents were read from, or empty.
  std::vector<std::size_t> shape;
  /// Identifies the contents that were read from files, or is empty.
  std::string files_digest;
  /// The C++ name or symbol of the `__device__` or `__constant__` variable that it is, or empty.
  /// Without an input that keeps the value that the source gives it.
  std::string variable;
  /// In rising order. They replace those elements of `input` and `expected`.
  std::vector<StoredPointer> pointers;
  /// With one of these, a kernel is passed that in the place of the buffer's address.
  std::optional<TensorMap> tensor_map;
  std::optional<TextureSpec> texture;
  /// Where the manifest defines it, such as "buffers[2]", for messages.
  std::string place;

  bool has_input() const { return !std::holds_alternative<std::monostate>(input); }
  bool states_result() const { return expected || !reference.empty() || rule.states_terms(); }
  /// Whether the manifest itself says that some elements may be left as they were.
  bool expects_gaps() const { return rule.is_unordered() || states_result(); }
};

/// One file that goes into a case's module.
struct Source {
  /// Absolute.
  Path path;
  std::string text;
  Language language = Language::cuda;
};

/// All that the compilers are given, but for the target.
struct ProgramSpec {
  /// Never empty. They are linked into one module. Quoted includes and relative paths in options
  /// start from the first one's folder.
  std::vector<Source> sources{Source{}};
  /// For the compiler of the first source's language.
  std::vector<std::string> options;
  /// The added options of each compile that runs first in the same process.
  std::vector<std::vector<std::string>> after;
  /// Absolute.
  std::vector<Path> include_folders;
  /// For nvJitLink, on the routes that use it.
  std::vector<std::string> link_options;
  /// NVVM IR is then compiled without the toolkit's math library.
  bool withholds_libdevice = false;
  CudaCompiler compiler = CudaCompiler::nvrtc;

  bool uses_nvcc() const { return compiler == CudaCompiler::nvcc; }
  bool has_one_source() const { return sources.size() == 1; }
};

/// What a step passes for one parameter: a buffer, a value, or a struct of such members.
struct Argument {
  std::variant<BufferAddress, Buffer, std::vector<Argument>> form;
};

/// One launch of a case. It starts when the step before it has ended, and sees all that it wrote.
///
/// A manifest's {"kernel": "clip", "launch": {...}, "args": ["y", {"buffer": "x", "offset": 1}]} is
/// one. The short form, with `launch` and `args` at the top, is a step that leaves out the last two
/// fields. So read them with kernel_of and arguments_of, which spell that form out.
struct Step {
  Launch launch;
  /// Empty for the case's own `kernel`.
  std::string kernel;
  /// Nothing if they are the case's buffers in order.
  std::optional<std::vector<Argument>> arguments;
};

/// Where a case stands on one of its manifest's axes.
struct AxisValue {
  std::string axis;
  std::string value;

  auto operator<=>(const AxisValue&) const = default;
};

struct Sweep;

/// The name of the option set that adds nothing.
inline constexpr std::string_view default_option_set = "default";

/// One test: a program, named buffers, the launches that use them, and what should come of it.
///
/// A manifest gives one for each combination of its axes, and `new` and `fuzz` make their own. It
/// is a plain value that holds its sources' text and says nothing of where it runs, which is a
/// Setting's part. So a tool edits a copy and tries that, as `reduce` does when it drops a step.
/// manifest_text writes it back, and reading that gives an equal case.
struct Case {
  std::string name;
  /// As the user would write it, for messages.
  Path manifest;
  /// What to pass to `kerndiff run` to select this case again.
  std::string selector;
  /// Identifies all that decides the results: manifest, source and the headers beside it.
  std::string hash;
  std::string description;

  ProgramSpec program;
  /// For the steps that name none. Empty if the source has only one. With template arguments, a
  /// kernel is also instantiated.
  std::string kernel;

  /// Empty where the manifest leaves the choice to the run.
  std::vector<std::string> archs;
  /// Besides the device's own, where neither `archs` nor the run names any.
  std::vector<std::string> extra_archs;
  std::vector<Route> routes;
  std::optional<double> timeout_seconds;

  std::vector<BufferSpec> buffers;
  /// Without any, the case only compiles and loads.
  std::vector<Step> steps;
  DeviceLimits limits;
  std::optional<ExpectedError> expect;

  /// Set for a row of a function table, which has no buffers and no steps.
  std::shared_ptr<const Sweep> sweep;

  /// Its name ends with these.
  std::vector<AxisValue> parameters;
  /// How many fresh contexts run it in turn. With none, it runs once in a shared one.
  unsigned contexts = 0;
  /// The lines that it must print, where the manifest states them.
  std::optional<std::vector<std::string>> prints;
  bool may_print_anything = false;

  /// The oldest release that it applies to, or empty.
  Version since;
  /// The full version of the release whose output stands in for the host build's, or empty.
  std::string reference_toolkit;
  /// The device that gave its `expected` values, or empty if they are its author's.
  std::string recorded_on;

  /// The first source, whose language the options are for.
  Source& source() { return program.sources.front(); }
  const Source& source() const { return program.sources.front(); }
  bool has_tensor_maps() const {
    return std::ranges::any_of(buffers,
                               [](const BufferSpec& one) { return one.tensor_map.has_value(); });
  }
  bool has_textures() const {
    return std::ranges::any_of(buffers,
                               [](const BufferSpec& one) { return one.texture.has_value(); });
  }
  bool launches() const { return !steps.empty(); }
};

}  // namespace kerndiff
