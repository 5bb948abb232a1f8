// The memory that kernels may touch. A device address is the host's address of the same bytes,
// unless those are hidden.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <shared_mutex>
#include <string>
#include <utility>

namespace samebrot::machine {

using Address = std::uint64_t;

inline std::byte* pointer_to(Address address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Whose memory it is, and which GPUs' kernels may touch it, a bit each.
struct Reach {
  /// That of a GPU's device memory, which no other has been given.
  static Reach of_only(unsigned owner, bool lets_peers_in = false) {
    return {owner, 1U << owner, 1U << owner, lets_peers_in};
  }

  [[nodiscard]] bool admits(unsigned other, std::uint32_t its_peers, bool writes) const {
    return ((writes ? writers : readers) >> other & 1) != 0 ||
           (is_open_to_peers && (its_peers >> gpu & 1) != 0);
  }
  /// Why it does not admit that GPU.
  [[nodiscard]] std::string explain(unsigned other) const;

  unsigned gpu = 0;
  std::uint32_t readers = ~0U, writers = ~0U;
  /// Those that have enabled peer access to its GPU may too.
  bool is_open_to_peers = false;
};

struct Allocation {
  enum class Kind : std::uint8_t {
    device,
    managed,
    pinned,
    /// The program's own memory, as from cudaHostRegister.
    registered,
    /// A __device__ or __constant__ variable.
    variable,
    /// From malloc in a kernel.
    heap,
  };

  Address address = 0;
  std::uint64_t size = 0;
  Kind kind = Kind::device;
  /// A variable's symbol.
  std::string name;
  /// As Memory::share_host_memory() says.
  bool is_shared = false;
  Reach reach{};
};

/// Addresses are the same on every run. None is used again until 16 TiB of others have been, so a
/// stale pointer is caught. Any thread may call any function.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// These two come before the first allocation. Device memory, the heap and variables then get
  /// addresses at which the host crashes, as it would with a GPU. False if the system has no room
  /// for those.
  bool hide_device_memory();
  /// The pages of managed and pinned memory are then ones that pages::withdraw() can take.
  void share_host_memory() { shares_ = true; }

  [[nodiscard]] bool is_hidden(Address address) const {
    return address - (first_arena + hidden_bytes_) < hidden_bytes_;
  }
  /// For the host's addresses too.
  [[nodiscard]] std::byte* bytes_at(Address address) const { return pointer_to(real(address)); }

  /// Zeroed bytes, aligned as CUDA does it, or to `alignment` if that is more; 0 if the host has no
  /// room.
  Address allocate(std::uint64_t size, Allocation::Kind kind, std::string name = {},
                   std::uint64_t alignment = 1);
  /// Addresses that only place() will use, or 0.
  Address keep_free(std::uint64_t size, std::uint64_t alignment);
  /// Makes zeroed device memory among those, unless it would overlap an allocation.
  bool place(Address address, std::uint64_t size, Reach reach);
  void set_reach(Address address, Reach reach);
  /// Admits the program's own memory, unless it overlaps an allocation.
  bool adopt(Address address, std::uint64_t size);
  /// False unless an allocation starts at `address`.
  bool release(Address address);
  /// A graph's memory keeps its address from one launch to the next. It is set aside once, with
  /// no bytes; resize() gives it up to `most` zeroed ones, and frees them if it is given 0.
  Address set_aside(std::uint64_t most);
  bool resize(Address address, std::uint64_t size);

  /// The allocation that holds this byte.
  [[nodiscard]] std::optional<Allocation> find(Address address) const;
  /// Where a bad address lies, as in "4 bytes past the end of an allocation of 400 bytes".
  [[nodiscard]] std::string describe(Address address) const;
  /// The lowest address that it has handed out and one past the highest, and the same for those
  /// that are hidden.
  [[nodiscard]] std::array<std::array<Address, 2>, 2> spans() const;
  [[nodiscard]] std::uint64_t bytes_in_use(Allocation::Kind kind, unsigned gpu = 0) const;

 private:
  // Linux, Windows and the sanitizers all leave this part of the address space free. Its addresses
  // are also unlikely as data, so that crosscheck can tell pointers from numbers.
  static constexpr Address first_arena = 0x2A57'9000'0000;

  /// The members know each allocation by this address.
  [[nodiscard]] Address real(Address address) const {
    return is_hidden(address) ? address - hidden_bytes_ : address;
  }
  [[nodiscard]] Address shown(Address address, Allocation::Kind kind) const;
  bool open_arena(std::uint64_t bytes);
  /// Moves on to the next `bytes` that are free, in the arenas that there are.
  bool find_room(std::uint64_t bytes);
  /// Moves on to a place for `size` bytes and a gap, and past it. 0 if there is none.
  Address take_room(std::uint64_t size, std::uint64_t alignment);
  [[nodiscard]] bool is_taken(Address address, std::uint64_t size) const;
  void return_pages(const Allocation& freed);
  void note_freed(Allocation freed);

  mutable std::shared_mutex mutex_;
  std::map<Address, Allocation> live_;
  /// The most bytes of each that is set aside.
  std::map<Address, std::uint64_t> set_aside_;
  std::deque<Allocation> lately_freed_;
  std::map<std::pair<Allocation::Kind, unsigned>, std::uint64_t> bytes_in_use_;
  /// Reserved address ranges, by start and size. They are handed out in turn.
  std::deque<std::pair<Address, std::uint64_t>> arenas_;
  std::size_t arena_ = 0;
  std::uint64_t reserved_ = 0;
  Address next_ = 0, highest_ = 0;
  /// So many from the first arena on have a hidden address, which is higher by as much.
  std::uint64_t hidden_bytes_ = 0;
  bool shares_ = false;
  std::size_t shared_allocations_ = 0;
};

}  // namespace samebrot::machine
