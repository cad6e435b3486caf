#pragma once

// Each header here stands for the host's header of the same name.

namespace cuda {
namespace std {
using namespace ::std;
}
}  // namespace cuda
