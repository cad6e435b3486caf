#pragma once

#include <cstdio>
#include <string>

#include "harness/toolkit/nvcc_needs.hpp"

namespace kerndiff {

/// Does what `toolkits install` and `--install` ask, and writes its progress to `news`. `client` is
/// "pip", "conda", or empty for either.
void toolkits_install_command(const std::string& set, const std::string& client, std::FILE* news,
                              const NvccNeeds& needs = {});

}  // namespace kerndiff
