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

/// A kernel's threads may all add to it at once.
class Footprint {
  struct Use;

 public:
  /// What one of the host's threads needs to add to it.
  class Notes {
   public:
    /// After take().
    void clear();

   private:
    friend Footprint;

    struct Recent {
      /// The page's address plus the Touch.
      Address key = 0;
      Use* use = nullptr;
    };

    Arena arena_;
    std::array<Recent, 512> recent_{};
    bool has_recent_ = false;
  };

  void start(const machine::Memory& memory, Contested is_contested);

  /// A plain store is added before it is made.
  void add(Touch touch, std::span<const Run> runs, const Site& site, Notes& notes);
  void add(Touch touch, const AccessEvent& event, const Site& site, Notes& notes);

  /// Any of its bytes.
  bool has_written(const Run& run, Notes& notes);

  /// Leaves it empty.
  std::vector<PageUse> take();

 private:
  /// Four bits in a byte of their own for each word, so that threads can set them without a lock.
  using Words = std::array<std::uint8_t, page_bytes / 4>;
  static constexpr std::uint8_t whole_word = 15;

  struct Use {
    void add(std::size_t first, std::size_t count, Arena& arena);
    void add_word(std::size_t index, Arena& arena);
    bool has(std::size_t offset);
    std::uint8_t& word_at(std::size_t index, Arena& arena);
    [[nodiscard]] std::shared_ptr<PageBits> bits() const;

    const Site* site = nullptr;
    std::atomic<const Site*> other_site = nullptr;
    /// Null until a sector is touched in part.
    std::atomic<Words*> words = nullptr;
    std::shared_ptr<PageCopy> before{};
    /// 1 for each that has been touched whole.
    std::array<std::uint8_t, page_bytes / sector_bytes> sectors{};
  };

  struct Page {
    std::array<std::atomic<Use*>, 4> uses{};
  };

  Use& use_of(Touch touch, Address address, const Site& site, Notes& notes);
  Use& add_use(std::atomic<Use*>& slot, Touch touch, Address address, const Site& site,
               Arena& arena) const;

  PageTable<Page> pages_;
  const machine::Memory* memory_ = nullptr;
  Contested is_contested_;
};

std::shared_ptr<PageCopy> copy_page(const machine::Memory& memory, Address page);
/// The bytes in which the page now differs from the copy.
PageBits changed_bytes(const machine::Memory& memory, Address page, const PageCopy& copy);

}  // namespace samebrot::checks
