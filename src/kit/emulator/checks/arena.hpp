// Memory for what lasts as long as a launch. One thread takes from it, and any may use that.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <vector>

namespace samebrot::checks {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { clear(); }

  /// Nothing calls its destructor.
  template <class Value>
  Value& make() {
    constexpr std::size_t size = (sizeof(Value) + line_bytes - 1) / line_bytes * line_bytes;
    static_assert(size <= sizeof(Chunk));
    if (left_ < size) add_chunk();
    left_ -= size;
    return *new (chunks_.back()->bytes.data() + (sizeof(Chunk) - left_ - size)) Value{};
  }
  void clear();

  /// Each value starts a line of the cache.
  static constexpr std::size_t line_bytes = 64;

 private:
  struct alignas(line_bytes) Chunk {
    std::array<std::byte, 32768> bytes;
  };
  struct Spares;

  static Spares& spares();
  void add_chunk();

  std::vector<Chunk*> chunks_;
  std::size_t left_ = 0;
};

}  // namespace samebrot::checks
