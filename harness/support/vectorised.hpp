#pragma once

/// Compiles a function and all that it calls for AVX2 too, and picks a copy when the program loads.
#if defined(__x86_64__) && !defined(__clang__)
#define KERNDIFF_VECTORISED [[gnu::flatten, gnu::target_clones("default", "avx2")]]
#else
#define KERNDIFF_VECTORISED
#endif
