#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "harness/support/process.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// Any part of a results file, without what two runs of one plan may differ in.
Json without_times(Json part);

/// A test that uses the program as a user does, with real toolkits.
class Program : public InFolder {
 protected:
  struct Run {
    int status = 0;
    std::string out;
    std::string err;
    /// Null if the run wrote no results.
    Json file;

    const Json& result() const { return file.at("results").at(0); }
    std::string reason() const { return result().at("reason"); }
  };

  static Command command(const Words& arguments);

  /// `kerndiff run`, into a new folder. Unless the arguments say otherwise, it uses one toolkit and
  /// the emulator.
  Run run(Words arguments);

  /// Any command that takes --out.
  Run run_into_new_folder(Command whole);

  /// Writes and runs a case: `k(PARAMETERS) { BODY }` on four threads, with `i` as the thread.
  Run run_kernel(const std::string& parameters, const std::string& body, const std::string& args,
                 Words flags = {});

  /// Writes a case with this source and these further keys, and returns its manifest.
  std::string write_case(const std::string& source, const std::string& keys);

 private:
  int runs_ = 0;
};

}  // namespace kerndiff
