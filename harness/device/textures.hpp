#pragma once

#include <cuda.h>
#include <map>

#include "harness/model/script.hpp"
#include "harness/support/shared_library.hpp"

namespace kerndiff {

/// The texture and surface objects of a script, with the arrays that hold copies of its buffers.
class ScriptTextures {
 public:
  explicit ScriptTextures(const SharedLibrary& driver) : library_(driver) {}
  ScriptTextures(const ScriptTextures&) = delete;
  ScriptTextures& operator=(const ScriptTextures&) = delete;

  /// The buffers must have their contents.
  CUresult make(const Script& script, const AddressTable& table);
  std::uint64_t handle_of(std::size_t buffer) const { return objects_.at(buffer).handle; }
  /// Copies each surface back to its buffer, and destroys all. Returns the first failure.
  CUresult finish();

 private:
  struct Object {
    bool is_surface = false;
    unsigned long long handle = 0;
    /// To the array, which is null if the texture is on the buffer itself.
    CUDA_MEMCPY3D copy{};
  };

  CUresult make_one(const ScriptBuffer& buffer, CUdeviceptr address, Object& object) const;

  const SharedLibrary& library_;
  std::map<std::size_t, Object> objects_;
};

}  // namespace kerndiff
