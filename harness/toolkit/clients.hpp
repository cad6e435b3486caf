#pragma once

// The package clients that kerndiff downloads with, so that the machine's own mirrors and proxies
// apply.

#include <array>
#include <string>
#include <string_view>

#include "harness/support/ending.hpp"
#include "harness/toolkit/cache_folder.hpp"
#include "harness/toolkit/catalogue.hpp"

namespace kerndiff {

/// A kind of package client. `conda` stands for micromamba and mamba too.
enum class Client { pip, conda };

constexpr auto names_of(Client /*tag*/) {
  return std::to_array<std::string_view>({"pip", "conda"});
}

/// Whether the client is on this machine, and there are packages for it.
bool can_offer(Client client, const Packages& packages);

/// Installs into `prefix`, which lies in a staging folder of `cache`. Throws the client's
/// complaint.
void download(const Packages& packages, Client client, const Path& prefix,
              const CacheFolder& cache);

/// Programs end with their conclusion, and name the cause just before it.
std::string last_words(const Outcome& outcome);

}  // namespace kerndiff
