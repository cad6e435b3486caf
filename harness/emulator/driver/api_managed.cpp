// The exports that advise on managed memory. Nothing migrates, so advice is only kept for queries.

#include <algorithm>
#include <span>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

using Place = PageAdvice::Place;

constexpr std::uint64_t managed_page_bytes = 4096;

std::span<PageAdvice> pages_of(Address address, std::uint64_t size) {
  Buffer& buffer = driver().memory.at(address, size);
  require(buffer.kind == Buffer::Kind::managed && size > 0, "this is no range of managed memory");
  buffer.advice.resize(round_up(buffer.size, managed_page_bytes) / managed_page_bytes);
  const std::uint64_t offset = address - buffer.address;
  const std::uint64_t first = offset / managed_page_bytes;
  return std::span(buffer.advice)
      .subspan(first, (offset + size - 1) / managed_page_bytes - first + 1);
}

Place place_at(const CUmemLocation& location) {
  return is_host(location) ? Place::host : Place::device;
}

template <class Value>
void set_all(std::span<PageAdvice> pages, Value PageAdvice::* field, Value value) {
  for (PageAdvice& page : pages) {
    page.*field = value;
  }
}

/// What all the pages agree on, or else the default.
template <class Value>
Value common(std::span<const PageAdvice> pages, Value PageAdvice::* field) {
  const Value first = pages.front().*field;
  return std::ranges::all_of(pages, [&](const PageAdvice& page) { return page.*field == first; })
             ? first
             : Value{};
}

int device_number_of(Place place) {
  if (place == Place::none) {
    return CU_DEVICE_INVALID;
  }
  return place == Place::host ? CU_DEVICE_CPU : 0;
}

int location_type_of(Place place) {
  if (place == Place::none) {
    return CU_MEM_LOCATION_TYPE_INVALID;
  }
  return place == Place::host ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
}

void list_accessors(std::span<const PageAdvice> pages, std::span<int> devices) {
  std::ranges::fill(devices, CU_DEVICE_INVALID);
  auto next = devices.begin();
  if (common(pages, &PageAdvice::is_accessed_by_device)) {
    *next++ = 0;
  }
  if (common(pages, &PageAdvice::is_accessed_by_host) && next != devices.end()) {
    *next = CU_DEVICE_CPU;
  }
}

int range_attribute(std::span<const PageAdvice> pages, CUmem_range_attribute attribute) {
  switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY:
      return common(pages, &PageAdvice::is_read_mostly) ? 1 : 0;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID:
      return device_number_of(common(pages, &PageAdvice::preferred));
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE:
      return location_type_of(common(pages, &PageAdvice::preferred));
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID:
      return device_number_of(common(pages, &PageAdvice::last_prefetched));
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
      return location_type_of(common(pages, &PageAdvice::last_prefetched));
    default:
      throw Error(CUDA_ERROR_INVALID_VALUE, "a range has no such attribute");
  }
}

}  // namespace

CUresult cuMemAdvise(CUdeviceptr address, std::size_t size, CUmem_advise advice,
                     CUmemLocation location) {
  return in_driver([&] {
    const std::span<PageAdvice> pages = pages_of(address, size);
    switch (advice) {
      case CU_MEM_ADVISE_SET_READ_MOSTLY:
      case CU_MEM_ADVISE_UNSET_READ_MOSTLY:
        return set_all(pages, &PageAdvice::is_read_mostly, advice == CU_MEM_ADVISE_SET_READ_MOSTLY);
      case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
        return set_all(pages, &PageAdvice::preferred, place_at(location));
      case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION:
        return set_all(pages, &PageAdvice::preferred, Place::none);
      case CU_MEM_ADVISE_SET_ACCESSED_BY:
      case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
        return set_all(pages,
                       is_host(location) ? &PageAdvice::is_accessed_by_host
                                         : &PageAdvice::is_accessed_by_device,
                       advice == CU_MEM_ADVISE_SET_ACCESSED_BY);
      default:
        throw Error(CUDA_ERROR_INVALID_VALUE, "there is no such advice");
    }
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuMemPrefetchAsync)
(CUdeviceptr address, std::size_t size, CUmemLocation location, unsigned flags, CUstream stream) {
  return on_stream(stream, [&] {
    require(flags == 0, "a prefetch takes no flags");
    set_all(pages_of(address, size), &PageAdvice::last_prefetched, place_at(location));
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamAttachMemAsync)
(CUstream stream, CUdeviceptr address, std::size_t size, unsigned flags) {
  return on_stream(stream, [&] {
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
                flags == CU_MEM_ATTACH_SINGLE,
            "memory is attached globally, to the host or to one stream");
    require(driver().memory.at(address, size).kind == Buffer::Kind::managed,
            "this is no range of managed memory");
  });
}

CUresult cuMemRangeGetAttribute(void* result, std::size_t result_size,
                                CUmem_range_attribute attribute, CUdeviceptr address,
                                std::size_t size) {
  return in_driver([&] {
    const bool is_list = attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
    require(
        is_list ? result_size > 0 && result_size % sizeof(int) == 0 : result_size == sizeof(int),
        "the result has the wrong size");
    const std::span values(static_cast<int*>(not_null(result)), result_size / sizeof(int));
    if (is_list) {
      list_accessors(pages_of(address, size), values);
    } else {
      values.front() = range_attribute(pages_of(address, size), attribute);
    }
  });
}

CUresult cuMemRangeGetAttributes(void** results, std::size_t* result_sizes,
                                 CUmem_range_attribute* attributes, std::size_t count,
                                 CUdeviceptr address, std::size_t size) {
  CUresult result = guarded([&] {
    not_null(results);
    not_null(result_sizes);
    not_null(attributes);
  });
  for (std::size_t index = 0; index < count && result == CUDA_SUCCESS; ++index) {
    result = cuMemRangeGetAttribute(results[index], result_sizes[index], attributes[index], address,
                                    size);
  }
  return result;
}
