// The limits that a program may set, as an H100's driver keeps them.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "device/functions.hpp"
#include "machine/heap.hpp"

namespace samebrot::device {

/// Numbered as CUDA does it.
enum class Limit : int {
  stack,
  printf_buffer,
  heap,
  pending_launches = 4,
  fetch_granularity,
  persisting_cache,
  shared_memory,
};

class Limits {
 public:
  std::size_t get(Device& device, Context& context, Limit limit);
  void set(const Device& device, unsigned gpu, Limit limit, std::size_t value);

  /// A launch may raise the limit of the stack, and fixes those of the heap and of printf if its
  /// kernel has a use for them. Throws Failure if the card has no room for that stack.
  void note_launch(Device& device, const Function& function);

  /// Made by the first launch that has a use for it.
  std::optional<machine::Heap> heap;

 private:
  std::map<Limit, std::size_t> values_{
      {Limit::stack, 1024},           {Limit::printf_buffer, 8650752},
      {Limit::heap, 8U << 20U},       {Limit::pending_launches, 2048},
      {Limit::fetch_granularity, 64}, {Limit::persisting_cache, 9830400},
      {Limit::shared_memory, 232448}};
  std::set<Limit> fixed_;
  /// What these have raised the stack to is worked out only when asked, as that may run ptxas.
  std::set<const void*> launched_;
};

}  // namespace samebrot::device
