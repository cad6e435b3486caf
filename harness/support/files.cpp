#include "harness/support/files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <sys/file.h>

#include <cstdlib>
#include <fstream>

#include "harness/support/error.hpp"
#include "harness/support/interrupt.hpp"

namespace kerndiff {

namespace fs = std::filesystem;

std::string read_file(const Path& path, std::size_t limit) {
  std::error_code failure;
  const std::size_t size = fs::file_size(path, failure);
  if (failure) {
    throw Error("cannot read {}: {}", path.string(), failure.message());
  }
  if (size > limit) {
    throw Error("{} has {} bytes, past the limit of {} MiB", path.string(), size, limit / mebibyte);
  }
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
    throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return contents;
}

void write_file(const Path& path, std::string_view contents) {
  const Path folder = fs::absolute(path).parent_path();
  const ScratchFolder scratch(folder);
  const Path draft = scratch.path() / path.filename();
  std::ofstream stream(draft, std::ios::binary);
  stream << contents;
  stream.close();
  if (!stream) {
    throw Error("cannot write {}: {}", path.string(), std::strerror(errno));
  }
  fs::rename(draft, path);
}

std::vector<Path> find_paths(const Path& folder, std::string_view pattern) {
  std::string literal_folder;
  for (const char letter : folder.string()) {
    literal_folder += letter == '/' ? std::string{letter} : std::string{'\\', letter};
  }
  glob_t matches{};
  glob((Path(literal_folder) / pattern).c_str(), GLOB_BRACE, nullptr, &matches);
  std::vector<Path> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  return paths;
}

Path installed_path(std::string_view relative) {
  static const Path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  Path path = prefix / relative;
  if (!fs::exists(path)) {
    throw Error("this installation of kerndiff is incomplete: {} is missing", path.string());
  }
  return path;
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') {
    return std::nullopt;
  }
  return value;
}

Path cache_folder() {
  if (const auto folder = environment("KERNDIFF_CACHE")) {
    return fs::absolute(*folder);
  }
  if (const auto folder = environment("XDG_CACHE_HOME")) {
    return fs::absolute(*folder) / "kerndiff";
  }
  if (const auto home = environment("HOME")) {
    return Path(*home) / ".cache" / "kerndiff";
  }
  throw Error("there is no place for the cache: set HOME or KERNDIFF_CACHE");
}

ScratchFolder::ScratchFolder(const Path& parent) {
  fs::create_directories(parent);
  std::string name = (fs::absolute(parent) / ".kerndiff-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot write in {}: {}", parent.string(), std::strerror(errno));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Descriptor try_lock(const Path& lock_file) {
  fs::create_directories(fs::absolute(lock_file).parent_path());
  const std::string what = "lock " + lock_file.string();
  Descriptor file(checked(open(lock_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), what));
  const int status = flock(file.get(), LOCK_EX | LOCK_NB);
  if (status < 0 && errno == EWOULDBLOCK) {
    return {};
  }
  checked(status, what);
  return file;
}

Descriptor wait_for_lock(const Path& lock_file) {
  while (true) {
    if (Descriptor lock = try_lock(lock_file); lock.is_open()) {
      return lock;
    }
    poll(nullptr, 0, poll_interval_ms);
    throw_if_interrupted();
  }
}

}  // namespace kerndiff
