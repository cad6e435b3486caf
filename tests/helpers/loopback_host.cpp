// Slurm's daemons listen on every address or on that of the host's name, and on no other. With this
// library preloaded, the host's name is localhost.

#include <cstdio>

extern "C" int gethostname(char* name, std::size_t size) {
  std::snprintf(name, size, "localhost");
  return 0;
}
