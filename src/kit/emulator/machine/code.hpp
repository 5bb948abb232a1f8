// A kernel as it is run: decoded once into steps, each of which acts on a whole warp.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "isa/operation.hpp"
#include "machine/events.hpp"
#include "machine/types.hpp"

namespace samebrot::machine {

using isa::Mask;
using isa::warp_size;

constexpr Mask all_lanes = ~Mask{0};

constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }

struct Warp;
struct Step;

/// Returns false if it has sent `lanes` elsewhere or made them wait, and true if they go on.
using Action = bool (*)(Warp& warp, const Step& step, Mask lanes);

struct Step {
  enum class Kind : std::uint8_t {
    compute,
    act,
    /// A jump forward.
    branch,
    /// A jump back, which has no guard.
    repeat,
  };

  Kind kind = Kind::compute;
  /// How many of its operands are results, which come first, and how many there are in all.
  std::uint8_t results = 0, operands = 0;
  /// Whether the lanes that take this step never reach the next.
  bool ends_flow : 1 = false;
  /// A jump that the order of the steps calls for, and that stands for no instruction.
  bool is_added : 1 = false;
  /// Set in the main step.
  ptx::Ordering ordering : 3 = ptx::Ordering::weak;
  ptx::ThreadScope scope : 3 = ptx::ThreadScope::none;
  /// Where the guard's mask is in the frame; `flip` negates it.
  std::int32_t guard = 0;
  Mask flip = 0;
  /// The index of the PTX instruction that it came from.
  std::uint32_t instruction : 29 = 0;
  /// The step that does the work of an instruction which accesses memory or synchronises.
  std::uint32_t is_main : 1 = 0;
  /// A plain load or store, whose operands are its parts and then its address.
  std::uint32_t is_transfer : 1 = 0;
  /// A branch of a kernel's body, after which nothing is left but to exit.
  std::uint32_t leads_out : 1 = 0;
  isa::Detail detail = 0;
  union {
    isa::Kernel compute = nullptr;
    Action act;
  };
  /// Added to an address; the number of steps to jump; or an index into Routine::computations.
  std::int64_t displacement = 0;
  /// Its operands. If they do not fit, the first says where they start in Routine::long_operands.
  isa::Offsets at{};
};
static_assert(sizeof(Step) == 64, "a step fills one cache line");

/// The `detail` of a plain load or store.
struct Transfer {
  Space space = Space::generic;
  /// Of each part.
  std::uint8_t bytes = 0;
  bool is_signed = false, has_wide_address = false;
  /// Among all those of its kernel.
  std::uint32_t number = 0;
};

constexpr Transfer transfer_of(const Step& step) { return std::bit_cast<Transfer>(step.detail); }

/// Of those that take it. Other actions may leave a result as it was.
constexpr bool writes_all_lanes(const Step& step) {
  return step.kind == Step::Kind::compute || step.is_transfer != 0;
}

constexpr bool are_long(std::size_t operands) { return operands > std::tuple_size_v<isa::Offsets>; }

/// A generic address in one of these ranges is an offset in that space. No host has such addresses.
constexpr Address shared_window = 0xF000'0000'0000, local_window = 0xF100'0000'0000,
                  parameter_window = 0xF200'0000'0000;
constexpr std::uint64_t window_bytes = std::uint64_t{1} << 32;

/// As on a GPU, an address in shared memory has its block's rank above the offset.
constexpr unsigned rank_shift = 24, largest_cluster = 16;
constexpr Address shared_of_rank(unsigned rank) { return Address{rank} << rank_shift; }
constexpr unsigned rank_at(Address shared) {
  return static_cast<std::uint32_t>(shared) >> rank_shift;
}

constexpr unsigned multiprocessors = 132;
/// A block has those that bar can name, and one for each of its warpgroups.
constexpr unsigned named_barriers = 16, all_barriers = named_barriers + 8;

/// A GPU keeps the first bytes of shared memory for CUDA's own headers.
constexpr std::uint32_t reserved_shared_bytes = 1024, reserved_shared_start = 64;

