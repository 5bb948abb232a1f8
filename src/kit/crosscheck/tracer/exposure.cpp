#include "tracer/exposure.hpp"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "tracer/buffers.hpp"
#include "tracer/real.hpp"
#include "tracer/recorder.hpp"
#include "tracer/tripwire.hpp"

namespace samebrot::tracer {
namespace {

// Each is a mapping, of which Linux allows a process 65,530.
constexpr unsigned most_tripwires = 16384;
unsigned tripwires = 0;

std::span<std::byte> bytes_of(const Buffer& buffer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<std::byte*>(buffer.address), buffer.size};
}

}  // namespace

void Exposure::watch(const Buffer& buffer) {
  has_tripwire_ = tripwires < most_tripwires && lay_tripwire(bytes_of(buffer), buffer.is_variable);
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
  if (latest_ != nullptr) latest_->sight = Event::Sight::unread;
  latest_ = &event;
  // A GPU's managed memory is shown when the host waits. Pinned memory is polled with no wait.
  if (plan().emulated ? !has_tripwire_ : buffer.is_pinned()) show();
}

void Exposure::record_results(Buffer& buffer, const trace::ByteSet& written, Buffers& buffers) {
  const auto chunks = std::views::keys(written.chunks());
  if (chunks.empty()) return;
  unseen.add(written);
  record_write(buffer, std::vector(chunks.begin(), chunks.end()), buffers);
}

void Exposure::show() {
  latest_ = nullptr;
  unseen = {};
  masked_.clear();
  sums_[1] = sums_[2] = 1;
}

void Exposure::before_use(const Buffer& buffer) {
  if (is_pending() && has_tripwire_ && is_tripped(bytes_of(buffer))) show();
}

void Exposure::after_use(const Buffer& buffer) const {
  if (is_pending() && has_tripwire_) arm_tripwire(bytes_of(buffer));
}

void Exposure::end(const Buffer& buffer) {
  before_use(buffer);
  if (!std::exchange(has_tripwire_, false)) return;
  --tripwires;
  if (is_pending()) std::exchange(latest_, nullptr)->sight = Event::Sight::unread;
}

}  // namespace samebrot::tracer
