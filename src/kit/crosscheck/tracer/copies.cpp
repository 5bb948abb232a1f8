// The tracer's part in copies: one to the host is a read-back, and others carry results along.
#include <array>
#include <set>

#include "tracer/tracer.hpp"

namespace samebrot::tracer {
namespace {

using trace::ByteSet;

std::uint64_t digest_of_copy(const Copy& copy) {
  std::uint64_t digest = 0;
  copy.for_each_row(
      [&](const std::byte* to, const std::byte*) { digest = digest_of({to, copy.width}, digest); });
  return digest;
}

}  // namespace

void Tracer::copying(const Copy& copy) {
  for (const Rows& rows : {copy.from, copy.to}) {
    const Buffer* buffer = buffers_.find(address_of(rows.start));
    if (plan().survey && buffer != nullptr && buffer->kind != Buffer::Kind::device)
      buffers_.note_looks_around(*buffer);
  }
}

void Tracer::copied(const Copy& copy, bool has_waited) {
  if (copy.width * copy.height * copy.depth == 0 || is_capturing(copy.stream)) return;
  Buffer* const from = buffers_.find(address_of(copy.from.start));
  Buffer* const to = buffers_.find(address_of(copy.to.start));
  const auto is_devices = [](const Buffer* buffer, const Rows& rows) {
    return buffer != nullptr ? !buffer->is_pinned() : is_device_memory(rows.start);
  };
  const bool is_from_device = copy.is_opaque || is_devices(from, copy.from);

  if (!is_devices(to, copy.to)) {
    // The stream may be held up by a kernel that waits for this very thread.
    if (is_from_device) read_back(copy, from, !has_waited && to != nullptr && !plan().survey);
  } else {
    if (!is_from_device && copy.from.start != nullptr) {
      copy.for_each_row([&](const std::byte*, const std::byte* row) {
        buffers_.note_pointers_in({row, copy.width}, Buffers::Source::upload);
      });
    }
    if (to != nullptr) carry_results(copy, *to, from, is_from_device);
  }
  // A copy from pinned memory counts as a look at it.
  if (from != nullptr && from->is_pinned() && plan().survey) from->exposure.show();
  for (Buffer* buffer : {from, to}) {
    if (buffer != nullptr) buffer->exposure.after_use(*buffer);
  }
}

void Tracer::read_back(const Copy& copy, Buffer* from, bool may_queue) {
  const std::uint64_t first = from == nullptr ? 0 : address_of(copy.from.start) - from->address;
  Event& event =
      record({Event::Kind::read_back,
              name(from == nullptr ? "the memory of an array, a graph or a library" : from->name)});
  event.detail = static_cast<std::uint32_t>(first);
  const auto take_digest = [&event, copy] { event.values[0] = digest_of_copy(copy); };
  if (may_queue && when_reached(copy.stream, take_digest)) return;
  wait_for(copy.stream);
  take_digest();
  if (!plan().survey || from == nullptr) return;
  note_library_work(*from);
  const std::uint64_t end = first + (copy.depth - 1) * copy.from.slice_pitch +
                            (copy.height - 1) * copy.from.pitch + copy.width;
  event.values[1] = event.values[2] = 1;
  add_written_digests(known_bytes(*from), from->written, first, end, buffers_,
                      buffers_.pointer_ranges(), event.values);
}

void Tracer::carry_results(const Copy& copy, Buffer& to, Buffer* from, bool is_from_device) {
  const bool may_bring_results = is_from_device || (from != nullptr && from->is_in_reach());
  const bool is_exposed =
      to.kind == Buffer::Kind::managed && (may_bring_results || to.exposure.is_pending());
  if (!plan().survey && !plan().emulated && is_exposed)
    waits_.may_write(std::array{&to}, copy.stream);
  if (!plan().survey && !(plan().emulated && is_exposed)) return;

  wait_for(copy.stream);
  if (!plan().emulated) to.written.add(take_changes(to));
  if (from != nullptr) note_library_work(*from);
  std::set<std::uint64_t> chunks;
  copy.for_each_row([&](const std::byte* row, const std::byte* source) {
    const std::uint64_t start = address_of(row) - to.address;
    const std::uint64_t last = start + copy.width - 1;
    for (auto chunk = start / ByteSet::chunk_bytes;
         is_exposed && chunk <= last / ByteSet::chunk_bytes; ++chunk) {
      chunks.insert(chunk);
    }
    if (!plan().survey) return;
    std::vector<ByteSet::Run> results;
    if (from != nullptr) {
      results = from->written.runs(address_of(source) - from->address, copy.width);
    } else if (is_from_device) {
      results.push_back({0, copy.width});
    }
    const auto carry = [&](ByteSet& set) {
      set.remove(start, copy.width);
      for (const auto [offset, size] : results) set.add(start + offset, size);
    };
    carry(to.written);
    if (is_exposed) carry(to.exposure.unseen);
  });
  if (is_exposed) to.exposure.record_write(to, std::vector(chunks.begin(), chunks.end()), buffers_);
}

}  // namespace samebrot::tracer
