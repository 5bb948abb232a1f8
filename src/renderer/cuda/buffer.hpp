// Move-only owners of memory on the GPU, and of host memory that it can write at full speed.
#pragma once

#include <memory>
#include <span>

#include "cuda/check.hpp"

namespace samebrot::cuda {

struct OnDevice {
  static cudaError_t allocate(void** memory, std::size_t bytes) {
    return cudaMalloc(memory, bytes);
  }
  // Freeing fails only after an error that has been reported already.
  void operator()(void* memory) const { static_cast<void>(cudaFree(memory)); }
};

struct Pinned {
  static cudaError_t allocate(void** memory, std::size_t bytes) {
    return cudaMallocHost(memory, bytes);
  }
  void operator()(void* memory) const { static_cast<void>(cudaFreeHost(memory)); }
};

template <class T, class Memory = OnDevice>
class Buffer {
 public:
  /// Never shrinks. Growing loses the contents.
  void reserve(std::size_t size) {
    if (size <= capacity_) return;
    memory_.reset();
    capacity_ = 0;
    void* memory = nullptr;
    check(Memory::allocate(&memory, size * sizeof(T)), "making room for the picture");
    memory_.reset(static_cast<T*>(memory));
    capacity_ = size;
  }

  /// Returns where the copy is.
  T* upload(std::span<const T> values) {
    reserve(values.size());
    if (!values.empty()) {
      check(cudaMemcpy(data(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice),
            "copying tables");
    }
    return data();
  }

  /// Copies the first `size` values to `host`.
  std::span<const T> download(std::size_t size, Buffer<T, Pinned>& host) const {
    host.reserve(size);
    check(cudaMemcpy(host.data(), data(), size * sizeof(T), cudaMemcpyDeviceToHost),
          "copying pixels");
    return {host.data(), size};
  }

  [[nodiscard]] T* data() const { return memory_.get(); }

 private:
  std::unique_ptr<T, Memory> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace samebrot::cuda
