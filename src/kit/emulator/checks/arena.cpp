#include "checks/arena.hpp"

#include <mutex>

namespace samebrot::checks {

// The system would take back chunks that were freed, and supply them anew at each launch.
struct Arena::Spares {
  std::mutex mutex;
  std::vector<Chunk*> chunks;
};

Arena::Spares& Arena::spares() {
  static Spares& all = *new Spares;
  return all;
}

void Arena::add_chunk() {
  Spares& spare = spares();
  Chunk* chunk = nullptr;
  if (const std::scoped_lock lock(spare.mutex); !spare.chunks.empty()) {
    chunk = spare.chunks.back();
    spare.chunks.pop_back();
  }
  chunks_.push_back(chunk != nullptr ? chunk : new Chunk);
  left_ = sizeof(Chunk);
}

void Arena::clear() {
  Spares& spare = spares();
  const std::scoped_lock lock(spare.mutex);
  spare.chunks.insert(spare.chunks.end(), chunks_.begin(), chunks_.end());
  chunks_.clear();
  left_ = 0;
}

}  // namespace samebrot::checks
