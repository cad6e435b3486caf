#pragma once

// The messages between a Compiler and its worker.

#include <string>
#include <vector>

namespace kerndiff {

struct NvrtcRequest {
  std::string folder;
  std::string file_name;
  std::string source;
  /// The options of each compile, in order. The reply is the last one's; the others are only
  /// history.
  std::vector<std::vector<std::string>> compiles;
  /// Asks for the reply's last two fields.
  bool describe = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(folder, file_name, source, compiles, describe);
  }
};

struct NvrtcReply {
  int status = 0;
  std::string status_name;
  std::string log;
  std::string ptx;
  std::string cubin;

  std::vector<int> archs;
  std::vector<std::string> loaded_files;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(status, status_name, log, ptx, cubin, archs, loaded_files);
  }
};

}  // namespace kerndiff
