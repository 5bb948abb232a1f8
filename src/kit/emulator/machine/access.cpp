#include "machine/access.hpp"

#include <array>
#include <charconv>

#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

bool holds(const Window& window, Address address, std::uint32_t size) {
  return address - window.first < window.size && window.size - (address - window.first) >= size;
}

Window global_window(Block& block, const Step& step, Address address) {
  Window& recent =
      block.recent[reinterpret_cast<std::uintptr_t>(&step) / sizeof(Step) % block.recent.size()];
  if (holds(recent, address, 1)) return recent;
  for (const Window& other : block.recent) {
    if (holds(other, address, 1)) return recent = other;
  }
  const auto allocation = block.grid.memory.find(address);
  const Launch& launch = block.grid.launch;
  if (!allocation || !allocation->reach.admits(launch.gpu, launch.peers, false)) return {};
  Window window{allocation->address, allocation->size,
                block.grid.memory.bytes_at(allocation->address)};
  const auto constant = block.code.constant_variables.find(allocation->address);
  window.read_only =
      (constant != block.code.constant_variables.end() && constant->second.is_used) ||
      !allocation->reach.admits(launch.gpu, launch.peers, true);
  // Only this kind can be freed while the kernel runs.
  window.is_fleeting = allocation->kind == Allocation::Kind::heap;
  if (!window.is_fleeting) recent = window;
  return window;
}

// The card takes only the low 32 bits of an address in any space but the global and the generic.
struct ConstantPlace {
  Address variable = 0;
  std::uint64_t size = 0;
  std::uint32_t offset = 0;
};

ConstantPlace constant_at(const KernelCode& code, Address address) {
  const auto place_in = [&](const auto& entry) {
    return ConstantPlace{entry.first, entry.second.size,
                         static_cast<std::uint32_t>(address - entry.first)};
  };
  if (const auto after = code.constant_variables.upper_bound(address);
      after != code.constant_variables.begin()) {
    const ConstantPlace place = place_in(*std::prev(after));
    if (address - place.variable < place.size) return place;
  }
  for (const auto& entry : code.constant_variables) {
    if (const ConstantPlace place = place_in(entry); place.offset < place.size) return place;
  }
  return {};
}

// Only a generic address, or an instruction for the cluster's memory, reaches another block's.
Block& owner_at(const Warp& warp, const Step& step, Address address) {
  Block& own = *warp.block;
  const unsigned rank = rank_at(address);
  if (rank == own.rank || rank >= own.grid.cluster_blocks) [[likely]]
    return own;
  const ptx::Opcode& opcode = *instruction_of(*warp.frame, step).opcode;
  return !opcode.space || opcode.has(Modifier::shared_cluster) ? own.cluster.blocks[rank] : own;
}

Window window_of(Warp& warp, const Step& step, Address address, Space space) {
  Block& block = *warp.block;
  const bool generic = space == Space::generic;
  const Address origin = address / window_bytes * window_bytes;
  switch (generic ? space_at(address) : space) {
    case Space::shared: {
      const std::uint32_t first = block.shared_start();
      Block& owner = owner_at(warp, step, address);
      return {origin + shared_of_rank(owner.rank) + first,
              owner.shared.size() - first,
              owner.shared.data() + first,
              0,
              Space::shared,
              false,
              false,
              static_cast<std::uint8_t>(owner.rank),
              first};
    }
    case Space::local:
      return {origin + LocalMemory::start,
              warp.frame->local_end - LocalMemory::start,
              warp.local.at(0, LocalMemory::start),
              warp.local.stride(),
              Space::local,
              false,
              true};
    case Space::parameter: {
      const std::span<const std::byte> parameters = block.grid.launch.parameters;
      return {origin, parameters.size(), const_cast<std::byte*>(parameters.data()),
              0,      Space::parameter,  true};
    }
    case Space::constant: {
      const auto [variable, size, offset] = constant_at(block.code, address);
      return {address - offset,
              size,
              block.grid.memory.bytes_at(variable),
              0,
              Space::global,
              true,
              false,
              0,
              variable};
    }
    default:
      return global_window(block, step, address);
  }
}

