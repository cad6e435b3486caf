add_library(kerndiff_exact STATIC
  exact/composites.cpp exact/enclosure.cpp exact/functions.cpp exact/rounding.cpp)
target_link_libraries(kerndiff_exact PUBLIC kerndiff_model PkgConfig::mpfr PRIVATE Boost::headers)
# MPFR's macros look inside their operands, which a Real would not survive.
target_compile_definitions(kerndiff_exact PUBLIC MPFR_USE_NO_MACRO)

add_library(kerndiff_fast STATIC
  fast/arithmetic.cpp fast/bessel.cpp fast/elementary.cpp fast/estimator.cpp fast/formula.cpp
  fast/node.cpp fast/runs.cpp fast/sleef.cpp fast/special.cpp)
target_link_libraries(kerndiff_fast
  PUBLIC kerndiff_model
  PRIVATE kerndiff_exact Boost::headers PkgConfig::sleef)
# These let its loops be vectorised, and change no value.
target_compile_options(kerndiff_fast PRIVATE -O3 -fno-math-errno -fno-trapping-math
  $<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)
# Its radii hold with or without fused multiply-adds.
set_source_files_properties(fast/runs.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(fast/sleef.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()

add_library(kerndiff_host_objects OBJECT
  worker/library.cpp worker/main.cpp worker/math.cpp worker/math_bias.cpp worker/memory.cpp
  worker/printing.cpp worker/races.cpp worker/residents.cpp worker/sanitizers.cpp
  worker/scheduler.cpp worker/shared_areas.cpp worker/terms.cpp worker/undefined.cpp
  worker/volatile_accesses.cpp)
target_link_libraries(kerndiff_host_objects PUBLIC kerndiff_exact Boost::context ${CMAKE_DL_LIBS})
kerndiff_add_worker(kerndiff-host)
target_link_libraries(kerndiff-host PRIVATE kerndiff_host_objects)
# The kernels that it loads call the functions of shim/runtime.hpp.
set_target_properties(kerndiff-host PROPERTIES ENABLE_EXPORTS ON)

# The same with its `main`, for the user's compiler to link with a sanitizer's run-time library.
add_library(kerndiff_host_library MODULE)
target_link_libraries(kerndiff_host_library PRIVATE kerndiff_host_objects)
set_target_properties(kerndiff_host_library PROPERTIES
                      OUTPUT_NAME kerndiff-host
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kerndiff")
install(TARGETS kerndiff_host_library LIBRARY DESTINATION lib/kerndiff)

kerndiff_add_data(shim)
add_library(kerndiff_shim_check OBJECT shim/all.cpp)
set_target_properties(kerndiff_shim_check PROPERTIES CXX_STANDARD 11 UNITY_BUILD OFF)
target_compile_options(kerndiff_shim_check PRIVATE -fno-builtin)

add_library(kerndiff_reference STATIC
  reference.cpp exact/evaluate.cpp exact/gemm_bounds.cpp exact/gemm_shapes.cpp exact/parse.cpp
  exact/sums.cpp
  host/build.cpp host/compilers.cpp host/declarations.cpp host/device_code.cpp host/exports.cpp
  host/host.cpp host/instrumented.cpp host/observe.cpp host/preprocess.cpp host/rewrite.cpp
  host/sanitizer_report.cpp host/sorted_tokens.cpp host/tokens.cpp host/unit.cpp host/zero_signs.cpp
  oracle.cpp sweep/exact_result.cpp sweep/formulas.cpp sweep/operand_block.cpp
  sweep/round_estimates.cpp)
kerndiff_vectorise(oracle.cpp sweep/operand_block.cpp sweep/round_estimates.cpp)
target_link_libraries(kerndiff_reference
  PUBLIC kerndiff_case kerndiff_fast
  PRIVATE kerndiff_exact Boost::headers PkgConfig::re2)
add_dependencies(kerndiff_reference kerndiff-host kerndiff_host_library)
