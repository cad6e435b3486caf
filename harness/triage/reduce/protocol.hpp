#pragma once

// What kerndiff and the test that C-Vise runs know of each other. The test sends its candidate to a
// socket, and gets "keep" or another word back.

#include <sys/socket.h>
#include <sys/un.h>

#include <string>
#include <string_view>

namespace kerndiff {

inline constexpr const char* socket_variable = "KERNDIFF_REDUCER_SOCKET";
/// The candidate's name, in the test's working folder.
inline constexpr const char* file_variable = "KERNDIFF_REDUCER_FILE";
inline constexpr std::string_view keep_answer = "keep";

inline sockaddr_un socket_address(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

}  // namespace kerndiff
