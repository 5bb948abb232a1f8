// A routine as the host's own code, and how a warp goes into that and comes out.
//
// It takes the interpreter's steps, in the interpreter's order, but only their common cases. It
// returns for every action, and wherever a case is not the common one, with nothing half done.
// While it has a frame, the registers whose lanes are alike are packed into a number or a few.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "machine/code.hpp"

namespace samebrot::machine {

struct Block;
struct Group;

/// Who tells listeners of a kind of access.
enum class Hearing : std::uint8_t { none, natively, by_the_interpreter };

/// What a launch fixes for the code that is made for it.
struct Variant {
  bool operator==(const Variant&) const = default;

  /// A warp's lanes are in rows of this many, along which %tid.x counts up.
  unsigned width = warp_size;
  /// False for a block whose rows end just anywhere in a warp.
  bool has_rows = true;
  Hearing of_loads = Hearing::none, of_stores = Hearing::none;
  bool tells_of_order = false;
};

/// A register as `count` bases: one for the warp, for each row, or for each lane. A lane's value is
/// its base plus `stride` times its column.
struct Shape {
  bool operator==(const Shape&) const = default;
  [[nodiscard]] bool varies() const { return count == warp_size; }

  unsigned count = warp_size;
  std::int64_t stride = 0;
};

struct PackedRegister {
  std::int32_t at = 0;
  /// Where its bases start in Frame::packed.
  std::uint32_t slot = 0;
  isa::Bank bank = isa::Bank::narrow;
  Shape shape{};
};

/// The addresses that a load or a store may use unchecked, as the interpreter last found them.
struct OpenWindow {
  /// It is aligned for the access.
  Address first = 0;
  /// How many such accesses fit.
  std::uint64_t room = 0;
  std::byte* bytes = nullptr;
  /// A bit at the number of its Space, or 0 until the step has been taken.
  std::uint32_t space_bit = 0;
  /// As an AccessEvent has them, for `first`.
  std::uint32_t owner = 0;
  Address told = 0;
};

/// What the host's code has of a warp, apart from its registers.
struct NativeLink {
  std::int32_t repeats_left = 0;
  /// The spaces that it has stored to, a bit each.
  std::uint32_t stored = 0;
  /// At an exit of the kind `leaves`, those that have branched.
  Mask leaving = 0;
  const OpenWindow* windows = nullptr;
  const std::uint32_t *thread_index = nullptr, *block_index = nullptr;
  /// Room for what NativeCode::Heard describes.
  Address* heard = nullptr;
  const Warp* warp = nullptr;
};

struct NativeCode {
  /// Returns the number of an exit, above the lanes that were running.
  using Function = std::uint64_t (*)(std::byte* registers, std::uint64_t* packed, NativeLink* link,
                                     std::uint32_t entry, Mask lanes);
  static constexpr std::uint32_t no_entry = UINT32_MAX;

  /// A step before which the frame is whole. Most other steps have empty lists.
  struct Checkpoint {
    std::uint32_t entry = no_entry;
    /// The number of the next step that has an entry.
    std::uint32_t next_entry = 0;
    /// Where Frame::packed has the lanes that wait here, if any can.
    std::uint32_t slot = 0;
    /// Those that are still to be read.
    std::vector<PackedRegister> registers;
    /// The numbers of the later steps at which other lanes may be waiting.
    std::vector<std::uint32_t> meetings;
  };

  struct Exit {
    enum class Kind : std::uint8_t {
      /// The step is an action, whose operands are in the frame.
      acts,
      /// The same, for an exit and for a plain barrier that have no guard.
      ends,
      synchronises,
      /// The step is a branch that has been taken, and that listeners are to hear of.
      leaves,
      /// The interpreter is to go on from the step.
      gives_up,
    };

    Kind kind = Kind::acts;
    const Step* step = nullptr;
    /// Of the next step, unless it gives up.
    std::uint32_t entry = 0;
    /// The steps that may have made it give up.
    std::vector<const Step*> culprits{};
  };

  /// A store, or the loads of a LoadsEvent. From `first_word` on, NativeLink::heard has its lanes,
  /// and then the bases of its LaneAddresses, as offsets in the window of its first step.
  struct Heard {
    std::vector<const Step*> steps;
    std::uint64_t reach = 0, stride = 0;
    std::uint32_t size = 0, row_bits = 0, first_word = 0;
    bool is_gapless = false;
  };

  /// What its compiler has yet to build.
  std::string source;
  Function run = nullptr;
  /// Keeps `run` in memory.
  std::shared_ptr<void> owner;
  unsigned width = warp_size;
  std::size_t slots = 0;
  /// One for each step, and one for the end.
  std::vector<Checkpoint> checkpoints;
  std::vector<Exit> exits;
  /// What is told in one call, and the most words that that takes.
  std::deque<std::vector<Heard>> batches;
  std::uint32_t heard_words = 0;
  /// Those that may be read before they are written.
  std::vector<std::int32_t> unwritten;
};

enum class IndexRegister : std::uint8_t { thread, block, lane };

/// For a step that reads %tid, %ctaid or %laneid. Its `detail` is the axis.
std::optional<IndexRegister> index_read_by(const Step& step);

bool is_exit(const Step& step);
/// A __syncthreads(), with no count or predicate.
bool is_plain_barrier(const Step& step);

class Compiler {
 public:
  /// Makes all of the code but `run`, or gives null. The `uncommon` steps get none that may give
  /// up. Any thread may call these two.
  virtual std::unique_ptr<NativeCode> write(const Routine& routine, const Variant& variant,
                                            const std::vector<bool>& uncommon) = 0;
  /// Makes `run`, if it can. That takes far longer, and the routine may be gone meanwhile.
  virtual void build(NativeCode& code) = 0;

  /// Whether routines are compiled before they first run, and not once that pays.
  bool is_eager = false;

 protected:
  ~Compiler() = default;
};

enum class Attempt : std::uint8_t { declined, ran, gave_up };

/// For lanes that have been taken out of the warp's groups. Unless it declines, it puts them back.
/// If it has given up, the interpreter must take the next step.
Attempt run_natively(Warp& warp, const Group& group);
/// As Block::run_round(), for a block that is not watched and has the emulator's own order.
bool run_round_natively(Block& block, const NativeCode& code);
/// Makes their frame ready for the interpreter.
void unpack(Warp& warp, const Group& group);
/// The next step at which the host's code may take them, or null.
const Step* next_entry(Warp& warp, const Group& group);

}  // namespace samebrot::machine
