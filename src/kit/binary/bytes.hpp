// Reads records from bytes that may be damaged. Each function throws InputError past their end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "samebrot/error.hpp"

namespace samebrot::fatbin {

using Bytes = std::span<const std::byte>;

inline Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw InputError("damaged fatbin: a part of it lies past its end");
  }
  return bytes.subspan(offset, size);
}

template <class Record>
Record load(Bytes bytes, std::uint64_t offset = 0) {
  Record record{};
  std::memcpy(static_cast<void*>(&record), slice(bytes, offset, sizeof record).data(),
              sizeof record);
  return record;
}

/// These two remove what they return from the front of `rest`.
inline Bytes take(Bytes& rest, std::uint64_t size) {
  const Bytes taken = slice(rest, 0, size);
  rest = rest.subspan(size);
  return taken;
}

template <class Record>
Record take(Bytes& rest) {
  return load<Record>(take(rest, sizeof(Record)));
}

/// As far as the first zero.
inline std::string_view text_of(Bytes bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return text.substr(0, text.find('\0'));
}

}  // namespace samebrot::fatbin
