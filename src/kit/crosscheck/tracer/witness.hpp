// What the tracer takes from an emulated launch in every run.
#pragma once

#include <array>
#include <atomic>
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
  LaunchWitness(Buffers& buffers, std::string symbol, bool may_signal_host);

  void pause();
  /// Just after it, and after its survey.
  void finish(const device::KernelEvent& event);

 private:
  void accessed(const machine::AccessEvent& event) override;
  void counted(std::uint64_t /*block*/, std::uint64_t count) override { instructions_ += count; }
  void note_store(Buffer& buffer, std::uint64_t byte);
  void add_to_history(const Buffer& buffer, const machine::AccessEvent& event, unsigned lane);
  void keep_value(const machine::AccessEvent& event, unsigned lane);
  void record_stores();

  Buffers& buffers_;
  std::string symbol_;
  std::atomic<std::uint64_t> instructions_ = 0;
  std::mutex mutex_;
  /// The chunks of managed and pinned memory that it has stored to. A survey finds its own.
  std::map<Buffer*, std::vector<std::uint64_t>, ByName> stored_;
  /// Where the host may take a result before the kernel ends or pauses, the chunks tell all only if
  /// each value that was stored is still there by then.
  bool keeps_values_, has_lost_value_ = false;
  std::map<std::uint64_t, std::vector<std::byte>> values_;
  /// After a pause the host may read or clear a value at any moment. So each word then has a digest
  /// of all that is stored to it, by its chunk's address. This event has their sum at all times,
  /// since the program may end before the kernel does.
  trace::Event* history_ = nullptr;
  using Words = std::array<std::uint32_t, trace::ByteSet::chunk_bytes / sizeof(std::uint32_t)>;
  std::map<std::uint64_t, Words> words_;
};

}  // namespace samebrot::tracer
