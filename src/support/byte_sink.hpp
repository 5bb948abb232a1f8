// Where a writer's bytes go: a file, a pipe, or memory bound for another machine.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace samebrot {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;
using ByteSink = std::function<void(ByteSpan)>;

template <typename T>
ByteSpan bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()};
}

inline ByteSpan bytes_of(std::string_view text) { return bytes_of(std::span<const char>(text)); }

inline ByteSink append_to(Bytes& memory) {
  return [&memory](ByteSpan bytes) { memory.insert(memory.end(), bytes.begin(), bytes.end()); };
}

}  // namespace samebrot
