#pragma once

#define CUDA_VERSION CUDART_VERSION
