#include "tracer/waits.hpp"

#include "tracer/recorder.hpp"

namespace samebrot::tracer {

void Waits::launched(Handle stream, const Targets& targets) {
  if (stream > Handle::legacy_stream) busy_.insert(stream);
  have_threads_launched_ = have_threads_launched_ || host_thread() != 0;
  for (Buffer* buffer : buffers_.shared()) {
    if (!buffer->is_in_reach() && !targets.contains(buffer)) continue;
    buffer->fresh = true;
    if (!buffer->is_pinned()) continue;
    // The host may poll it, and never wait.
    Event& event = record({Event::Kind::read_back, name(buffer->name)});
    event.sight = Event::Sight::racing;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const std::span bytes(reinterpret_cast<const std::byte*>(buffer->address), buffer->size);
    when_reached(stream, [&event, bytes] { event.values[0] = digest_of(bytes, 0); });
  }
}

void Waits::waited(const Wait& wait) {
  if (wait.stream) {
    busy_.erase(*wait.stream);
  } else {
    busy_.clear();
  }
  note_library_writes();
  for (Buffer* buffer : buffers_.shared()) look(*buffer, wait.is_query);
}

void Waits::note_library_writes() {
  if (!buffers_.any_shared() || !has_closed_library()) return;
  for (Buffer* buffer : buffers_.shared()) {
    if (buffer->is_pinned() || !buffer->is_in_reach()) continue;
    buffer->fresh = !plan().survey;
    if (!plan().survey) continue;
    const trace::ByteSet changes = take_changes(*buffer);
    buffer->written.add(changes);
    buffer->exposure.record_results(*buffer, changes, buffers_);
  }
}

void Waits::ending(Buffer& buffer) {
  if (buffer.fresh) wait_for_device();
  look(buffer, false);
}

void Waits::look(Buffer& buffer, bool is_query) {
  if (buffer.exposure.is_pending()) buffer.exposure.show();
  if (!buffer.fresh) return;
  const bool is_at_rest = busy_.empty() && !have_threads_launched_;
  buffer.fresh = !is_at_rest;
  Event& event =
      record({Event::Kind::read_back, name(buffer.name), {plain_digest(buffer, buffers_)}});
  if (is_query || !is_at_rest) event.sight = Event::Sight::racing;
}

}  // namespace samebrot::tracer
