#include "tracer/buffers.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "tracer/real.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

using trace::ByteSet;

constexpr std::uint64_t part_bytes = std::uint64_t{16} << 20;

std::vector<trace::AddressRange> mapped_ranges() {
  std::vector<trace::AddressRange> ranges;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const std::uint64_t first = std::stoull(line, nullptr, 16);
    const std::uint64_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    // A program that is not position independent lies where small integers do.
    if (first >> 32 != 0 && first >> 48 == 0) ranges.push_back({first, end});
  }
  return ranges;
}

}  // namespace

Buffer& Buffers::add(std::uint64_t address, std::uint64_t size, Buffer::Kind kind) {
  constexpr const char* kinds[] = {"allocation ", "managed allocation ", "pinned allocation "};
  Buffer& buffer = add_variable(address, size, kind, "");
  buffer.name = kinds[static_cast<std::size_t>(kind)] + std::to_string(++counts_[kind]);
  buffer.is_variable = false;
  return buffer;
}

Buffer& Buffers::add_variable(std::uint64_t address, std::uint64_t size, Buffer::Kind kind,
                              const std::string& symbol) {
  Buffer& buffer = all_[address] = Buffer();
  buffer.address = address;
  buffer.size = size;
  buffer.kind = kind;
  buffer.name = "variable " + symbol;
  buffer.is_variable = true;
  any_shared_ = any_shared_ || kind != Buffer::Kind::device;
  uses_of_host_ranges_ = 0;
  return buffer;
}

void Buffers::remove(const Buffer& buffer) {
  recent_ = nullptr;
  all_.erase(std::uint64_t{buffer.address});
}

Buffer* Buffers::find(std::uint64_t address) {
  if (recent_ != nullptr && address - recent_->address < recent_->size) return recent_;
  const auto after = all_.upper_bound(address);
  if (after == all_.begin()) return nullptr;
  Buffer& buffer = std::prev(after)->second;
  return address - buffer.address < buffer.size ? recent_ = &buffer : nullptr;
}

std::span<const trace::AddressRange> Buffers::pointer_ranges() {
  constexpr std::uint64_t uses_of_one_reading = 256;
  if (uses_of_host_ranges_++ % uses_of_one_reading == 0) host_ranges_ = mapped_ranges();
  ranges_ = host_ranges_;
  if (emulator() == nullptr) return ranges_;
  // The emulator maps far more than it uses.
  const trace::AddressRange used = emulator()->addresses();
  std::erase_if(ranges_,
                [&](const auto& range) { return range[1] >= used[0] && range[0] <= used[1]; });
  ranges_.insert(std::ranges::lower_bound(ranges_, used), used);
  return ranges_;
}

std::uint64_t plain_digest(const Buffer& buffer) {
  std::vector<std::byte> room;
  std::uint64_t digest = 0;
  for (std::uint64_t offset = 0; offset < buffer.size; offset += part_bytes) {
    digest = digest_of(
        fetch(buffer.address + offset, std::min(part_bytes, buffer.size - offset), room), digest);
  }
  return digest;
}

void take_written_digests(const Buffer& buffer, const ByteSet& chosen, std::uint64_t first,
                          std::uint64_t end, Buffers& buffers, trace::Digests& digests) {
  constexpr std::uint64_t size = ByteSet::chunk_bytes;
  const std::span<const trace::AddressRange> pointers = buffers.pointer_ranges();
  std::vector<std::byte> room;
  const std::span<const std::byte> bytes =
      plan().emulated ? fetch(buffer.address, buffer.size, room) : buffer.snapshot;
  digests[1] = digests[2] = 1;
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
      if (may_point && trace::is_pointer_at(kept, at, pointers))
        std::memset(&kept[at], 0, sizeof(void*));
    }
    digests[2] += digest_of(kept, start);
  }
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