std::string hexadecimal(Address address) {
  std::array<char, 16> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

[[noreturn]] void report(const Warp& warp, const Step& step, unsigned lane, Address address,
                         Access access, const Window& window) {
  std::string problem = (access.writes ? "writes " : "reads ") + std::to_string(access.size) +
                        (access.size == 1 ? " byte" : " bytes");
  if (window.space == Space::global) {
    problem += " at " + hexadecimal(address) + ", " + warp.block->grid.memory.describe(address);
  } else if (const unsigned blocks = warp.block->grid.cluster_blocks;
             window.space == Space::shared && rank_at(address) != warp.block->rank &&
             (blocks > 1 || rank_at(address) < largest_cluster)) {
    problem +=
        " at offset " +
        std::to_string(static_cast<std::int32_t>(address - window.first) % (1 << rank_shift)) +
        " of the shared memory (" + std::to_string(window.size) + " bytes) of rank " +
        std::to_string(rank_at(address)) + " in a cluster of " + std::to_string(blocks);
  } else {
    const char* memory = window.space == Space::shared  ? "the block's shared memory"
                         : window.space == Space::local ? "its local memory"
                                                        : "the kernel's parameters";
    problem += " at offset " + std::to_string(static_cast<std::int32_t>(address - window.first)) +
               " of " + memory + " (" + std::to_string(window.size) + " bytes)";
  }
  const bool needs_cluster = window.space == Space::shared &&
                             rank_at(address) != rank_at(window.first) &&
                             rank_at(address) < warp.block->grid.cluster_blocks;
  const Launch& launch = warp.block->grid.launch;
  const auto allocation = warp.block->grid.memory.find(window.space == Space::global ? address : 0);
  if (allocation && !allocation->reach.admits(launch.gpu, launch.peers, access.writes))
    warp.stop(Outcome::Kind::fault, step, lane,
              problem + ": " + allocation->reach.explain(launch.gpu));
  const char* kind = needs_cluster ? "this instruction reaches only its own block's"
                     : !holds(window, address, access.size) ? "out of bounds"
                     : address % access.size != 0           ? "misaligned"
                     : window.space == Space::global        ? "constant memory is read-only"
                                                            : "read-only";
  warp.stop(Outcome::Kind::fault, step, lane, problem + ": " + kind);
}

// Those for which part_of(address) is the same as for the first.
template <class Part>
Mask lanes_like_first(const std::array<Address, warp_size>& addresses, Mask lanes, Part part_of) {
  const auto part = part_of(addresses[first_lane(lanes)]);
  Mask there = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    if (part_of(addresses[lane]) == part) there |= lane_bit(lane);
  });
  return there;
}

// Listeners take less time over rows. Those of 16 lanes are as common as whole warps.
void find_rows(AccessEvent& event, std::array<Address, 2>& rows) {
  constexpr unsigned half = warp_size / 2;
  const Address* const each = event.addresses.bases;
  const std::uint64_t stride = each[1] - each[0];
  if ((stride != 0 && stride != event.size) || each[half - 1] - each[0] != (half - 1) * stride)
    return;
  std::uint64_t uneven = 0;
  for (unsigned lane = 0; lane + 1 < half; ++lane)
    uneven |= (each[lane + 1] - each[lane] - stride) |
              (each[half + lane + 1] - each[half + lane] - stride);
  if (uneven != 0) return;
  rows = {each[0], each[half]};
  event.addresses.bases = rows.data();
  event.addresses.stride = stride;
  event.addresses.row_bits =
      std::countr_zero(rows[1] - rows[0] == half * stride ? warp_size : half);
}

}  // namespace

Window find_window(Warp& warp, const Step& step, unsigned lane, Address address, Access access) {
  const Window window = window_of(warp, step, address, access.space);
  if (!holds(window, address, access.size) || (address & (access.size - 1)) != 0 ||
      (access.writes && window.read_only)) [[unlikely]] {
    report(warp, step, lane, address, access, window);
  }
  return window;
}

std::byte* find_bytes(Warp& warp, const Step& step, unsigned lane, Address address, Access access) {
  const Window window = find_window(warp, step, lane, address, access);
  return window.bytes + (address - window.first) + lane * window.lane_stride;
}

