#include "tracer/witness.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>

#include "ptx/symbol.hpp"
#include "tracer/host_threads.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {

LaunchWitness::LaunchWitness(Buffers& buffers, std::string symbol, bool may_signal_host)
    : buffers_(buffers),
      symbol_(std::move(symbol)),
      keeps_values_(may_signal_host && has_several_threads()) {
  wants.writes = buffers.any_shared();
  wants.only_global = true;
  wants.counts = plan().measure;
}

// The host has not run since the launch, so the first pause is at the same point in every run.
void LaunchWitness::pause() {
  if (history_ != nullptr || !wants.writes) return;
  record_stores();
  history_ =
      &record({Event::Kind::read_back,
               name("the memory that " + ptx::readable_name(symbol_) + " shares with the host"),
               {1}});
}

void LaunchWitness::finish(const device::KernelEvent& event) {
  record_stores();
  if (wants.counts) record({Event::Kind::cost, name(symbol_), {instructions_}});
  std::uint64_t printed = 0;
  for (const auto line : std::views::split(std::string_view(event.printed), '\n'))
    printed += digest_of(std::as_bytes(std::span(line.begin(), line.end())), 0);
  if (printed != 0) record({Event::Kind::printed, 0, {printed}});
  static auto& places = *new std::set<std::string>;
  if (*event.schedule_place != '\0' && places.insert(event.schedule_place).second)
    record({Event::Kind::schedule, name(event.schedule_place)});
}

void LaunchWitness::accessed(const machine::AccessEvent& event) {
  Buffer* buffer = nullptr;
  machine::for_each_lane(event.lanes, [&](unsigned lane) {
    const std::uint64_t address = event.addresses[lane];
    if (buffer == nullptr || !buffer->holds(address)) buffer = buffers_.look_up(address);
    if (buffer == nullptr || buffer->kind == Buffer::Kind::device) return;
    if (history_ != nullptr) return guarded([&] { add_to_history(*buffer, event, lane); });
    if (keeps_values_) guarded([&] { keep_value(event, lane); });
    note_store(*buffer, address);
    note_store(*buffer, address + event.size - 1);
  });
}

void LaunchWitness::note_store(Buffer& buffer, std::uint64_t byte) {
  if (!buffer.holds(byte)) return;
  const std::uint64_t chunk = (byte - buffer.address) / trace::ByteSet::chunk_bytes;
  const std::atomic_ref is_stored(buffer.is_chunk_stored[chunk]);
  if (is_stored.load(std::memory_order_relaxed) != 0 || is_stored.exchange(1) != 0) return;
  const std::scoped_lock lock(mutex_);
  guarded([&] { stored_[&buffer].push_back(chunk); });
}

void LaunchWitness::add_to_history(const Buffer& buffer, const machine::AccessEvent& event,
                                   unsigned lane) {
  constexpr std::uint64_t word_bytes = sizeof(std::uint32_t),
                          chunk_bytes = trace::ByteSet::chunk_bytes;
  const std::uint64_t start = event.addresses[lane] - buffer.address;
  std::array<std::byte, 32> given{};
  const std::byte* bytes =
      event.copy_stored(lane, given.data()) ? given.data() : &buffer.bytes()[start];
  const std::scoped_lock lock(mutex_);
  const std::uint64_t seed = digest_of(std::as_bytes(std::span(buffer.name)), 0);
  for (std::uint64_t done = 0; done < event.size; done += word_bytes) {
    const std::uint64_t address = event.addresses[lane] + done;
    std::uint32_t& word = words_[address / chunk_bytes][address % chunk_bytes / word_bytes];
    history_->values[0] -= word;
    word = static_cast<std::uint32_t>(
        digest_of({bytes + done, std::min(word_bytes, event.size - done)},
                  seed + start + done + (std::uint64_t{word} << 32U)));
    history_->values[0] += word;
  }
}

void LaunchWitness::keep_value(const machine::AccessEvent& event, unsigned lane) {
  std::vector<std::byte> value(event.size);
  if (!event.copy_stored(lane, value.data())) return;
  const std::scoped_lock lock(mutex_);
  const std::vector<std::byte>& first = values_.emplace(event.addresses[lane], value).first->second;
  has_lost_value_ = has_lost_value_ || first != value;
}

void LaunchWitness::record_stores() {
  for (const auto& [buffer, chunks] : std::exchange(stored_, {})) {
    buffer->exposure.record_write(*buffer, chunks, buffers_);
    for (const std::uint64_t chunk : chunks) buffer->is_chunk_stored[chunk] = 0;
  }
  // Only now, so that the digests were of these values.
  for (const auto& [address, value] : std::exchange(values_, {})) {
    has_lost_value_ = has_lost_value_ ||
                      std::memcmp(machine::pointer_to(address), value.data(), value.size()) != 0;
  }
  if (std::exchange(has_lost_value_, false)) {
    record({Event::Kind::unfollowed,
            name("overwrites what " + ptx::readable_name(symbol_) +
                 " stores to managed or pinned memory while both it and the host run")});
  }
}

}  // namespace samebrot::tracer
