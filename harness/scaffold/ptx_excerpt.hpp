#pragma once

#include <string>
#include <string_view>

namespace kerndiff {

/// The module without the functions that neither this kernel nor a variable can reach, and of its
/// debug data only the lines. A whole program's module takes longer to load than a trial to run.
std::string excerpt_for(std::string_view ptx, std::string_view kernel);

}  // namespace kerndiff
