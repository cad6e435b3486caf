# Defines cuda_headers: the driver's, the runtime's and NVRTC's headers of CUDA 13, and no library.
# They come from an installed toolkit where there is one, and otherwise from NVIDIA's wheels, into
# the build tree.

function(kerndiff_holds_cuda_13_headers result folder)
  set(version_line "")
  if(EXISTS "${folder}/cuda.h" AND EXISTS "${folder}/nvrtc.h"
     AND EXISTS "${folder}/cuda_runtime_api.h" AND EXISTS "${folder}/crt/host_defines.h")
    file(STRINGS "${folder}/cuda.h" version_line REGEX "^#define CUDA_VERSION 13[0-9][0-9][0-9]")
  endif()
  if(version_line)
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(KERNDIFF_CUDA_INCLUDE "" CACHE PATH "A folder with cuda.h, nvrtc.h and crt/ of CUDA 13")
set(fetched "${PROJECT_BINARY_DIR}/cuda-headers")

if(NOT KERNDIFF_CUDA_INCLUDE)
  foreach(folder "$ENV{CUDA_HOME}/include" "$ENV{CUDA_PATH}/include" /usr/local/cuda/include
                 /usr/include "${fetched}")
    kerndiff_holds_cuda_13_headers(usable "${folder}")
    if(usable)
      set(KERNDIFF_CUDA_INCLUDE "${folder}")
      break()
    endif()
  endforeach()
endif()

if(NOT KERNDIFF_CUDA_INCLUDE)
  message(STATUS "No CUDA 13 headers here: fetching them with pip")
  execute_process(
    COMMAND python3 -m pip install --quiet --no-deps --only-binary :all: --upgrade
            --target "${fetched}.wheels" nvidia-cuda-runtime==13.0.96 nvidia-cuda-nvrtc==13.0.88
            nvidia-cuda-crt==13.0.88
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "pip could not fetch the CUDA headers (${status}). Install python3-pip, "
                        "or set KERNDIFF_CUDA_INCLUDE to the include folder of a CUDA 13 toolkit.")
  endif()
  file(REMOVE_RECURSE "${fetched}")
  file(RENAME "${fetched}.wheels/nvidia/cu13/include" "${fetched}")
  file(REMOVE_RECURSE "${fetched}.wheels")
  set(KERNDIFF_CUDA_INCLUDE "${fetched}")
endif()

message(STATUS "CUDA headers: ${KERNDIFF_CUDA_INCLUDE}")
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE "${KERNDIFF_CUDA_INCLUDE}")
