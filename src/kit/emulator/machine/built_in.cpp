// The functions that a GPU's driver supplies: printf, assert, malloc, free, and a graph's
// conditions.
#include <algorithm>
#include <cstring>

#include "machine/access.hpp"
#include "machine/families.hpp"
#include "machine/position.hpp"
#include "machine/printf.hpp"
#include "machine/reporter.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::machine {
namespace {

// One lane's part in a call.
class Caller {
 public:
  Caller(Warp& warp, const Step& step, unsigned lane)
      : warp_(warp), step_(step), lane_(lane), call_(warp.frame->routine->calls[step.detail]) {}

  [[nodiscard]] std::uint64_t argument(std::size_t index) const {
    std::uint64_t value = 0;
    const Slice slice = call_.arguments[index];
    std::memcpy(&value, bytes_of(slice), std::min<std::size_t>(slice.size, sizeof value));
    return value;
  }

  void give(std::uint64_t value) const {
    for (const Slice slice : call_.results) {
      std::memcpy(bytes_of(slice), &value, std::min<std::size_t>(slice.size, sizeof value));
    }
  }

  [[nodiscard]] std::uint64_t read(Address address, unsigned size) const {
    std::uint64_t value = 0;
    std::memcpy(&value, find_bytes(warp_, step_, lane_, address, {Space::generic, size}), size);
    note_access(warp_, step_, lane_, address, {Space::generic, size});
    return value;
  }

  [[nodiscard]] std::string text_at(Address address) const {
    std::string text;
    while (const std::uint64_t character = read(address++, 1)) text += static_cast<char>(character);
    return text;
  }

  template <class Hear, class... Details>
  void tell(Hear hear, Details... details) const {
    machine::tell(*warp_.block, &Wants::order, [&](KernelListener& listener) {
      Reporter& reporter = *warp_.block->grid.reporter;
      (listener.*hear)(reporter.event_at(warp_, *warp_.frame, step_, lane_bit(lane_)), details...);
    });
  }

 private:
  [[nodiscard]] std::byte* bytes_of(Slice slice) const {
    return warp_.local.at(lane_, warp_.frame->local_start + slice.offset);
  }

  Warp& warp_;
  const Step& step_;
  unsigned lane_;
  const Call& call_;
};

bool print(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const Caller caller(warp, step, lane);
    if (caller.argument(0) == 0) return caller.give(~std::uint64_t{0});
    Address next = caller.argument(1);
    unsigned taken = 0;
    const auto take = [&](unsigned size) {
      ++taken;
      next = round_up(next, size) + size;
      return caller.read(next - size, size);
    };
    const auto text_at = [&](Address address) { return caller.text_at(address); };
    warp.block->cluster.printed += format_printf(text_at(caller.argument(0)), {take, text_at});
    caller.give(taken);
  });
  return true;
}

bool fail_assertion(Warp& warp, const Step& step, Mask lanes) {
  const auto triple = [](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    return "[" + std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z) + "]";
  };
  const Extent& block = warp.block->index;
  const auto& thread = warp.thread_index;
  std::string lines;
  for_each_lane(lanes, [&](unsigned lane) {
    const Caller caller(warp, step, lane);
    lines += caller.text_at(caller.argument(1)) + ":" + std::to_string(caller.argument(2)) + ": " +
             caller.text_at(caller.argument(3)) +
             ": block: " + triple(block[0], block[1], block[2]) +
             ", thread: " + triple(thread[0][lane], thread[1][lane], thread[2][lane]) +
             " Assertion `" + caller.text_at(caller.argument(0)) + "` failed.\n";
  });
  throw Stop{Outcome::Kind::assertion_failed, lines};
}

bool allocate(Warp& warp, const Step& step, Mask lanes) {
  if (!take_turn(warp, step, lanes)) return false;
  const Grid& grid = warp.block->grid;
  const bool aligned = warp.frame->routine->calls[step.detail].arguments.size() > 1;
  const std::uint64_t scatter = grid.order.is_own() ? 0 : warp.block->number;
  for_each_lane(lanes, [&](unsigned lane) {
    const Caller caller(warp, step, lane);
    const std::uint64_t alignment = aligned ? caller.argument(1) : 1;
    const std::uint64_t size = caller.argument(0);
    const Address address = grid.launch.heap->allocate(grid.memory, size, alignment, scatter);
    caller.give(address);
    if (address != 0) caller.tell(&KernelListener::allocated, address, size);
  });
  return true;
}

bool release(Warp& warp, const Step& step, Mask lanes) {
  if (!take_turn(warp, step, lanes)) return false;
  Memory& memory = warp.block->grid.memory;
  for_each_lane(lanes, [&](unsigned lane) {
    const Caller caller(warp, step, lane);
    const Address address = caller.argument(0);
    if (address == 0) return;
    caller.tell(&KernelListener::freeing, address);
    if (!warp.block->grid.launch.heap->release(memory, address)) {
      warp.stop(
          Outcome::Kind::fault, step, lane,
          "frees a pointer that a kernel's malloc did not give: it is " + memory.describe(address));
    }
  });
  return true;
}

// A graph's handle for a condition is the address of its value.
bool set_condition(Warp& warp, const Step& step, Mask lanes) {
  if (!take_turn(warp, step, lanes)) return false;
  for_each_lane(lanes, [&](unsigned lane) {
    const Caller caller(warp, step, lane);
    const auto value = static_cast<std::uint32_t>(caller.argument(1));
    std::memcpy(
        find_bytes(warp, step, lane, caller.argument(0), {Space::global, sizeof value, true}),
        &value, sizeof value);
  });
  return true;
}

}  // namespace

Action built_in(Builder& builder, const std::string& symbol, const Call& call) {
  struct Function {
    std::string_view symbol;
    std::size_t arguments;
    Action action;
  };
  static constexpr Function functions[] = {
      {"vprintf", 2, print},   {"__assertfail", 5, fail_assertion},
      {"malloc", 1, allocate}, {"__nv_aligned_device_malloc_impl", 2, allocate},
      {"free", 1, release},    {"cudaGraphSetConditional", 2, set_condition}};
  const auto* function = std::ranges::find(functions, symbol, &Function::symbol);
  if (function == std::end(functions)) {
    const bool of_runtime = symbol.starts_with("cuda") || symbol.starts_with("__cuda");
    throw Unsupported{ptx::readable_name(symbol) +
                      (of_runtime ? " (dynamic parallelism)" : ", a function with no PTX")};
  }
  if (call.arguments.size() != function->arguments)
    builder.fail(symbol + " has the wrong arguments");
  if (function->action == allocate || function->action == release) {
    builder.layout.code.order_matters = builder.layout.code.uses_heap = true;
  }
  if (function->action == allocate && builder.layout.code.malloc_place.empty())
    builder.layout.code.malloc_place = position_of(builder.routine, builder.instruction());
  if (function->action == set_condition) builder.layout.code.order_matters = true;
  if (function->action == print) builder.layout.code.prints = true;
  return function->action;
}

}  // namespace samebrot::machine
