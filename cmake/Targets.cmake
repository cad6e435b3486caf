# How every target is compiled and where it lands. The build tree has the layout of an
# installation, so the program finds its parts in one way: relative to itself.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Most of a small file's cost, to the compiler and to clang-tidy, is the standard library's headers.
# So a target's sources are compiled in batches, and its file-local names must not collide.
option(CMAKE_UNITY_BUILD "Compile each target's sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

# A packed folder carries its shared libraries in lib/kerndiff. An RPATH, unlike a RUNPATH, also
# serves the libraries that those load.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/kerndiff;$ORIGIN/../../lib/kerndiff")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
add_link_options(LINKER:--disable-new-dtags)

find_program(KERNDIFF_CCACHE ccache)
if(KERNDIFF_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, a second checkout reuses the first one's objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${KERNDIFF_CCACHE}")
endif()

include_directories("${PROJECT_SOURCE_DIR}")
# Contraction is off so that no verdict depends on whether this host has fused multiply-add.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wshadow
                    -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${KERNDIFF_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 and 13 raise these inside libstdc++ on valid code (GCC bugs 105329 and 80635).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

# A static library of the sources in this folder, and in the subfolders that follow the name.
function(kerndiff_add_library name)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${ARGN})
  add_library(${name} STATIC ${sources})
endfunction()

# Sources whose loops run over every input of a sweep. The options change no value.
function(kerndiff_vectorise)
  set(options $<$<CONFIG:Release>:-O3> -fopenmp-simd -fno-math-errno -fno-trapping-math
              $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# A target that spends its run time waiting for compilers, so that optimising it gains little.
function(kerndiff_optimise_lightly name)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# A program that kerndiff starts by itself, in libexec/kerndiff.
function(kerndiff_add_worker name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/kerndiff")
  install(TARGETS ${name} RUNTIME DESTINATION libexec/kerndiff)
endfunction()

# A file or folder read at run time, in share/kerndiff. The build tree links to the source, so an
# edit needs no rebuild.
function(kerndiff_add_data path)
  get_filename_component(name "${path}" NAME)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${path}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/kerndiff")
  file(CREATE_LINK "${source}" "${PROJECT_BINARY_DIR}/share/kerndiff/${name}" SYMBOLIC)
  if(IS_DIRECTORY "${source}")
    install(DIRECTORY "${source}" DESTINATION share/kerndiff)
  else()
    install(FILES "${source}" DESTINATION share/kerndiff)
  endif()
endfunction()
