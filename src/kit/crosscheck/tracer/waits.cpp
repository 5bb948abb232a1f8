#include "tracer/waits.hpp"

#include <algorithm>
#include <vector>

#include "tracer/mappings.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

constexpr std::chrono::microseconds least_patience{1000};

void digest_when_reached(const Buffer& buffer, Handle stream) {
  Event& event = record({Event::Kind::read_back, name(buffer.name)});
  event.sight = Event::Sight::racing;
  when_reached(stream, [&event, bytes = buffer.bytes()] { event.values[0] = digest_of(bytes, 0); });
}

// The program may have freed what it registered.
bool is_still_there(const Buffer& buffer) {
  if (buffer.kind != Buffer::Kind::registered) return true;
  const std::vector<Mapping> all = mappings();
  return mapping_of(all, buffer.address) && mapping_of(all, buffer.last_address());
}

}  // namespace

void Waits::launching() {
  if (plan().emulated) return;
  note_library_writes();
  if (!plan().survey && !std::ranges::all_of(buffers_.shared(), &Buffer::is_pinned))
    history_.load();
}

void Waits::launched(Handle stream, const Targets& targets) {
  std::vector<Buffer*> in_reach;
  for (Buffer* buffer : buffers_.shared()) {
    if (buffer->is_in_reach() || targets.contains(buffer)) in_reach.push_back(buffer);
  }
  may_write(in_reach, stream);
  if (in_reach.empty()) return;
  // A host that polls could read and clear a result before its digest is taken. But the kernel may
  // be waiting for the host.
  if (!wait_for(stream, patience_)) patience_ = std::max(patience_ / 2, least_patience);
}

// The host may poll them or read them in a callback, and never wait.
void Waits::may_write(std::span<Buffer* const> written, Handle stream) {
  if (stream > Handle::legacy_stream) busy_.insert(stream);
  have_threads_launched_ = have_threads_launched_ || host_thread() != 0;
  std::vector<trace::AddressRange> managed;
  for (Buffer* buffer : written) {
    buffer->fresh = true;
    if (!buffer->is_pinned()) managed.push_back({buffer->address, buffer->last_address()});
  }
  const bool is_in_history = history_.add(managed, stream);
  for (const Buffer* buffer : written) {
    if (buffer->is_pinned() || !is_in_history) digest_when_reached(*buffer, stream);
  }
}

void Waits::waited(const Wait& wait) {
  if (wait.stream) {
    busy_.erase(*wait.stream);
  } else {
    busy_.clear();
  }
  note_library_writes();
  const bool has_library = buffers_.any_shared() && has_closed_library();
  bool any = false;
  for (Buffer* buffer : buffers_.shared()) {
    // Only here, and not at each launch, since most pinned memory merely serves copies. One of
    // those may be under way.
    const bool is_for_library =
        has_library && buffer->is_pinned() && !buffer->fresh && is_still_there(*buffer);
    if (is_for_library) note_library_writes(*buffer);
    any = look(*buffer, wait.is_query || is_for_library) || any;
  }
  if (any) history_.record();
}

void Waits::note_library_writes() {
  if (!buffers_.any_shared() || !has_closed_library()) return;
  buffers_.note_looks();
  for (Buffer* buffer : buffers_.shared()) {
    if (!buffer->is_pinned() && buffer->is_in_reach()) note_library_writes(*buffer);
  }
}

bool Waits::note_library_writes(Buffer& buffer) {
  buffer.fresh = !plan().survey;
  if (!plan().survey) return false;
  const trace::ByteSet changes = take_changes(buffer);
  if (!changes.chunks().empty()) record({Event::Kind::unknown_writer, name(buffer.name)});
  buffer.written.add(changes);
  buffer.exposure.record_results(buffer, changes, buffers_);
  buffer.exposure.after_use(buffer);
  return !changes.chunks().empty();
}

void Waits::ending(Buffer& buffer) {
  // A library may have waited by itself, unseen.
  if (buffer.is_pinned() && has_closed_library() && is_still_there(buffer)) {
    buffers_.note_looks_around(buffer);
    if (note_library_writes(buffer)) buffer.exposure.show();
  }
  if (buffer.fresh) wait_for_device();
  if (look(buffer, false)) history_.record();
}

std::uint64_t Waits::digest(const Buffer& buffer) {
  constexpr std::uint64_t worth_a_launch = 256 << 10;
  // The host searches the bytes for the addresses of those.
  const auto is_sought = [](const Buffer* other) { return !other->is_in_reach(); };
  if (!buffer.is_pinned() && buffer.size >= worth_a_launch &&
      std::ranges::none_of(buffers_.shared(), is_sought)) {
    if (const auto digest = history_.digest_now({buffer.address, buffer.last_address()}))
      return *digest;
  }
  return plain_digest(buffer, buffers_);
}

bool Waits::look(Buffer& buffer, bool may_race) {
  if (!buffer.fresh) return false;
  const bool is_at_rest = busy_.empty() && !have_threads_launched_;
  buffer.fresh = !is_at_rest;
  Event& event = record({Event::Kind::read_back, name(buffer.name), {digest(buffer)}});
  if (may_race || !is_at_rest) event.sight = Event::Sight::racing;
  return true;
}

}  // namespace samebrot::tracer
