#include "tracer/exposure.hpp"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "tracer/buffers.hpp"
#include "tracer/host_threads.hpp"
#include "tracer/real.hpp"
#include "tracer/recorder.hpp"
#include "tracer/tripwire.hpp"

namespace samebrot::tracer {
namespace {

// Each is a mapping, of which Linux allows a process 65,530.
constexpr unsigned most_tripwires = 16384;
unsigned tripwires = 0;

}  // namespace

void Exposure::watch(const Buffer& buffer) {
  has_tripwire_ = tripwires < most_tripwires && lay_tripwire(buffer);
  if (has_tripwire_) ++tripwires;
}

void Exposure::record_write(Buffer& buffer, std::span<const std::uint64_t> chunks,
                            Buffers& buffers) {
  constexpr std::uint64_t size = trace::ByteSet::chunk_bytes;
  const std::span<const std::byte> bytes = known_bytes(buffer);
  const auto pointers =
      plan().survey ? buffers.pointer_ranges() : std::span<const trace::AddressRange>();
  for (const std::uint64_t chunk : chunks) {
    const std::uint64_t start = chunk * size;
    const std::uint64_t plain =
        digest_of(bytes.subspan(start, std::min(size, buffer.size - start)), start);
    sums_[0] += plain - std::exchange(plain_[chunk], plain);
    if (!plan().survey) continue;
    trace::Digests now{};
    add_written_digests(bytes, unseen, start, start + size, buffers, pointers, now);
    const trace::Digests then = std::exchange(masked_[chunk], now);
    for (const std::size_t kind : {1, 2}) sums_[kind] += now[kind] - then[kind];
  }
  Event& event = record({Event::Kind::read_back, name(buffer.name),
                         plan().survey ? sums_ : trace::Digests{sums_[0]}});
  if (!plan().survey) return;
  take_back(buffer);
  latest_ = &event;
  if (!has_tripwire_) show();
}

void Exposure::record_results(Buffer& buffer, const trace::ByteSet& written, Buffers& buffers) {
  const auto chunks = std::views::keys(written.chunks());
  if (chunks.empty()) return;
  unseen.add(written);
  record_write(buffer, std::vector(chunks.begin(), chunks.end()), buffers);
}

void Exposure::show() {
  latest_ = nullptr;
  may_have_missed_ = false;
  unseen = {};
  masked_.clear();
  sums_[1] = sums_[2] = 1;
}

void Exposure::before_use(const Buffer& buffer) {
  if (is_pending() && is_tripped(buffer)) show();
  has_company = has_several_threads();
}

void Exposure::after_use(const Buffer& buffer) {
  if (!is_pending()) return;
  arm_tripwire(buffer);
  // One that polls may have read it already, and ended.
  may_have_missed_ = may_have_missed_ || has_company;
}

void Exposure::end(const Buffer& buffer) {
  before_use(buffer);
  take_back(buffer);
  if (std::exchange(has_tripwire_, false)) --tripwires;
}

void Exposure::take_back(const Buffer& buffer) {
  if (!is_pending()) return;
  // A library's kernels take managed pages back, and with them the signs of a touch.
  const bool is_unsure = may_have_missed_ || (!buffer.is_pinned() && has_closed_library());
  std::exchange(latest_, nullptr)->sight = is_unsure ? Event::Sight::unsure : Event::Sight::unread;
}

}  // namespace samebrot::tracer
