// Uses one of NVIDIA's libraries as Python's bindings do: by its path, and through dlsym.
//
//   jit_client nvrtc|nvvm|link LIBRARY OUTPUT_KIND OUTPUT_FILE WORD...
//
// A word is an option, or "file:PATH" for an input, "header:PATH" for a header to hand over in
// memory, "lazy:PATH" for a lazy module, or "name:EXPRESSION".

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/jit/worker/libraries.hpp"
#include "harness/support/files.hpp"

namespace kerndiff {
namespace {

struct ClientJob {
  SharedLibrary library;
  std::string output;
  std::map<std::string, Options> words;

  template <class... Arguments>
  void call(const std::string& function, Arguments... arguments) const {
    if (const int status = library.get<int(Arguments...)>(function.c_str())(arguments...)) {
      throw Error("{} returns {}", function, status);
    }
  }
};

std::string use_nvrtc(ClientJob& job) {
  Options texts;
  for (const std::string& header : job.words["header"]) {
    texts.push_back(read_file(header));
    std::filesystem::remove(header);
  }
  void* program = nullptr;
  const std::string& name = job.words["file"].at(0);
  job.call("nvrtcCreateProgram", &program, read_file(name).c_str(), name.c_str(),
           static_cast<int>(texts.size()), c_strings(texts).data(),
           c_strings(job.words["header"]).data());
  for (const std::string& expression : job.words["name"]) {
    job.call("nvrtcAddNameExpression", program, expression.c_str());
  }
  job.call("nvrtcCompileProgram", program, static_cast<int>(job.words[""].size()),
           c_strings(job.words[""]).data());
  return fetch(job.library, program, "nvrtcGet" + job.output + "Size", "nvrtcGet" + job.output,
               false);
}

std::string use_nvvm(ClientJob& job) {
  void* program = nullptr;
  job.call("nvvmCreateProgram", &program);
  for (const auto& [kind, function] : {std::pair("file", "nvvmAddModuleToProgram"),
                                       std::pair("lazy", "nvvmLazyAddModuleToProgram")}) {
    for (const std::string& file : job.words[kind]) {
      const std::string bytes = read_file(file);
      job.call(function, program, bytes.data(), bytes.size(), "");
    }
  }
  job.call("nvvmCompileProgram", program, static_cast<int>(job.words[""].size()),
           c_strings(job.words[""]).data());
  return fetch(job.library, program, "nvvmGetCompiledResultSize", "nvvmGetCompiledResult", false);
}

std::string use_nvjitlink(ClientJob& job) {
  const auto symbol = [&](const std::string& call) { return nvjitlink_symbol(job.library, call); };
  const std::map<std::string, int> types = {{".cubin", 1}, {".ptx", 2}, {".ltoir", 3}};
  void* linker = nullptr;
  job.call(symbol("Create"), &linker, static_cast<std::uint32_t>(job.words[""].size()),
           c_strings(job.words[""]).data());
  for (const std::string& file : job.words["file"]) {
    const int type = types.at(Path(file).extension());
    if (type == 1) {
      job.call(symbol("AddFile"), linker, type, file.c_str());
    } else {
      const std::string bytes = read_file(file);
      job.call(symbol("AddData"), linker, type, bytes.c_str(), bytes.size(), file.c_str());
    }
  }
  job.call(symbol("Complete"), linker);
  return fetch(job.library, linker, symbol("GetLinked" + job.output + "Size"),
               symbol("GetLinked" + job.output), false);
}

}  // namespace
}  // namespace kerndiff

int main(int count, char** arguments) try {
  using namespace kerndiff;
  const Options words(arguments + 1, arguments + count);
  ClientJob job = {SharedLibrary(words.at(1)), words.at(2)};
  for (std::size_t index = 4; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::size_t colon = word.find(':');
    const bool is_option = colon == std::string::npos;
    job.words[is_option ? "" : word.substr(0, colon)].push_back(is_option ? word
                                                                          : word.substr(colon + 1));
  }
  const auto use = words[0] == "nvrtc" ? use_nvrtc : words[0] == "nvvm" ? use_nvvm : use_nvjitlink;
  write_file(std::filesystem::absolute(words.at(3)), use(job));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
