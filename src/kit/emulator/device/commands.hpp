// The work that the device does. A stream queues these at once, and a graph keeps them for later.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "device/errors.hpp"
#include "device/events.hpp"
#include "device/functions.hpp"

namespace samebrot::device {

struct Condition;
struct Graph;
struct Reservation;

/// Hints that change only when and where work runs, by CUDA's number. They are kept to be read
/// back.
using Hints = std::map<int, std::array<char, 64>>;

struct Launch {
  Function function;
  machine::Extent grid{}, block{};
  std::size_t dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters{};
  bool cooperative = false;
  std::optional<machine::Extent> cluster{};
  Hints hints{};
  /// Its %gridid, or 0 until it is first queued.
  std::uint64_t number = 0;
};

struct Copy {
  /// Whether each is the program's own memory, which can only be taken on trust.
  struct Side : Box {
    bool is_pageable = false;
  };

  Side to, from;
  Size size;
  /// As the program gave it.
  int direction = 0;
  /// Where `from` points, if the program may reuse its own bytes before this runs.
  std::vector<std::byte> staged{};
};

struct Fill {
  Box to;
  Size size;
  std::uint32_t value = 0, value_bytes = 1;
};

struct HostCall {
  void (*function)(void*) = nullptr;
  void* data = nullptr;
};

/// Unlike a HostCall, it is made after a kernel has failed too.
struct Callback {
  void (*function)(Handle, cudaError, void*) = nullptr;
  Handle stream = Handle::none;
  void* data = nullptr;
};

/// Only joins the commands before it.
struct Marker {
  std::shared_ptr<const void> kept_until_then{};
};

using Time = std::optional<std::chrono::steady_clock::time_point>;

struct RecordEvent {
  Handle event = Handle::none;
  /// Set when it is queued.
  std::shared_ptr<Time> time{};
};

struct WaitForEvent {
  Handle event = Handle::none;
};

/// A graph's. Other memory is there as soon as it is asked for.
struct Allocate {
  std::shared_ptr<Reservation> place;
  std::uint64_t size = 0;
};

struct Free {
  Address address = 0;
  /// Null unless a graph has allocated it.
  std::shared_ptr<Reservation> place{};
  /// Of device memory that counts as free already.
  std::uint64_t promised_bytes = 0;
  unsigned gpu = 0;
};

struct ChildGraph {
  std::shared_ptr<Graph> graph;
};

struct Conditional {
  enum class Kind : std::uint8_t { if_else, loop, choice };

  Kind kind = Kind::if_else;
  std::shared_ptr<Condition> condition;
  std::vector<std::shared_ptr<Graph>> bodies{};
};

/// How a library's routine reaches memory. Its own copy of the rows has no gaps.
class Operands {
 public:
  virtual void read(const Box& from, const Size& size, std::byte* to) = 0;
  virtual void write(const Box& to, const Size& size, const std::byte* from, bool is_hosts) = 0;

 protected:
  ~Operands() = default;
};

/// What a routine of cuBLAS does in place of its kernels.
struct LibraryCall {
  const char* name = "";
  const Context* context = nullptr;
  std::function<void(Operands&)> work;
  /// As Listener::calling_library() says.
  std::string manner;
};

using Command = std::variant<Marker, Launch, Copy, Fill, HostCall, Callback, RecordEvent,
                             WaitForEvent, Allocate, Free, ChildGraph, Conditional, LibraryCall>;

template <class... Kinds>
bool is_one_of(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

/// Calls visit(address of a row of `to`, the same of `from`).
template <class Visit>
void for_each_row(const Box& to, const Box& from, const Size& size, const Visit& visit) {
  for (std::size_t z = 0; z < size.depth; ++z) {
    for (std::size_t y = 0; y < size.height; ++y) {
      visit(to.start + y * to.pitch + z * to.slice_pitch,
            from.start + y * from.pitch + z * from.slice_pitch);
    }
  }
}

}  // namespace samebrot::device
