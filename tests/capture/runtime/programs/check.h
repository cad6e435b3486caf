#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(condition)                                          \
  do {                                                            \
    if (!(condition)) {                                           \
      std::printf("%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      std::exit(2);                                               \
    }                                                             \
  } while (false)

// The code must also become the thread's last error, which this clears.
#define GIVES(code, ...)                                                             \
  do {                                                                               \
    const cudaError_t got = (__VA_ARGS__);                                           \
    const cudaError_t last = cudaGetLastError();                                     \
    if (got != (code) || last != (code)) {                                           \
      std::printf("%s:%d: %s, then %s\n", __FILE__, __LINE__, cudaGetErrorName(got), \
                  cudaGetErrorName(last));                                           \
      std::exit(2);                                                                  \
    }                                                                                \
  } while (false)

#define OK(...) GIVES(cudaSuccess, __VA_ARGS__)
