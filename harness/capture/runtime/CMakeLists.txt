# Lists of names are read from the CUDA headers, so that none has to be kept in step with them.
function(kerndiff_write_names list_file row pattern)
  cmake_parse_arguments(PARSE_ARGV 3 names "" "" "HEADERS;WITH;WITHOUT")
  set(names ${names_WITH})
  foreach(header ${names_HEADERS})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
                 "${KERNDIFF_CUDA_INCLUDE}/${header}")
    file(READ "${KERNDIFF_CUDA_INCLUDE}/${header}" text)
    string(REGEX MATCHALL "${pattern}" found "${text}")
    list(TRANSFORM found REPLACE "${pattern}" "\\1")
    list(APPEND names ${found})
  endforeach()
  list(REMOVE_DUPLICATES names)
  list(REMOVE_ITEM names "" ${names_WITHOUT})
  list(TRANSFORM names REPLACE ".+" "${row}(\\0)\n")
  string(JOIN "" rows ${names})
  file(CONFIGURE OUTPUT "${list_file}" CONTENT "${rows}")
endfunction()

# What other releases declare, and the build's headers may not.
set(only_in_12
    cudaLaunchCooperativeKernelMultiDevice cudaSetDoubleForDevice cudaSetDoubleForHost
    cudaSignalExternalSemaphoresAsync_v2 cudaSignalExternalSemaphoresAsync_v2_ptsz
    cudaWaitExternalSemaphoresAsync_v2 cudaWaitExternalSemaphoresAsync_v2_ptsz)
set(after_13_0
    cudaDevResourceGenerateDesc cudaDevSmResourceSplit cudaDevSmResourceSplitByCount
    cudaDeviceGetDevResource cudaDeviceGetExecutionCtx cudaExecutionCtxDestroy
    cudaExecutionCtxGetDevResource cudaExecutionCtxGetDevice cudaExecutionCtxGetId
    cudaExecutionCtxRecordEvent cudaExecutionCtxStreamCreate cudaExecutionCtxSynchronize
    cudaExecutionCtxWaitEvent cudaFuncGetParamCount cudaGraphConditionalHandleCreate_v2
    cudaGraphExecGetId cudaGraphGetId cudaGraphNodeGetContainingGraph cudaGraphNodeGetLocalId
    cudaGraphNodeGetParams cudaGraphNodeGetToolsId cudaGreenCtxCreate cudaLaunchHostFunc_v2
    cudaLaunchHostFunc_v2_ptsz cudaMemGetLocationInfo cudaMemcpy3DWithAttributesAsync
    cudaMemcpy3DWithAttributesAsync_ptsz cudaMemcpyWithAttributesAsync
    cudaMemcpyWithAttributesAsync_ptsz cudaStreamBeginRecaptureToGraph
    cudaStreamBeginRecaptureToGraph_ptsz cudaStreamGetDevResource cudaStreamGetDevResource_ptsz)

set(name "(cuda[A-Za-z0-9_]+)")
kerndiff_write_names(errors.inc ERROR_NAME "\n +(cudaError[A-Za-z]+) +=" HEADERS driver_types.h)
kerndiff_write_names(functions.inc UNIMPLEMENTED "CUDARTAPI +${name} *\\("
                     HEADERS cuda_runtime_api.h cuda_gl_interop.h cuda_egl_interop.h
                             cuda_vdpau_interop.h
                     WITH ${only_in_12} ${after_13_0})
kerndiff_write_names(synchronous.inc SYNCHRONOUS "__CUDART_API_PTDS\\(${name}\\)"
                     HEADERS cuda_runtime_api.h)
kerndiff_write_names(asynchronous.inc ASYNCHRONOUS "__CUDART_API_PTSZ\\(${name}\\)"
                     HEADERS cuda_runtime_api.h
                     # The files of the releases export these.
                     WITHOUT cudaMemcpyBatchAsync cudaMemPrefetchAsync cudaStreamGetCaptureInfo
                             cudaStreamUpdateCaptureDependencies)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/release_[0-9]+\\.cpp$")
add_library(kerndiff_runtime_objects OBJECT ${sources})
# These define symbols that other sources declare with other types.
set_source_files_properties(per_thread.cpp unimplemented.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(kerndiff_runtime_objects PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(kerndiff_runtime_objects PUBLIC CUDA_ENABLE_DEPRECATED)
target_link_libraries(kerndiff_runtime_objects PUBLIC cuda_headers ${CMAKE_DL_LIBS})
kerndiff_optimise_lightly(kerndiff_runtime_objects)

# One library for each major release, with the symbol version of NVIDIA's. It has no soname, so
# that a program which is linked by the library's path finds it there, and never finds NVIDIA's.
function(kerndiff_add_runtime target file_name major)
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports_${major}.map")
  file(CONFIGURE OUTPUT "${exports}"
       CONTENT "libcudart.so.${major} { global: cuda[A-Z]*; __cuda[A-Z]*; local: *; };\n")
  add_library(${target} SHARED release_${major}.cpp)
  target_link_libraries(${target} PRIVATE kerndiff_runtime_objects)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined
                      LINKER:-Bsymbolic LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES
                        OUTPUT_NAME ${file_name}
                        NO_SONAME ON
                        LINK_DEPENDS "${exports}"
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kerndiff")
  install(TARGETS ${target} LIBRARY DESTINATION lib/kerndiff)
endfunction()

kerndiff_add_runtime(kerndiff_runtime kerndiff-runtime 13)
kerndiff_add_runtime(kerndiff_runtime_12 kerndiff-runtime-12 12)
add_dependencies(kerndiff_runtime kerndiff_runtime_12)
