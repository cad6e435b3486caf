#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/files.hpp"
#include "reference/host/tokens.hpp"

namespace kerndiff {

enum class Author {
  user,
  shim,
  /// The C library, and the little of the C++ one that the shim stands on.
  basic_library,
  /// The rest, which takes most of a build's time and which device code seldom needs.
  cpp_library,
};

/// A preprocessed file's tokens, sorted by who wrote them. The text must outlive it.
class SortedTokens {
 public:
  SortedTokens(std::string_view preprocessed, const Path& shim_folder);

  Tokens from(Author author) { return parts_[author]; }

  /// The tokens as they are now, in their first order.
  std::string text(bool keeps_cpp_library) const;

 private:
  struct OpenFile {
    Author author = Author::user;
    bool serves_shim = false;
  };

  void follow_includes(std::string_view gap, const std::string& shim_folder);

  std::map<Author, std::vector<Token>> parts_;
  std::vector<Author> order_;
  std::vector<OpenFile> open_files_;
};

}  // namespace kerndiff
