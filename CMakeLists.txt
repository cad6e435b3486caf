cmake_minimum_required(VERSION 3.22)
project(kerndiff VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A differential conformance harness for CUDA's JIT path")

option(BUILD_TESTING "Build the tests" ON)
option(KERNDIFF_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/CudaHeaders.cmake)

add_subdirectory(harness/support)
add_subdirectory(harness/case)
add_subdirectory(harness/emulator)
add_subdirectory(reference)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
