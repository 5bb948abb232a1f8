// XXH3-128, the hash of a picture's digest and of its identity.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

struct XXH3_state_s;

namespace samebrot {

/// A hash of everything given to update(), however it was split.
class Digest {
 public:
  Digest();

  template <typename T, std::size_t Extent>
  void update(std::span<T, Extent> values) {
    update(values.data(), values.size_bytes());
  }
  void update(const void* bytes, std::size_t size);

  /// 32 hexadecimal digits, as xxh128sum prints them.
  [[nodiscard]] std::string hex() const;

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };
  std::unique_ptr<XXH3_state_s, Free> state_;
};

}  // namespace samebrot
