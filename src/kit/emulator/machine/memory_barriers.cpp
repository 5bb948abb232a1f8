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

State state_at(const void* bytes) {
  State state{};
  std::memcpy(&state, bytes, sizeof state);
  return state;
}

// While this many fail for each block, no thread of the cluster stores, arrives or works for long.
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

// Returns whether that completes a phase.
bool change(const Warp& warp, const Step& step, unsigned lane, std::byte* barrier, Mode mode,
            std::uint64_t threads, std::uint32_t bytes) {
  State state = state_at(barrier);
  const std::uint64_t phase = state.phase;
  if (const char* problem = update(state, mode, threads, bytes))
    warp.stop(Outcome::Kind::fault, step, lane, problem);
  std::memcpy(barrier, &state, sizeof state);
  return mode != Mode::init && state.phase != phase;
}

using Addresses = std::array<Address, warp_size>;

void report(const Warp& warp, const Step& step, BarrierEvent::Deed deed, Mask lanes,
            const Addresses& barriers) {
  if (lanes == 0) return;
  tell_of_order(warp, *warp.frame, step, lanes, &KernelListener::met_barrier,
                BarrierEvent::Kind::memory, deed, 0U, nullptr, barriers.data());
}

// The operands are the state and the predicate that it returns, the address, its argument, and a
// count of bytes.
bool operate(Warp& warp, const Step& step, Mask lanes) {
  const auto mode = static_cast<Mode>(step.detail & 0xFF);
  const Access access{static_cast<Space>(step.detail >> 8), sizeof(State), true};
  Mask done = 0, completing = 0;
  Addresses barriers;
  for_each_lane(lanes, [&](unsigned lane) {
    const Address address = warp.operand<Address>(step, 2)[lane];
    barriers[lane] = address % window_bytes;
    std::byte* bytes = find_bytes(warp, step, lane, address, access);
    const std::uint64_t argument = warp.operand<std::uint64_t>(step, 3)[lane];
    const std::uint32_t count = warp.operand<std::uint32_t>(step, 4)[lane];
    std::memcpy(&warp.operand<std::uint64_t>(step, 0)[lane], bytes, sizeof(State));
    if (mode >= Mode::wait_on_state) {
      const std::uint64_t phase =
          mode == Mode::wait_on_state ? std::uint64_t{state_at(&argument).phase} : argument & 1;
      if (state_at(bytes).phase != phase) done |= lane_bit(lane);
    } else if (change(warp, step, lane, bytes, mode, argument, count)) {
      completing |= lane_bit(lane);
    }
  });
  set_lanes(*warp.operand<Mask>(step, 1), lanes, done);
  using enum BarrierEvent::Deed;
  // To expect bytes orders nothing, but to deliver them is heard as an arrival.
  if (mode != Mode::expect_bytes && mode < Mode::wait_on_state)
    report(warp, step, mode == Mode::init ? initialises : arrives, lanes, barriers);
  report(warp, step, completes_phase, completing, barriers);
  report(warp, step, passes, done, barriers);

  Cluster& cluster = warp.block->cluster;
  if (mode < Mode::wait_on_state) {
    cluster.note_store(warp, Space::shared);
  } else if (done != lanes) {
    warp.note_poll(true);
    warp.has_failed_wait = true;
    if (++cluster.failed_waits > waits_of_a_deadlock * cluster.blocks.size() &&
        cluster.global_polls == 0) {
      warp.stop(Outcome::Kind::fault, step, first_lane(lanes & ~done),
                "waits at a barrier that other threads can never reach");
    }
  }
  return true;
}

bool hand_over_copies(Warp& warp, const Step& step, Mask lanes) {
  Addresses barriers;
  for_each_lane(lanes, [&](unsigned lane) {
    barriers[lane] = warp.operand<Address>(step, 0)[lane] % window_bytes;
  });
  tell_of_order(warp, *warp.frame, step, lanes, &KernelListener::minded_copies,
                AsyncEvent::Deed::hands_over, AsyncEvent::Kind::plain, 0U, barriers.data());
  return true;
}

// `detail` is the barrier's space, and `displacement` the bytes of each lane.
bool deliver_stored(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    deliver_bytes(warp, step, lane, warp.operand<Address>(step, 0)[lane],
                  static_cast<Space>(step.detail), static_cast<std::uint32_t>(step.displacement));
  });
  return true;
}

bool count_pending(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    warp.operand<std::uint32_t>(step, 0)[lane] =
        state_at(&warp.operand<std::uint64_t>(step, 1)[lane]).pending;
  });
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

}  // namespace

void deliver_bytes(Warp& warp, const Step& step, unsigned lane, Address barrier, Space space,
                   std::uint32_t bytes) {
  std::byte* const state = find_bytes(warp, step, lane, barrier, {space, sizeof(State), true});
  Addresses barriers;
  barriers[lane] = barrier % window_bytes;
  tell_of_order(warp, *warp.frame, step, lane_bit(lane), &KernelListener::minded_copies,
                AsyncEvent::Deed::hands_over, AsyncEvent::Kind::bulk, 0U, barriers.data());
  report(warp, step, BarrierEvent::Deed::arrives, lane_bit(lane), barriers);
  if (change(warp, step, lane, state, Mode::complete_bytes, 0, bytes))
    report(warp, step, BarrierEvent::Deed::completes_phase, lane_bit(lane), barriers);
}

void deliver_stored_bytes(Builder& builder, const ptx::Opcode& opcode) {
  if (!builder.has("barrier")) return;
  const Place place = builder.place("barrier");
  builder.act(deliver_stored, {}, {builder.address(place)}, static_cast<isa::Detail>(place.space))
      .displacement = std::int64_t{width(opcode.type())} / 8 * opcode.vector;
}

bool decode_memory_barrier(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::cp_async_arrive))
    builder.act(hand_over_copies, {}, {builder.address(builder.place("a"))});
  // Copies are done at once, so an arrival that waits for them only counts if it was expected.
  if (opcode.is(Op::mbarrier_inval) ||
      (opcode.is(Op::cp_async_arrive) && !opcode.has(Modifier::noinc)))
    return true;
  if (opcode.is(Op::mbarrier_count)) {
    builder.act(count_pending, {builder.value("d")}, {builder.value("a")});
    return true;
  }
  if (!opcode.is(Op::mbarrier_init, Op::mbarrier_arrive, Op::mbarrier_transaction,
                 Op::mbarrier_wait, Op::cp_async_arrive))
    return false;
  Place place = builder.place("a");
  // libcu++ gives it a shared address as a generic one, of which a GPU takes only the low half.
  if (opcode.is(Op::cp_async_arrive)) place.space = Space::shared;
  const Mode mode = mode_of(opcode);
  const bool only_counts_bytes = mode == Mode::expect_bytes || mode == Mode::complete_bytes;
  const Values results{builder.result_if_any("d", b64), builder.result_if_any("p", predicate)};
  const Values sources{builder.address(place),
                       builder.source_or("b", b64, only_counts_bytes ? 0 : 1),
                       builder.source_or("bytes", b32, 0)};
  builder.act_in_order(operate, results, sources,
                       static_cast<isa::Detail>(mode) | static_cast<isa::Detail>(place.space) << 8);
  return true;
}

}  // namespace samebrot::machine
