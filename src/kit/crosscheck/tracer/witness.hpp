// What the tracer takes from an emulated launch in every run.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "device/events.hpp"
#include "tracer/buffers.hpp"

namespace samebrot::tracer {

class LaunchWitness final : public machine::KernelListener {
 public:
  /// Just before the launch.
  explicit LaunchWitness(Buffers& buffers);

  void pause();
  void resume(bool is_beside_host);
  /// Just after it, and after its survey.
  void finish(const device::KernelEvent& event, const std::string& symbol);

 private:
  void accessed(const machine::AccessEvent& event) override;
  void note_store(Buffer& buffer, std::uint64_t byte);
  void collect();
  void record_stores();

  Buffers& buffers_;
  std::mutex mutex_;
  /// The chunks of managed and pinned memory that it has stored to since it was last resumed, and
  /// before that by their buffer's address. A survey finds its own.
  std::map<Buffer*, std::vector<std::uint64_t>> stored_;
  std::map<std::uint64_t, std::vector<std::uint64_t>> unrecorded_;
  bool has_paused_ = false;
  /// Once the host may be reading along, a value that is overwritten may have been a result.
  bool is_beside_host_ = false, has_overwritten_ = false;
  trace::ByteSet stored_beside_host_;
};

}  // namespace samebrot::tracer