void report_access(const Warp& warp, const Step& step, Mask lanes,
                   const std::array<Address, warp_size>& addresses, Access access, Mask unchanged,
                   Moment moment) {
  using enum AccessEvent::Kind;
  const Block& block = *warp.block;
  const auto updates = [](const ptx::Opcode& opcode) {
    return opcode.is(Op::atom, Op::red, Op::sured) || opcode.has(Modifier::reduce);
  };
  const bool is_atomic = access.writes && moment == Moment::after &&
                         updates(*instruction_of(*warp.frame, step).opcode);
  while (lanes != 0) {
    Mask there =
        access.space == Space::generic ? lanes_like_first(addresses, lanes, space_at) : lanes;
    const Space space =
        access.space == Space::generic ? space_at(addresses[first_lane(lanes)]) : access.space;
    unsigned owner = 0;
    if (space == Space::shared && block.grid.cluster_blocks > 1) {
      there = lanes_like_first(addresses, there, rank_at);
      owner = owner_at(warp, step, addresses[first_lane(there)]).rank;
    }
    lanes &= ~there;
    std::array<Address, warp_size> places;
    if (space == Space::constant) {
      for_each_lane(there, [&](unsigned lane) {
        const ConstantPlace place = constant_at(block.code, addresses[lane]);
        places[lane] = place.variable + place.offset;
      });
    } else if (space != Space::global) {
      for (unsigned lane = 0; lane < warp_size; ++lane)
        places[lane] = (addresses[lane] - shared_of_rank(owner)) % window_bytes;
    }
    AccessEvent event{block.grid.reporter->event_at(warp, *warp.frame, step, there),
                      is_atomic       ? atomic
                      : access.writes ? store
                                      : load,
                      space == Space::constant ? Space::global : space,
                      access.size,
                      (space == Space::global ? addresses : places).data(),
                      unchanged & there,
                      owner};
    std::array<Address, 2> rows;
    if (there == all_lanes) find_rows(event, rows);
    tell(block, access.writes ? &Wants::writes : &Wants::reads, [&](KernelListener& listener) {
      const Wants& wants = listener.wants;
      const bool is_due =
          moment == Moment::after || wants.early_stores == (moment == Moment::before_plain_store);
      if (is_due && (event.space == Space::global || !wants.only_global)) listener.accessed(event);
    });
  }
}

template <class Register>
bool take_and_report(Warp& warp, const Step& step, Mask lanes, const Register* bases,
                     Access access) {
  Block& block = *warp.block;
  const bool heard = is_heard(warp, access);
  // They are taken first, since a load may overwrite its own address.
  std::array<Address, warp_size> addresses;
  const auto displacement = static_cast<Register>(step.displacement);
  for (unsigned lane = 0; lane < warp_size; ++lane)
    addresses[lane] = static_cast<Register>(bases[lane] + displacement);
  if (access.writes && block.grid.wants.early_stores)
    report_access(warp, step, lanes, addresses, access, 0, Moment::before_plain_store);
  const bool is_heard_after = heard && (!access.writes || block.has_late_listener);
  bool& reports = access.writes ? block.reports_stores : block.reports_loads;
  reports = false;
  while (lanes != 0) {
    const Mask some = heard && block.grid.wants.lane_by_lane ? lane_bit(first_lane(lanes)) : lanes;
    step.act(warp, step, some);
    if (is_heard_after) {
      report_access(warp, step, some, addresses, access, 0,
                    access.writes ? Moment::after_plain_store : Moment::after);
    }
    lanes &= ~some;
  }
  reports = true;
  return true;
}

template bool take_and_report(Warp&, const Step&, Mask, const std::uint32_t*, Access);
template bool take_and_report(Warp&, const Step&, Mask, const std::uint64_t*, Access);

void note_access(const Warp& warp, const Step& step, unsigned lane, Address address, Access access,
                 bool is_unchanged) {
  if (!is_heard(warp, access)) return;
  std::array<Address, warp_size> addresses{};
  addresses[lane] = address;
  report_access(warp, step, lane_bit(lane), addresses, access, is_unchanged ? all_lanes : 0);
}

}  // namespace samebrot::machine
