#include "trace/byte_set.hpp"

#include <algorithm>
#include <vector>

#include "trace/files.hpp"

namespace samebrot::trace {
namespace {

struct SavedChunk {
  std::uint64_t number;
  ByteSet::Chunk bytes;
};

}  // namespace

void ByteSet::swap(ByteSet& other) noexcept {
  chunks_.swap(other.chunks_);
  std::swap(recent_, other.recent_);
}

void ByteSet::assign(std::uint64_t offset, std::uint64_t size, bool value) {
  for (const std::uint64_t end = offset + size; offset < end;) {
    const std::uint64_t number = offset / chunk_bytes;
    const std::uint64_t stop = std::min(end, (number + 1) * chunk_bytes);
    if (value || chunks_.contains(number)) {
      if (recent_ == nullptr || recent_->first != number)
        recent_ = &*chunks_.try_emplace(number).first;
      if (stop - offset == chunk_bytes) {
        recent_->second = value ? ~Chunk() : Chunk();
      } else {
        for (; offset < stop; ++offset) recent_->second[offset % chunk_bytes] = value;
      }
    }
    offset = stop;
  }
}

void ByteSet::add(const ByteSet& other) {
  for (const auto& [number, chunk] : other.chunks_) chunks_[number] |= chunk;
}

void ByteSet::remove(const ByteSet& other) {
  for (const auto& [number, chunk] : other.chunks_) {
    if (chunks_.contains(number)) chunks_[number] &= ~chunk;
  }
}

bool ByteSet::has_any(std::uint64_t offset, std::uint64_t size) const {
  const std::uint64_t end = offset + size;
  for (auto entry = chunks_.lower_bound(offset / chunk_bytes);
       entry != chunks_.end() && entry->first * chunk_bytes < end; ++entry) {
    const std::uint64_t start = entry->first * chunk_bytes;
    for (std::uint64_t at = std::max(start, offset); at < std::min(start + chunk_bytes, end);
         ++at) {
      if (entry->second[at - start]) return true;
    }
  }
  return false;
}

std::vector<ByteSet::Run> ByteSet::runs(std::uint64_t offset, std::uint64_t size) const {
  std::vector<Run> found;
  const std::uint64_t end = offset + size;
  for (auto entry = chunks_.lower_bound(offset / chunk_bytes);
       entry != chunks_.end() && entry->first * chunk_bytes < end; ++entry) {
    const std::uint64_t start = entry->first * chunk_bytes;
    const std::uint64_t first = std::max(start, offset), stop = std::min(start + chunk_bytes, end);
    const std::uint64_t step = entry->second.all() ? stop - first : 1;
    for (std::uint64_t at = first; at < stop; at += step) {
      if (!entry->second[at - start]) continue;
      if (found.empty() || found.back().offset + found.back().size != at - offset)
        found.push_back({at - offset, 0});
      found.back().size += step;
    }
  }
  return found;
}

void ByteSet::save(const std::filesystem::path& file) const {
  std::vector<SavedChunk> saved;
  saved.reserve(chunks_.size());
  for (const auto& [number, chunk] : chunks_) saved.push_back({number, chunk});
  save_all<SavedChunk>(file, saved);
}

ByteSet ByteSet::load(const std::filesystem::path& file) {
  ByteSet set;
  const MappedFile mapped(file);
  for (const SavedChunk& chunk : mapped.as<SavedChunk>()) set.chunks_[chunk.number] = chunk.bytes;
  return set;
}

}  // namespace samebrot::trace
