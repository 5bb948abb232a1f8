// Which bytes of global memory a command has touched, and how.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "checks/buffers.hpp"
#include "checks/runs.hpp"
#include "device/events.hpp"

namespace samebrot::checks {

enum class Touch : std::uint8_t { reads, writes, observes, writes_strongly };

constexpr bool is_write(Touch touch) {
  return touch == Touch::writes || touch == Touch::writes_strongly;
}

inline Touch write_of(const Site& site) {
  return site.is_strong() ? Touch::writes_strongly : Touch::writes;
}

/// A bit for each byte of a page.
using PageBits = std::array<std::uint64_t, page_bytes / 64>;
using PageCopy = std::array<std::byte, page_bytes>;

struct PageUse {
  Address page = 0;
  Touch touch = Touch::reads;
  /// Null for all.
  std::shared_ptr<PageBits> bytes{};
  /// For a kernel: an instruction that has done this, and another: of the widest scope, or a guess.
  const Site *site = nullptr, *other_site = nullptr;
  /// The page as it was before it was written, if that may be asked.
  std::shared_ptr<PageCopy> before{};

  [[nodiscard]] bool is_strong() const { return touch >= Touch::observes; }
  [[nodiscard]] bool reaches_host() const {
    const auto reaches = [](const Site* each) {
      return each != nullptr && each->scope == ptx::ThreadScope::sys;
    };
    return reaches(site) || reaches(other_site);
  }
};

/// Says whether to keep what a page holds, as a command comes to write it.
using Contested = std::function<bool(Address page)>;

/// Adds the rows of a copy's one side.
void add_uses(std::vector<PageUse>& uses, Touch touch, const device::Box& box,
              const device::Size& size);

/// A kernel's threads may all add to it at once, each through its FootprintNotes.
class Footprint {
 public:
  struct Use {
    /// Of the words of `bytes` that have a bit in `words`.
    void add(const PageBits& bytes, std::uint64_t words, Arena& arena);

    const Site* site = nullptr;
    std::atomic<const Site*> other_site = nullptr;
    std::atomic<bool> is_whole = false;
    /// Null until it is touched in part.
    std::atomic<PageBits*> bits = nullptr;
    std::shared_ptr<PageCopy> before{};
  };

  void start(const machine::Memory& memory, Contested is_contested);

  /// For a plain store, it comes before that is made.
  Use& use_of(Touch touch, Address address, const Site& site, Arena& arena);
  /// Any of its bytes, as far as that has been handed in.
  bool has_written(const Run& run, Arena& arena);

  /// Leaves it empty. It comes before the arenas are cleared.
  std::vector<PageUse> take();

 private:
  struct Page {
    std::array<std::atomic<Use*>, 4> uses{};
  };

  PageTable<Page> pages_;
  const machine::Memory* memory_ = nullptr;
  Contested is_contested_;
};

std::shared_ptr<PageCopy> copy_page(const machine::Memory& memory, Address page);
/// The bytes in which the page now differs from the copy.
PageBits changed_bytes(const machine::Memory& memory, Address page, const PageCopy& copy);

}  // namespace samebrot::checks
