#include "reference/worker/printing.hpp"

#include <cstdarg>
#include <cstdio>

#include "reference/shim/runtime.hpp"

namespace kerndiff {
namespace {

PrintoutReader reader;
ExpectedPrintout printed;
bool is_line_open = false;

ssize_t take(void* /*cookie*/, const char* bytes, std::size_t size) {
  reader.read({bytes, size});
  is_line_open = size == 0 ? is_line_open : bytes[size - 1] != '\n';
  return static_cast<ssize_t>(size);
}

void note_conversions(std::string_view format) {
  for (std::size_t sign = format.find('%'); sign != std::string_view::npos;) {
    const std::size_t letter = format.find_first_not_of("#0- +.*123456789hlzjt", sign + 1);
    if (letter == std::string_view::npos) {
      return;
    }
    printed.varies |= format[letter] == 'p';
    printed.has_floats |= std::string_view("aAeEfFgG").find(format[letter]) != format.npos;
    sign = format.find('%', letter + 1);
  }
}

}  // namespace

// NOLINTNEXTLINE(cert-dcl50-cpp): it is C's printf that gives the arguments their meaning.
void runtime::print(const char* format, ...) {
  // A stream, so that no width in a format can make it take memory.
  static std::FILE* const stream = fopencookie(nullptr, "w", {.write = take});
  note_conversions(format);
  std::va_list values;
  va_start(values, format);
  std::vfprintf(stream, format, values);
  va_end(values);
  std::fflush(stream);
  ++printed.calls;
  printed.is_in_pieces |= is_line_open;
}

ExpectedPrintout finish_printing() {
  printed.printout = reader.finish();
  return printed;
}

}  // namespace kerndiff
