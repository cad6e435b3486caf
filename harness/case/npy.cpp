#include "harness/case/npy.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <numeric>

#include "harness/support/error.hpp"
#include "harness/support/file_digest.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t header_limit = 65535;
constexpr std::size_t most_dimensions = 64;
constexpr std::size_t data_alignment = 64;

/// A dtype without its byte order, and one type that it can stand for.
struct Dtype {
  std::string code;
  ScalarType type;
  std::size_t elements = 1;
};

bool is_in_numpy(ScalarType type) {
  return traits_of(type).ml_dtypes_code.empty();
}

/// The first row of a code gives its type. A type that NumPy lacks comes as integers that hold its
/// bits, or as ml_dtypes saves it.
const std::vector<Dtype>& dtypes() {
  static const std::vector<Dtype> all = [] {
    std::vector<Dtype> own{{"b1", u8}, {"b1", i8}, {"c8", f32, 2}, {"c16", f64, 2}};
    std::vector<Dtype> borrowed;
    for (const ScalarTraits& row : scalar_types) {
      if (is_in_numpy(row.type)) {
        own.push_back({std::string(row.numpy_code), row.type});
      } else {
        borrowed.insert(borrowed.end(), {{std::string(row.numpy_code), row.type},
                                         {fmt::format("i{}", row.size), row.type},
                                         {std::string(row.ml_dtypes_code), row.type}});
      }
    }
    own.insert(own.end(), borrowed.begin(), borrowed.end());
    return own;
  }();
  return all;
}

struct NpyHeader {
  /// Without its byte order.
  std::string code;
  bool is_big_endian = false;
  bool is_fortran = false;
  std::vector<std::size_t> shape;
};

class NpyFile {
 public:
  explicit NpyFile(const Path& path) : path_(path) {
    if (!std::filesystem::is_regular_file(path)) {
      fail("there is no such file");
    }
    stream_.open(path, std::ios::binary);
    if (!stream_) {
      fail(std::strerror(errno));
    }
    parse(header_text());
  }

  const NpyHeader& header() const { return header_; }

  [[noreturn]] void fail(std::string_view cause) const {
    throw Error("{}: {}", path_.string(), printable(cause));
  }

  /// Where the elements start. They must be `size` bytes, and end the file.
  std::size_t start_of_data(std::size_t size) {
    const auto start = static_cast<std::size_t>(stream_.tellg());
    if (const std::size_t present = std::filesystem::file_size(path_) - start; present != size) {
      fail(
          fmt::format("its shape needs {} of data, but it has {}", counted(size, "byte"), present));
    }
    return start;
  }

  std::string data(std::size_t size) {
    start_of_data(size);
    return take(size);
  }

 private:
  std::string take(std::size_t size) {
    std::string bytes(size, '\0');
    if (!stream_.read(bytes.data(), static_cast<std::streamsize>(size))) {
      fail("it ends too early to be a .npy file");
    }
    return bytes;
  }

  std::string header_text() {
    const std::string start = take(magic.size() + 2);
    if (!start.starts_with(magic)) {
      fail(start.starts_with("PK") ? "it is an archive; save each array with numpy.save"
                                   : "it is not a .npy file, as numpy.save writes them");
    }
    const int version = static_cast<unsigned char>(start[magic.size()]);
    if (version < 1 || version > 3) {
      fail(fmt::format("its format has version {}, and kerndiff reads 1 to 3", version));
    }
    const Bits length = version == 1 ? Buffer{u16, take(2)}[0] : Buffer{u32, take(4)}[0];
    if (length > header_limit) {
      fail(fmt::format("its header is past the limit of {} bytes", header_limit));
    }
    return take(length);
  }

  std::string value_of(const std::string& text, std::string_view key, const char* pattern) const {
    std::string value;
    if (!RE2::PartialMatch(
            text, RE2(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, pattern), RE2::Latin1), &value)) {
      fail(fmt::format("its header has no valid '{}'", key));
    }
    return value;
  }

  void parse(const std::string& text) {
    const std::string descr = value_of(text, "descr", R"((\[|['"][^'"]*))");
    if (descr == "[") {
      fail("its dtype is structured; save a view of its bytes, such as a.view('u1')");
    }
    header_.code = descr.substr(std::min(descr.find_first_not_of("'\"<>|="), descr.size()));
    header_.is_big_endian = descr.find('>') == 1;
    if (std::ranges::count(dtypes(), header_.code, &Dtype::code) == 0) {
      fail(fmt::format("its dtype '{}' is none of kerndiff's types",
                       shortened(descr.substr(1), 40)));
    }
    header_.is_fortran = value_of(text, "fortran_order", "(True|False)") == "True";
    const std::string extents =
        value_of(text, "shape", R"(\(((?:\s*\d{1,18}L?\s*,)*\s*(?:\d{1,18}L?)?)\s*\))");
    for (const std::string_view extent : split(extents, ',')) {
      if (const std::string_view digits = trim(extent); !digits.empty()) {
        std::from_chars(digits.begin(), digits.end(), header_.shape.emplace_back());
      }
    }
    if (header_.shape.size() > most_dimensions) {
      fail(fmt::format("it has more than {} dimensions", most_dimensions));
    }
  }

  Path path_;
  std::ifstream stream_;
  NpyHeader header_;
};

