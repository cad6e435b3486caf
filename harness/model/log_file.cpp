#include "harness/model/log_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "harness/support/error.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t chunk_size = mebibyte / 4;
constexpr std::size_t line_limit = 8192;

}  // namespace

LogFile::LogFile() {
  const std::string folder = environment("TMPDIR").value_or("/tmp");
  std::string name = folder + "/kerndiff-log-XXXXXX";
  file_ = Descriptor(
      checked(mkostemp(name.data(), O_APPEND | O_CLOEXEC), "make a temporary file in " + folder));
  unlink(name.c_str());
}

LogFile::LogFile(const Path& path)
    : file_(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), "read " + path.string())) {}

std::uint64_t LogFile::size() const {
  struct stat state{};
  checked(fstat(file_.get(), &state), "read a compiler's log");
  return state.st_size;
}

std::string LogFile::read(std::uint64_t start, std::size_t most) const {
  const std::uint64_t end = size();
  std::string bytes(std::min<std::uint64_t>(most, end - std::min(start, end)), '\0');
  bytes.resize(checked(pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(start)),
                       "read a compiler's log"));
  return bytes;
}

void LogFile::append(std::string_view text) const {
  checked(write(file_.get(), text.data(), text.size()), "write a compiler's log");
}

void LogFile::for_each_line(std::uint64_t start, std::uint64_t end,
                            const std::function<void(std::string_view)>& visit) const {
  std::string line;
  for (std::uint64_t position = start; position < end; position += chunk_size) {
    throw_if_interrupted();
    const std::string chunk = read(position, std::min<std::uint64_t>(chunk_size, end - position));
    const std::vector<std::string_view> pieces = split(chunk, '\n');
    for (const std::string_view& piece : pieces) {
      line += piece.substr(0, line_limit - line.size());
      if (&piece != &pieces.back()) {
        visit(line);
        line.clear();
      }
    }
  }
  if (!line.empty()) {
    visit(line);
  }
}

void LogFile::copy_to(const Path& path) const {
  const ScratchFolder scratch(std::filesystem::absolute(path).parent_path());
  const Path draft = scratch.path() / "log";
  std::ofstream stream(draft, std::ios::binary);
  for (std::uint64_t position = 0; position < size(); position += chunk_size) {
    stream << read(position, chunk_size);
  }
  stream.close();
  if (!stream) {
    throw Error("cannot write {}: {}", path.string(), std::strerror(errno));
  }
  std::filesystem::rename(draft, path);
}

}  // namespace kerndiff
