#include "checks/written_bytes.hpp"

#include "device/stop.hpp"
#include "machine/pages.hpp"

namespace samebrot::checks {

WrittenBytes::WrittenBytes(std::uint64_t size, bool is_written)
    : size_(size), are_written_(is_written) {
  allocate();
}

WrittenBytes::~WrittenBytes() { release(); }

void WrittenBytes::allocate() {
  if (bitmap_bytes() <= machine::pages::size) {
    exceptions_ = new std::uint64_t[bitmap_bytes() / 8]();
    return;
  }
  const machine::Address start = machine::pages::reserve(0, bitmap_bytes());
  if (start == 0 || !machine::pages::commit(start, bitmap_bytes()))
    device::stop(device::Cause::unsupported, "the checks are out of memory: try --no-checks");
  exceptions_ = reinterpret_cast<std::uint64_t*>(machine::pointer_to(start));
}

void WrittenBytes::release() {
  if (bitmap_bytes() <= machine::pages::size) {
    delete[] exceptions_;
  } else {
    machine::pages::unreserve(reinterpret_cast<std::uintptr_t>(exceptions_), bitmap_bytes());
  }
}

void WrittenBytes::set(bool written, std::uint64_t first, std::uint64_t count) {
  if (!written) sure_.store(0, std::memory_order_relaxed);
  const bool is_exception = written != are_written_;
  if (!has_exceptions_.load(std::memory_order_relaxed)) {
    if (!is_exception) return;
    has_exceptions_ = true;
  }
  for_each_bit_word(first, count, [&](std::uint64_t index, std::uint64_t bits) {
    const std::atomic_ref word(exceptions_[index]);
    if ((word.load(std::memory_order_relaxed) & bits) == (is_exception ? bits : 0)) return;
    if (bits == ~std::uint64_t{0}) {
      word.store(is_exception ? bits : 0, std::memory_order_relaxed);
    } else {
      is_exception ? word.fetch_or(bits) : word.fetch_and(~bits);
    }
  });
}

void WrittenBytes::simplify() {
  constexpr std::uint64_t stretch = 4096;
  if (!has_exceptions_) return;
  std::uint64_t sure = sure_;
  while (sure < size_ && are(true, sure, std::min(stretch, size_ - sure))) sure += stretch;
  sure_ = sure;
  if (sure >= size_) fill(true, 0, size_);
}

void WrittenBytes::fill(bool written, std::uint64_t first, std::uint64_t count) {
  if (count != size_) return set(written, first, count);
  are_written_ = written;
  sure_ = 0;
  if (!has_exceptions_.exchange(false)) return;
  release();
  allocate();
}

void WrittenBytes::copy(std::uint64_t first, const WrittenBytes& from, std::uint64_t from_first,
                        std::uint64_t count) {
  for (const bool written : {true, false}) {
    if (from.are(written, from_first, count)) return fill(written, first, count);
  }
  copy(first, from, from_first, count / 2);
  copy(first + count / 2, from, from_first + count / 2, count - count / 2);
}

}  // namespace samebrot::checks
