#include "harness/case/array_file.hpp"

#include "harness/case/buffers.hpp"
#include "harness/case/inputs.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

const ArrayFile& ArrayFolder::open(const std::string& name, ScalarType type,
                                   std::size_t size_limit) {
  const std::pair key(name, type);
  if (!opened_.contains(key)) {
    NpySummary summary = summarise_npy(folder_ / name, type, size_limit);
    opened_[key] = {std::filesystem::absolute(folder_ / name), type, summary.count,
                    std::move(summary.shape), std::move(summary.digest)};
  }
  return opened_[key];
}

Buffer read_array(const ArrayFile& file) {
  Buffer values = read_npy(file.path, file.type, buffer_size_limit).values;
  if (digest(values.bytes) != file.digest) {
    throw Error("{}: it has changed since its case was loaded", file.path.string());
  }
  return values;
}

std::vector<ArrayFile*> array_files_in(Case& test_case) {
  std::vector<ArrayFile*> files;
  for (BufferSpec& argument : test_case.buffers) {
    files.push_back(std::get_if<ArrayFile>(&argument.input));
    files.push_back(argument.expected ? std::get_if<ArrayFile>(&*argument.expected) : nullptr);
  }
  std::erase(files, nullptr);
  return files;
}

Case with_arrays_read(Case test_case) {
  for (BufferSpec& argument : test_case.buffers) {
    if (std::holds_alternative<ArrayFile>(argument.input)) {
      argument.input = input_of(argument);
    }
    if (argument.expected) {
      argument.expected = expected_of(argument);
    }
  }
  return test_case;
}

}  // namespace kerndiff