/// A register whose value is set when its frame is made, and never changes.
struct Constant {
  enum class Kind : std::uint8_t {
    literal,
    /// `bits` is an offset in the kernel's parameters, where a value of `type` lies.
    parameter,
    /// `bits` is an offset in the block's shared memory, or in the dynamic part of that.
    shared,
    dynamic_shared,
    /// `bits` is an axis.
    block_size,
    grid_size,
  };

  Kind kind = Kind::literal;
  Type type = b32;
  std::uint64_t bits = 0;
  std::int32_t at = 0;
};

/// Bytes of a thread's local memory, from the start of a frame's part.
struct Slice {
  std::uint32_t offset = 0, size = 0;
};

struct Careers;
struct Routine;

struct Call {
  /// Null for a call through a pointer, or of a built-in function.
  const Routine* callee = nullptr;
  std::vector<Slice> results, arguments;
};

struct Atomic {
  enum class Rule : std::uint8_t {
    add,
    min,
    max,
    bit_and,
    bit_or,
    bit_xor,
    inc,
    dec,
    exchange,
    compare_and_swap,
    floating
  };

  Rule rule = Rule::add;
  Type type = b32;
  Space space = Space::generic;
  bool result_is_read = false;
  /// Whether it adds one float or one double.
  bool adds_reals = false;
  const ptx::Instruction* instruction = nullptr;
  /// For the rule `floating`. A float's sum flushes subnormals in global memory alone.
  isa::Operation in_global, in_shared;
};

/// What a step of the kind `compute` does, which may be only a part of its instruction.
struct Computation {
  const ptx::Opcode* opcode = nullptr;
  /// The bits of each operand.
  std::array<std::uint8_t, std::tuple_size_v<isa::Offsets>> widths{};
};

/// Where a variable lies whose address a routine takes.
struct Placed {
  /// Global, shared or local.
  Space space = Space::global;
  /// In local memory, from the start of the frame's part.
  Address first = 0;
  std::uint64_t size = 0;
  /// Dynamic shared memory has its place and size only at a launch.
  bool is_dynamic = false;
};

/// A kernel's body, or a function that it can reach.
struct Routine {
  [[nodiscard]] isa::Bank bank_at(std::int32_t place) const { return banks[place / sizeof(Mask)]; }

  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  /// Its place in KernelCode::routines.
  std::size_t index = 0;
  std::vector<Step> steps;
  std::vector<std::int32_t> long_operands;
  /// A frame's registers. Those that may be read before they are written come first, and start at
  /// 0.
  std::size_t frame_bytes = 0, zeroed_bytes = 0;
  std::vector<isa::Bank> banks;
  std::vector<Constant> constants;
  std::uint32_t local_bytes = 0;
  bool calls_pointers = false;
  std::vector<Slice> results, parameters;
  /// Where its .local variables start, after the parameters.
  std::uint32_t arrays_start = 0;
  std::map<std::string, Placed, std::less<>> variables;
  std::vector<Computation> computations;
  /// What some steps' `detail` is an index into.
  std::vector<Call> calls;
  std::vector<std::string> messages;
  std::vector<Atomic> atomics;
  std::shared_ptr<Careers> careers;
};

/// However many the step has. Both arguments are const, or neither is.
auto operands_of(auto& routine, auto& step) {
  return std::span(are_long(step.operands) ? &routine.long_operands[step.at[0]] : step.at.data(),
                   step.operands);
}

struct ConstantVariable {
  std::uint64_t size = 0;
  /// Whether the kernel names it. The others it may write, through cudaGetSymbolAddress's pointer.
  bool is_used = false;
};

struct KernelCode {
  /// The kernel's own comes first.
  std::deque<Routine> routines;
  std::map<Address, const Routine*> by_address;
  /// All those of its program.
  std::map<Address, ConstantVariable> constant_variables;
  std::uint32_t transfers = 0;
  /// Whether it has alloca.
  bool allocates = false;
  bool prints = false, uses_heap = false;
  /// Of its first call of malloc, if it has any.
  std::string malloc_place;
  /// Its first read of a register that says when or where it runs, as in "%clock at a.cu:3".
  std::string schedule_place;
  std::uint32_t dynamic_shared_start = reserved_shared_bytes;
  bool uses_reserved_shared = false;
  /// Whether what blocks do to global memory by atomics and volatile access depends on their order.
  bool order_matters = false;
};

}  // namespace samebrot::machine
