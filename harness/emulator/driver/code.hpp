#pragma once

#include <cuda.h>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/emulator/checks/coverage.hpp"
#include "harness/emulator/decode/module.hpp"
#include "harness/emulator/driver/context.hpp"
#include "harness/emulator/driver/memory.hpp"

namespace kerndiff::emulator {

/// Decoded PTX, whose variables are known to `memory` for as long as it lives.
class Image {
 public:
  Image(std::string_view text, Memory& memory);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image();

  const Module& module() const { return module_; }
  const std::vector<const Function*>& kernels() const { return kernels_; }
  /// Each throws Error if there is none of that name.
  std::size_t index_of_kernel(std::string_view name) const;
  const Variable& variable(std::string_view name) const;

 private:
  Memory& memory_;
  Module module_;
  std::vector<const Function*> kernels_;
  std::unordered_map<std::string_view, std::size_t> indices_;
};

/// What a CUfunction or a CUkernel stands for. They share one table, so that either serves in a
/// call that takes a CUfunction.
struct Kernel {
  CUfunction handle = nullptr;
  /// A CUkernel has neither a context nor a module.
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUlibrary library = nullptr;
  /// The CUkernel that this is one context's form of. Its settings hold unless this has its own.
  const Kernel* origin = nullptr;

  const Image* image = nullptr;
  std::size_t index = 0;
  int static_shared_bytes = 0;
  std::map<CUfunction_attribute, int> settings;

  const Function& function() const { return *image->kernels()[index]; }
  int max_threads() const;
  /// As it was compiled or set. Zeros if neither.
  Dimensions required_cluster() const;
  std::uint64_t max_cluster_blocks() const;
  int attribute(CUfunction_attribute which) const;
  void set_attribute(CUfunction_attribute which, int value);
  /// How many of its blocks a multiprocessor holds at once.
  int resident_blocks(std::uint64_t threads, std::uint64_t dynamic_shared_bytes) const;
};

struct LoadedModule {
  CUmodule handle = nullptr;
  CUcontext context = nullptr;
  CUlibrary library = nullptr;
  std::shared_ptr<const Image> image;
  /// In the order of the image's kernels.
  std::vector<CUfunction> kernels;
  CoverageMap coverage;
};

/// Code that belongs to no context. It becomes a module, with variables of its own, in each context
/// that uses it. The first such module shares the library's image, so that most are decoded once.
struct Library {
  CUlibrary handle = nullptr;
  std::string text;
  std::shared_ptr<const Image> image;
  bool has_lent_image = false;
  std::vector<CUfunction> kernels;
  std::vector<CUmodule> modules;
};

/// All modules, libraries and kernels. A failure throws Error.
class Code {
 public:
  explicit Code(Memory& memory) : memory_(memory) {}

  CUmodule load_module(std::string_view text, const Context& context);
  void unload(CUmodule module);
  CUlibrary load_library(std::string_view text);
  void unload(CUlibrary library);
  void unload_those_of(CUcontext context);

  LoadedModule& module_of(CUlibrary library, Context& context);
  /// The form of a CUfunction or a CUkernel that can be launched in `context`.
  Kernel& kernel_in(Context& context, CUfunction kernel);

  Handles<CUmodule, LoadedModule> modules{"module"};
  Handles<CUlibrary, Library> libraries{"library"};
  Handles<CUfunction, Kernel> kernels{"kernel"};

 private:
  LoadedModule& add_module(std::shared_ptr<const Image> image, CUcontext context,
                           CUlibrary library);
  std::vector<CUfunction> add_kernels(Kernel model);
  void free_heap_if_unused();

  Memory& memory_;
};

}  // namespace kerndiff::emulator
