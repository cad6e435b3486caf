#pragma once

// Small programs on the driver API, each run in a process of its own through the recorder.

#include <cuda.h>

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "harness/capture/format/recording.hpp"
#include "harness/support/ending.hpp"
#include "harness/support/shared_library.hpp"
#include "tests/helpers/helpers.hpp"

/// The recorder's function, by the name that cuda.h gives to it.
#define CU(function) KERNDIFF_IMPORT(::kerndiff::capture::recorder(), function)
/// Ends the program unless the condition holds.
#define MUST(...) ::kerndiff::capture::must((__VA_ARGS__), #__VA_ARGS__)

namespace kerndiff::capture {

using Words = std::vector<std::uint32_t>;

const SharedLibrary& recorder();

void must(bool holds, const char* text);
void must(CUresult result, const char* text);

inline const std::string ptx_header = ".version 8.0\n.target sm_80\n.address_size 64\n";

/// A kernel whose body finds its one parameter in `a`, and has `b`, `x` and `y` to work with.
std::string kernel_ptx(const std::string& symbol, const std::string& body);

/// It adds one to the word that its parameter points to.
std::string increment_ptx(const std::string& symbol = "increment");

void start_context();
CUfunction load_kernel(const void* image, const char* symbol);
CUfunction load_increment();
CUdeviceptr upload(const Words& words);
std::uint32_t word_on_device(CUdeviceptr address);
CUresult launch(CUfunction kernel, CUdeviceptr argument, unsigned blocks = 1, unsigned threads = 1,
                CUstream stream = nullptr);

class Recorded : public InFolder {
 protected:
  /// The program starts with a current context.
  Outcome run(const std::function<void()>& program) const;
  /// The same, for one that must succeed and print nothing.
  void run_quietly(const std::function<void()>& program) const;

  /// By kernel and ordinal.
  std::vector<RecordedLaunch> launches() const;
  SeenKernel seen(const std::string& kernel) const;
  Words words(const std::string& data) const;
  std::vector<Words> contents(const RecordedLaunch& launch) const;

  bool is_on_gpu = false;
  Recording recording{folder() / "recording"};

 private:
  ScopedVariable cache_{"KERNDIFF_CACHE", folder() / "cache"};
};

class RecordedOnGpu : public Recorded {
 protected:
  RecordedOnGpu() { is_on_gpu = true; }
};

class RecordedOnBoth : public Recorded, public ::testing::WithParamInterface<bool> {
 protected:
  RecordedOnBoth() { is_on_gpu = GetParam(); }
};

}  // namespace kerndiff::capture
