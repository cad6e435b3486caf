#include "harness/execute/cache.hpp"

#include <cereal/types/memory.hpp>
#include <filesystem>
#include <type_traits>

#include "harness/case/array_file.hpp"
#include "harness/model/steps.hpp"
#include "harness/model/sweep.hpp"
#include "harness/support/stored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

/// A long log has a file of its own, and stored code does not change with the headers.
template <class Archive>
void serialize(Archive& archive, Compilation& stored) {
  auto& [failure, ptx, cubin, log, whole_log, diagnostics, instantiations, gpu_cubin, headers,
         resources, usage] = stored;
  archive(failure, ptx, cubin, log, diagnostics, instantiations, gpu_cubin, resources, usage);
}

namespace {

template <class... Values>
std::string fingerprint(const Values&... values) {
  return digest((to_wire(values) + ...)).substr(0, 32);
}

}  // namespace

std::string case_prefix(const Case& test_case, const Setting& setting) {
  return fingerprint(test_case.name, setting.option_set.name) + '/';
}

std::string code_prefix(const Case& test_case, const Setting& setting) {
  const std::string owner = test_case.program.uses_nvcc()
                                ? fingerprint(test_case.program, setting.option_set.name) + '/'
                                : case_prefix(test_case, setting);
  return owner + "code-" + fingerprint(setting.toolkit.nvrtc, setting.target);
}

std::string code_key(const Case& test_case, const Setting& setting, Build build) {
  return code_prefix(test_case, setting) + '-' +
         fingerprint(test_case.program, name_expressions_of(test_case), test_case.launches(),
                     test_case.expect, added_options(test_case, setting.option_set), build,
                     setting.limits.for_compile(test_case));
}

std::string reference_key(const Case& test_case, const Setting& setting,
                          const std::string& detail) {
  Case portable = with_options(test_case, setting.option_set);
  // An array's digest identifies it. Its path changes when a staged run is moved.
  for (ArrayFile* file : array_files_in(portable)) {
    file->path.clear();
  }
  return case_prefix(test_case, setting) + "expected-" +
         fingerprint(portable, setting.limits.for_run(test_case), detail);
}

template <class Value>
Value DiskCache::get(const std::string& key, const std::function<Value()>& make) const {
  if (folder.empty()) {
    return make();
  }
  const Path file = folder / key;
  const bool is_stored = is_complete || std::filesystem::exists(file);
  Value value = is_stored ? load_value<Value>(file) : make();
  if constexpr (std::is_same_v<Value, Compilation>) {
    const Path log = folder / (key + ".log");
    if (value.whole_log) {
      value.whole_log->copy_to(log);
    } else if (std::filesystem::exists(log)) {
      value.whole_log = std::make_shared<LogFile>(log);
    }
  }
  if (!is_stored) {
    store_value(file, value);
  }
  return value;
}

template Compilation DiskCache::get(const std::string&, const std::function<Compilation()>&) const;
template Expectation DiskCache::get(const std::string&, const std::function<Expectation()>&) const;
template std::optional<OtherRelease> DiskCache::get(
    const std::string&, const std::function<std::optional<OtherRelease>()>&) const;

}  // namespace kerndiff
