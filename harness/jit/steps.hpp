#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/jit/diagnostics.hpp"
#include "harness/jit/options.hpp"
#include "harness/jit/resource_reader.hpp"
#include "harness/model/compilation.hpp"
#include "harness/support/fork_server.hpp"
#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

/// The calls into one toolkit's libraries that make one Compilation. Each runs in a fresh process
/// with the whole of the limits, and all share one log. After a failure no further call is made.
class JitCalls {
 public:
  JitCalls(const Toolkit& toolkit, const ForkServer& server, const Limits& limits)
      : toolkit_(toolkit), server_(server), limits_(limits) {}

  /// The reply is empty if this or an earlier step failed. Throws if the library cannot be loaded.
  JitReply run(JitRequest request);

  /// The same for nvcc.
  JitReply run(const Order& order, const Source& source, Form output,
               std::span<const std::string> name_expressions);

  /// Fails with an error that kerndiff found in linking.
  void refuse_link(const std::string& message);

  bool failed() const { return failure_.has_value(); }

  /// Adds the log, the diagnostics and the costs. After a failure it keeps no code but the PTX.
  Compilation finish(Compilation code = {}) const;

 private:
  void read(std::uint64_t start, std::uint64_t end);
  void fail_abruptly(const Ending& ending, Stage stage, std::string_view subject);
  bool is_toolkit_header(const std::string& path) const;
  void note_headers(const Path& folder, std::span<const std::string> opened);

  const Toolkit& toolkit_;
  const ForkServer& server_;
  Limits limits_;
  std::shared_ptr<LogFile> log_ = std::make_shared<LogFile>();
  LogReader reader_;
  ResourceReader resources_;
  Usage usage_;
  std::optional<Failure> failure_;
  std::map<std::string, std::string> headers_;
};

}  // namespace kerndiff