/// From the order in which the first subscript runs fastest to that in which the last does.
std::string in_c_order(const std::string& bytes, std::vector<std::size_t> shape,
                       std::size_t item_size) {
  std::erase(shape, 1);
  std::string ordered(bytes.size(), '\0');
  for (std::size_t item = 0; item < bytes.size() / item_size; ++item) {
    std::size_t rest = item;
    std::size_t place = 0;
    for (const std::size_t extent : shape) {
      place = place * extent + rest % extent;
      rest /= extent;
    }
    std::copy_n(&bytes[item * item_size], item_size, &ordered[place * item_size]);
  }
  return ordered;
}

ScalarType type_of(const NpyHeader& header) {
  return std::ranges::find(dtypes(), header.code, &Dtype::code)->type;
}

const Dtype& dtype_for(const NpyFile& file, ScalarType type) {
  const NpyHeader& header = file.header();
  const auto found = std::ranges::find_if(
      dtypes(), [&](const Dtype& one) { return one.code == header.code && one.type == type; });
  if (found == dtypes().end()) {
    file.fail(fmt::format(
        "it holds {}, but the buffer's type is {}; {}", name_of(type_of(header)), name_of(type),
        is_in_numpy(type) ? "convert the array with astype, or change 'type'"
                          : fmt::format("save the bit patterns as uint{}", 8 * size_of(type))));
  }
  return *found;
}

/// In bytes.
std::size_t size_of_data(const NpyFile& file, ScalarType type, std::size_t size_limit) {
  const std::vector<std::size_t>& shape = file.header().shape;
  std::size_t size = dtype_for(file, type).elements * size_of(type);
  if (std::ranges::count(shape, 0) > 0) {
    file.fail("the array is empty");
  }
  for (const std::size_t extent : shape) {
    if (extent > size_limit / size) {
      file.fail(fmt::format("an array of shape ({}) is past the limit of {} MiB for a buffer",
                            fmt::join(shape, ", "), size_limit / mebibyte));
    }
    size *= extent;
  }
  return size;
}

/// The parts of a complex number are a dimension of their own.
std::vector<std::size_t> shape_in_elements(const NpyFile& file, ScalarType type) {
  std::vector<std::size_t> shape = file.header().shape;
  if (const std::size_t parts = dtype_for(file, type).elements; parts > 1) {
    shape.push_back(parts);
  }
  return shape;
}

}  // namespace

ScalarType type_in_npy(const Path& file) {
  return type_of(NpyFile(file).header());
}

NpyArray read_npy(const Path& file, ScalarType type, std::size_t size_limit) {
  NpyFile npy(file);
  const auto& header = npy.header();
  const std::size_t size = size_of_data(npy, type, size_limit);
  NpyArray array{{type, npy.data(size)}, shape_in_elements(npy, type)};
  std::string& bytes = array.values.bytes;
  for (std::size_t start = 0; header.is_big_endian && start < size; start += size_of(type)) {
    std::reverse(&bytes[start], &bytes[start] + size_of(type));
  }
  if (header.is_fortran) {
    bytes = in_c_order(bytes, header.shape, dtype_for(npy, type).elements * size_of(type));
  }
  return array;
}

NpySummary summarise_npy(const Path& file, ScalarType type, std::size_t size_limit) {
  NpyFile npy(file);
  const std::size_t size = size_of_data(npy, type, size_limit);
  const bool is_reordered = npy.header().is_big_endian || npy.header().is_fortran;
  return {size / size_of(type), shape_in_elements(npy, type),
          is_reordered ? digest(read_npy(file, type, size_limit).values.bytes)
                       : file_digest(file, npy.start_of_data(size))};
}

std::string to_npy(const Buffer& values, const std::vector<std::size_t>& shape) {
  const bool has_shape = shape.size() > 1 && std::reduce(shape.begin(), shape.end(), std::size_t{1},
                                                         std::multiplies{}) == values.size();
  std::string header = fmt::format(
      "{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
      size_of(values.type) == 1 ? '|' : '<', traits_of(values.type).numpy_code,
      has_shape ? fmt::to_string(fmt::join(shape, ", ")) : fmt::format("{},", values.size()));
  std::string start = std::string(magic) + '\1' + '\0';
  Buffer length = Buffer::filled(u16, 1);
  const std::size_t used = start.size() + length.bytes.size() + header.size() + 1;
  header += std::string(-used % data_alignment, ' ') + '\n';
  length.set(0, header.size());
  return start + length.bytes + header + values.bytes;
}

}  // namespace kerndiff
