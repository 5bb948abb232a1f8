#include "tracer/buffers.hpp"

#include <algorithm>
#include <cstring>

#include "tracer/host_threads.hpp"
#include "tracer/mappings.hpp"
#include "tracer/real.hpp"
#include "tracer/recorder.hpp"
#include "tracer/tripwire.hpp"

namespace samebrot::tracer {
namespace {

using trace::ByteSet;

constexpr std::uint64_t part_bytes = std::uint64_t{16} << 20;

std::vector<trace::AddressRange> mapped_ranges() {
  std::vector<trace::AddressRange> ranges;
  for (const Mapping& mapping : mappings()) {
    // A program that is not position independent lies where small integers do.
    if (mapping.first >> 32 != 0 && mapping.first >> 48 == 0)
      ranges.push_back({mapping.first, mapping.end});
  }
  return ranges;
}

}  // namespace

// Managed memory is often reached through other managed memory. But what another thread has made
// for itself changes under that thread's hands.
bool Buffer::is_in_reach() const {
  if (host_thread != 0 && has_several_threads() && host_thread != tracer::host_thread())
    return false;
  return kind == Kind::managed || is_pointed_at;
}

Buffer& Buffers::add(std::uint64_t address, std::uint64_t size, Buffer::Kind kind, bool is_graphs) {
  constexpr const char* kinds[] = {"allocation ", "managed allocation ", "pinned allocation ",
                                   "registered allocation ", "graph allocation "};
  const std::size_t sort = is_graphs ? std::size(kinds) - 1 : static_cast<std::size_t>(kind);
  const trace::Key thread = host_thread();
  Buffer& buffer = insert(address, size, kind,
                          kinds[sort] + std::to_string(++counts_[{thread, sort}]) +
                              (thread == 0 ? "" : " of " + host_thread_name()),
                          false);
  buffer.host_thread = thread;
  return buffer;
}

Buffer& Buffers::add_variable(std::uint64_t address, std::uint64_t size, Buffer::Kind kind,
                              const std::string& symbol) {
  return insert(address, size, kind, "variable " + symbol, true);
}

Buffer& Buffers::insert(std::uint64_t address, std::uint64_t size, Buffer::Kind kind,
                        std::string name, bool is_variable) {
  if (const auto stale = all_.find(address); stale != all_.end()) remove(stale->second);
  Buffer& buffer = all_[address];
  buffer.address = address;
  buffer.size = size;
  buffer.kind = kind;
  buffer.name = std::move(name);
  buffer.is_variable = is_variable;
  uses_of_host_ranges_ = 0;
  if (kind == Buffer::Kind::device) return buffer;
  shared_.insert(&buffer);
  if (plan().survey) {
    buffer.exposure.watch(buffer);
  } else if (plan().emulated) {
    buffer.is_chunk_stored.resize(size / ByteSet::chunk_bytes + 1);
  }
  return buffer;
}

void Buffers::remove(Buffer& buffer) {
  buffer.exposure.end(buffer);
  forget(buffer);
}

void Buffers::forget(Buffer& buffer) {
  recent_ = nullptr;
  shared_.erase(&buffer);
  all_.erase(std::uint64_t{buffer.address});
}

Buffer* Buffers::find(std::uint64_t address) {
  if (recent_ != nullptr && recent_->holds(address)) return recent_;
  Buffer* const found = look_up(address);
  return found == nullptr ? nullptr : recent_ = found;
}

Buffer* Buffers::look_up(std::uint64_t address) {
  const auto after = all_.upper_bound(address);
  if (after == all_.begin()) return nullptr;
  Buffer& buffer = std::prev(after)->second;
  return buffer.holds(address) ? &buffer : nullptr;
}

void Buffers::note_looks() {
  for (Buffer* buffer : shared_) buffer->exposure.before_use(*buffer);
}

void Buffers::note_looks_around(const Buffer& used) {
  const auto is_before = [](const Buffer& one, const Buffer& other) {
    return one.last_address() / page_block_bytes < other.address / page_block_bytes;
  };
  for (Buffer* buffer : shared_) {
    if (!is_before(*buffer, used) && !is_before(used, *buffer))
      buffer->exposure.before_use(*buffer);
  }
}

void Buffers::assume_looks() {
  for (Buffer* buffer : shared_) buffer->exposure.show();
}

// The emulator tells of every store, and needs no such guess.
void Buffers::note_pointers_in(std::span<const std::byte> bytes, Source source) {
  if (plan().emulated) return;
  // Any thread's kernels may follow a pointer in device memory.
  const auto is_sought = [&](const Buffer& buffer) {
    return !buffer.is_in_reach() || (source == Source::upload && buffer.host_thread != 0);
  };
  std::uint64_t lowest = UINT64_MAX, end = 0;
  for (const Buffer* buffer : shared_) {
    if (!is_sought(*buffer)) continue;
    lowest = std::min(lowest, buffer->address);
    end = std::max(end, buffer->address + buffer->size);
  }
  std::uint64_t word = 0;
  for (std::size_t at = 0; end != 0 && at + sizeof word <= bytes.size(); at += sizeof word) {
    std::memcpy(&word, &bytes[at], sizeof word);
    Buffer* const buffer = word - lowest < end - lowest ? find(word) : nullptr;
    if (buffer == nullptr || buffer->kind == Buffer::Kind::device || !is_sought(*buffer)) continue;
    buffer->is_pointed_at = true;
    if (source == Source::upload ||
        (source == Source::memory && buffer->host_thread != host_thread()))
      buffer->host_thread = 0;
    // A launch may have used the pointer already.
    buffer->fresh = !plan().survey;
  }
}

std::span<const trace::AddressRange> Buffers::pointer_ranges() {
  constexpr std::uint64_t uses_of_one_reading = 256;
  if (uses_of_host_ranges_++ % uses_of_one_reading == 0) host_ranges_ = mapped_ranges();
  ranges_ = host_ranges_;
  if (emulator() == nullptr) return ranges_;
  // The emulator maps far more than it uses.
  const std::array<trace::AddressRange, 2> used = emulator()->addresses();
  std::erase_if(ranges_, [&](const auto& range) {
    return range[1] >= used.front()[0] && range[0] <= used.back()[1];
  });
  ranges_.insert(std::ranges::lower_bound(ranges_, used.front()), used.begin(),
                 used.end() - (used.front() == used.back() ? 1 : 0));
  return ranges_;
}

std::uint64_t plain_digest(const Buffer& buffer, Buffers& buffers) {
  std::vector<std::byte> room;
  std::uint64_t digest = 0;
  for (std::uint64_t offset = 0; offset < buffer.size; offset += part_bytes) {
    const auto part =
        fetch(buffer.address + offset, std::min(part_bytes, buffer.size - offset), room);
    digest = digest_of(part, digest);
    buffers.note_pointers_in(part, Buffers::Source::memory);
  }
  return digest;
}

std::span<const std::byte> known_bytes(const Buffer& buffer) {
  std::vector<std::byte> unused;
  return plan().emulated ? fetch(buffer.address, buffer.size, unused) : buffer.snapshot;
}

void add_written_digests(std::span<const std::byte> bytes, const ByteSet& chosen,
                         std::uint64_t first, std::uint64_t end, Buffers& buffers,
                         std::span<const trace::AddressRange> pointers, trace::Digests& digests) {
  constexpr std::uint64_t size = ByteSet::chunk_bytes;
  for (auto entry = chosen.chunks().lower_bound(first / size);
       entry != chosen.chunks().end() && entry->first * size < end; ++entry) {
    const std::uint64_t start = entry->first * size;
    // The bytes, and then which of them count.
    std::array<std::byte, 2 * size> kept{};
    bool any = false;
    for (std::uint64_t at = std::max(start, first); at < std::min(start + size, end); ++at) {
      if (!entry->second[at - start]) continue;
      kept[at - start] = bytes[at];
      kept[size + at - start] = std::byte{1};
      any = true;
    }
    if (!any) continue;
    digests[1] += digest_of(kept, start);
    for (std::uint64_t at = 0; at < size; at += sizeof(void*)) {
      // Its two highest bytes are zero, and the two below them are not.
      const bool may_point =
          kept[at + 7] == std::byte{} && (kept[at + 5] | kept[at + 4]) != std::byte{};
      if (!may_point || !trace::pointer_at(kept, at, pointers)) continue;
      std::uint64_t word = 0;
      std::memcpy(&word, &kept[at], sizeof word);
      const Buffer* target = buffers.find(word);
      word = target == nullptr ? 0 : word - target->address;
      std::memcpy(&kept[at], &word, sizeof word);
    }
    digests[2] += digest_of(kept, start);
  }
}

void note_library_work(Buffer& buffer) {
  if (plan().survey && !plan().emulated && buffer.kind == Buffer::Kind::device)
    buffer.written.add(take_changes(buffer));
}

ByteSet take_changes(Buffer& buffer) {
  constexpr std::uint64_t word = 4;
  ByteSet changes;
  std::vector<std::byte> room;
  buffer.snapshot.resize(buffer.size);
  for (std::uint64_t start = 0; start < buffer.size; start += part_bytes) {
    const auto now = fetch(buffer.address + start, std::min(part_bytes, buffer.size - start), room);
    std::byte* const then = &buffer.snapshot[start];
    if (std::memcmp(now.data(), then, now.size()) == 0) continue;
    // Changed words come in runs, and a run is cheap to add.
    std::uint64_t run = 0;
    for (std::uint64_t at = 0; at < now.size(); at += word) {
      if (std::memcmp(&now[at], then + at, std::min(word, now.size() - at)) != 0) continue;
      changes.add(start + run, at - run);
      run = at + word;
    }
    if (run < now.size()) changes.add(start + run, now.size() - run);
    std::ranges::copy(now, then);
  }
  return changes;
}

}  // namespace samebrot::tracer
