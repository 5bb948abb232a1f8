#include "tracer/witness.hpp"

#include <atomic>
#include <ranges>
#include <set>
#include <string_view>

#include "tracer/real.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {

LaunchWitness::LaunchWitness(Buffers& buffers) : buffers_(buffers) {
  hears_of_stores = buffers.any_shared() && !plan().survey;
  emulator()->call_as_witness(this);
}

void LaunchWitness::finish() {
  emulator()->call_as_witness(nullptr);
  for (const auto& [buffer, chunks] : stored_) {
    buffer->exposure.record_write(*buffer, chunks, buffers_);
    for (const std::uint64_t chunk : chunks) buffer->is_chunk_stored[chunk] = 0;
  }
  if (printed_ != 0) record({Event::Kind::printed, 0, {printed_}});
  static auto& places = *new std::set<std::string>;
  if (!atomic_place_.empty() && places.insert(atomic_place_).second)
    record({Event::Kind::atomic, name(atomic_place_), {may_round_ ? 1U : 0U}});
}

std::uint32_t LaunchWitness::choose_order(const char* place, bool may_round) {
  guarded([&] { atomic_place_ = place; });
  may_round_ = may_round;
  return plan().order;
}

void LaunchWitness::stores(const std::uint64_t* addresses, unsigned count, std::uint32_t size) {
  Buffer* buffer = nullptr;
  for (const std::uint64_t address : std::span(addresses, count)) {
    if (buffer == nullptr || !buffer->holds(address)) buffer = buffers_.look_up(address);
    if (buffer == nullptr || buffer->kind == Buffer::Kind::device) continue;
    for (const std::uint64_t byte : {address, address + size - 1}) {
      if (!buffer->holds(byte)) continue;
      const std::uint64_t chunk = (byte - buffer->address) / trace::ByteSet::chunk_bytes;
      const std::atomic_ref is_stored(buffer->is_chunk_stored[chunk]);
      if (is_stored.load(std::memory_order_relaxed) != 0 || is_stored.exchange(1) != 0) continue;
      const std::scoped_lock lock(mutex_);
      guarded([&] { stored_[buffer].push_back(chunk); });
    }
  }
}

void LaunchWitness::printed(const char* text) {
  for (const auto line : std::views::split(std::string_view(text), '\n'))
    printed_ += digest_of(std::as_bytes(std::span(line.begin(), line.end())), 0);
}

}  // namespace samebrot::tracer
