#pragma once

#include <map>

#include <string>

#include "harness/model/case.hpp"

namespace kerndiff {

/// For a manifest that people are to keep and edit.
struct ManifestLayout {
  struct Entry {
    /// Whole lines, which go before the argument.
    std::string comments;
    /// The files that hold its input and its expected values. Each may be empty.
    Path input_file;
    Path expected_file;
  };

  /// Where the manifest lies. Its paths start from there.
  Path folder;
  std::vector<Entry> arguments;
  /// Further keys with their values, as they are to stand after `args`.
  std::vector<std::string> last_keys;
};

/// Each key of an argument with the text of its value, in a manifest's order.
using ArgumentKeys = std::vector<std::pair<std::string, std::string>>;

/// The files are as in a layout, but already quoted.
ArgumentKeys keys_of(const BufferSpec& argument, const std::string& input_file = "",
                     const std::string& expected_file = "");

/// Such as {"name": "x", "type": "f32"}.
std::string object_text(const ArgumentKeys& keys);

/// A manifest that reads back as this case. Without a layout its sources must lie beside it. It has
/// no axes.
std::string manifest_text(const Case& test_case, const ManifestLayout& layout = {});

/// Writes the sources to their paths, and then the manifest to its own.
void write_case_files(const Case& test_case);

/// The .npy files beside the manifest that its text names: long arrays that came from files.
std::map<Path, Buffer> array_files(const Case& test_case);

}  // namespace kerndiff
