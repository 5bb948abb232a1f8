// mbarrier, the barrier in shared memory behind cuda::barrier and cuda::pipeline.
#include <cstdlib>
#include <cstring>

#include "machine/access.hpp"
#include "machine/families.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

enum class Mode : std::uint8_t {
  init,
  arrive,
  arrive_drop,
  expect_bytes,
  complete_bytes,
  wait_on_state,
  wait_on_parity
};

// PTX's limit on a barrier's threads, and on the bytes that it is owed or has been sent early.
constexpr std::int64_t largest_count = (1 << 20) - 1;

// Programs cannot see inside, so the layout is our own. An arrival returns the state before it.
struct State {
  std::uint64_t pending : 20, expected : 20, phase : 1;
  /// Negative while more have come than were expected.
  std::int64_t bytes_owed : 23;
};
static_assert(sizeof(State) == 8);

// While this many fail, no thread of the block stores, arrives or works for long.
constexpr std::uint32_t waits_of_a_deadlock = 1U << 20;

// Returns what is wrong, if anything is.
const char* update(State& state, Mode mode, std::uint64_t threads, std::int64_t bytes) {
  if (mode == Mode::init) {
    if (threads > largest_count) return "gives a barrier more threads than it can count";
    state = {threads & largest_count, threads & largest_count, 0, 0};
    return nullptr;
  }
  const std::int64_t owed = state.bytes_owed + (mode == Mode::complete_bytes ? -bytes : bytes);
  if (std::abs(owed) > largest_count) return "gives a barrier more bytes than it can count";
  if (threads > state.pending) return "arrives at a barrier that expects fewer threads";
  state.bytes_owed = owed;
  if (mode == Mode::arrive_drop) state.expected = (state.expected - threads) & largest_count;
  state.pending = (state.pending - threads) & largest_count;
  if (state.pending == 0 && owed == 0) {
    state.pending = state.expected;
    state.phase ^= 1;
  }
  return nullptr;
}

// The operands are the state and the predicate that it returns, the address, its argument, and a
// count of bytes.
bool operate(Warp& warp, const Step& step, Mask lanes) {
  const auto mode = static_cast<Mode>(step.detail & 0xFF);
  const Access access{static_cast<Space>(step.detail >> 8), sizeof(State), true};
  Mask done = 0, completing = 0;
  std::array<Address, warp_size> offsets;
  for_each_lane(lanes, [&](unsigned lane) {
    const Address address = warp.operand<Address>(step, 2)[lane];
    offsets[lane] = address % window_bytes;
    std::byte* bytes = find_bytes(warp, step, lane, address, access);
    const std::uint64_t argument = warp.operand<std::uint64_t>(step, 3)[lane];
    State state{}, given{};
    std::memcpy(&state, bytes, sizeof state);
    std::memcpy(&given, &argument, sizeof given);
    std::memcpy(&warp.operand<std::uint64_t>(step, 0)[lane], &state, sizeof state);
    if (mode >= Mode::wait_on_state) {
      const std::uint64_t phase =
          mode == Mode::wait_on_state ? std::uint64_t{given.phase} : argument & 1;
      if (state.phase != phase) done |= lane_bit(lane);
      return;
    }
    const std::uint32_t count = warp.operand<std::uint32_t>(step, 4)[lane];
    const std::uint64_t phase = state.phase;
    if (const char* problem = update(state, mode, argument, count)) {
      warp.stop(Outcome::Kind::fault, step, lane, problem);
    }
    if (mode != Mode::init && state.phase != phase) completing |= lane_bit(lane);
    std::memcpy(bytes, &state, sizeof state);
  });
  set_lanes(*warp.operand<Mask>(step, 1), lanes, done);
  using enum BarrierEvent::Deed;
  const auto report = [&](BarrierEvent::Deed deed, Mask heard) {
    if (heard == 0) return;
    tell_of_order(warp, *warp.frame, step, heard, &KernelListener::met_barrier,
                  BarrierEvent::Kind::memory, deed, 0U, nullptr, offsets.data());
  };
  // To expect bytes orders nothing, but to deliver them is heard as an arrival.
  if (mode != Mode::expect_bytes && mode < Mode::wait_on_state)
    report(mode == Mode::init ? initialises : arrives, lanes);
  report(completes_phase, completing);
  report(passes, done);

  if (mode < Mode::wait_on_state) {
    warp.block->note_store(warp, Space::shared);
  } else if (done != lanes) {
    warp.note_poll(true);
    if (++warp.block->failed_waits > waits_of_a_deadlock && warp.block->global_polls == 0) {
      warp.stop(Outcome::Kind::fault, step, first_lane(lanes & ~done),
                "waits at a barrier that other threads can never reach");
    }
  }
  return true;
}

// `detail` says whether the copies are in bulk.
bool hand_over_copies(Warp& warp, const Step& step, Mask lanes) {
  std::array<Address, warp_size> offsets;
  for_each_lane(lanes, [&](unsigned lane) {
    offsets[lane] = warp.operand<Address>(step, 0)[lane] % window_bytes;
  });
  tell_of_order(warp, *warp.frame, step, lanes, &KernelListener::minded_copies,
                AsyncEvent::Deed::hands_over, step.detail != 0, 0U, offsets.data());
  return true;
}

Mode mode_of(const ptx::Opcode& opcode) {
  if (opcode.is(Op::mbarrier_init)) return Mode::init;
  if (opcode.is(Op::mbarrier_wait))
    return opcode.has(Modifier::parity) ? Mode::wait_on_parity : Mode::wait_on_state;
  if (opcode.is(Op::mbarrier_transaction))
    return opcode.has(Modifier::expect_tx) ? Mode::expect_bytes : Mode::complete_bytes;
  return opcode.has(Modifier::arrive_drop) ? Mode::arrive_drop : Mode::arrive;
}

void add_operation(Builder& builder, Mode mode, const Place& place, ValueIndex bytes) {
  const bool only_counts_bytes = mode == Mode::expect_bytes || mode == Mode::complete_bytes;
  const Values results{builder.result_if_any("d", b64), builder.result_if_any("p", predicate)};
  const Values sources{builder.address(place),
                       builder.source_or("b", b64, only_counts_bytes ? 0 : 1), bytes};
  builder.act_in_order(operate, results, sources,
                       static_cast<isa::Detail>(mode) | static_cast<isa::Detail>(place.space) << 8);
}

}  // namespace

void complete_bytes(Builder& builder, const Place& barrier, ValueIndex bytes) {
  builder.act(hand_over_copies, {}, {builder.address(barrier)}, 1);
  add_operation(builder, Mode::complete_bytes, barrier, bytes);
}

bool decode_memory_barrier(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::cp_async_arrive))
    builder.act(hand_over_copies, {}, {builder.address(builder.place("a"))});
  // Copies are done at once, so an arrival that waits for them only counts if it was expected.
  if (opcode.is(Op::mbarrier_inval) ||
      (opcode.is(Op::cp_async_arrive) && !opcode.has(Modifier::noinc)))
    return true;
  if (!opcode.is(Op::mbarrier_init, Op::mbarrier_arrive, Op::mbarrier_transaction,
                 Op::mbarrier_wait, Op::cp_async_arrive))
    return false;
  const Place place = builder.place("a");
  add_operation(builder, mode_of(opcode), place, builder.source_or("bytes", b32, 0));
  return true;
}

}  // namespace samebrot::machine
