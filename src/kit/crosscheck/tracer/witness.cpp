#include "tracer/witness.hpp"

#include <atomic>
#include <bit>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>

#include "ptx/symbol.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {

LaunchWitness::LaunchWitness(Buffers& buffers) : buffers_(buffers) {
  wants.writes = buffers.any_shared();
  wants.only_global = true;
}

// The host has not run since the launch, so the first pause is at the same point in every run.
void LaunchWitness::pause() {
  collect();
  if (!std::exchange(has_paused_, true)) record_stores();
}

void LaunchWitness::resume(bool is_beside_host) { is_beside_host_ = is_beside_host; }

void LaunchWitness::finish(const device::KernelEvent& event, const std::string& symbol) {
  collect();
  record_stores();
  if (has_overwritten_) {
    record({Event::Kind::unfollowed,
            name("has " + ptx::readable_name(symbol) +
                 " overwrite its results in managed or pinned memory while the host runs")});
  }
  std::uint64_t printed = 0;
  for (const auto line : std::views::split(std::string_view(event.printed), '\n'))
    printed += digest_of(std::as_bytes(std::span(line.begin(), line.end())), 0);
  if (printed != 0) record({Event::Kind::printed, 0, {printed}});
  static auto& places = *new std::set<std::string>;
  if (event.atomic_place != nullptr && places.insert(event.atomic_place).second)
    record({Event::Kind::atomic, name(event.atomic_place), {event.may_round ? 1U : 0U}});
}

void LaunchWitness::accessed(const machine::AccessEvent& event) {
  Buffer* buffer = nullptr;
  for (std::uint32_t lanes = event.lanes; lanes != 0; lanes &= lanes - 1) {
    const std::uint64_t address = event.addresses[std::countr_zero(lanes)];
    if (buffer == nullptr || !buffer->holds(address)) buffer = buffers_.look_up(address);
    if (buffer == nullptr || buffer->kind == Buffer::Kind::device) continue;
    note_store(*buffer, address);
    note_store(*buffer, address + event.size - 1);
    if (!is_beside_host_) continue;
    const std::scoped_lock lock(mutex_);
    has_overwritten_ = has_overwritten_ || stored_beside_host_.has_any(address, event.size);
    guarded([&] { stored_beside_host_.add(address, event.size); });
  }
}

void LaunchWitness::note_store(Buffer& buffer, std::uint64_t byte) {
  if (!buffer.holds(byte)) return;
  const std::uint64_t chunk = (byte - buffer.address) / trace::ByteSet::chunk_bytes;
  const std::atomic_ref is_stored(buffer.is_chunk_stored[chunk]);
  if (is_stored.load(std::memory_order_relaxed) != 0 || is_stored.exchange(1) != 0) return;
  const std::scoped_lock lock(mutex_);
  guarded([&] { stored_[&buffer].push_back(chunk); });
}

void LaunchWitness::collect() {
  for (const auto& [buffer, chunks] : std::exchange(stored_, {})) {
    std::vector<std::uint64_t>& all = unrecorded_[buffer->address];
    all.insert(all.end(), chunks.begin(), chunks.end());
    for (const std::uint64_t chunk : chunks) buffer->is_chunk_stored[chunk] = 0;
  }
}

void LaunchWitness::record_stores() {
  std::set<Buffer*, ByName> written;
  for (const auto& [address, chunks] : unrecorded_) {
    if (Buffer* buffer = buffers_.find(address)) written.insert(buffer);
  }
  for (Buffer* buffer : written)
    buffer->exposure.record_write(*buffer, unrecorded_[buffer->address], buffers_);
  unrecorded_.clear();
}

}  // namespace samebrot::tracer
