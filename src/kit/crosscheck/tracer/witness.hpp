// What the emulator tells of a launch in every run.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "machine/observer.hpp"
#include "tracer/buffers.hpp"

namespace samebrot::tracer {

class LaunchWitness final : public machine::Witness {
 public:
  /// Just before the launch.
  explicit LaunchWitness(Buffers& buffers);
  /// Just after it, and after its survey.
  void finish();

 private:
  std::uint32_t choose_order(const char* place, bool may_round) override;
  void stores(const std::uint64_t* addresses, unsigned count, std::uint32_t size) override;
  void printed(const char* text) override;

  Buffers& buffers_;
  std::string atomic_place_;
  bool may_round_ = false;
  std::uint64_t printed_ = 0;
  std::mutex mutex_;
  /// The chunks of managed and pinned memory that it has stored to. A survey finds its own.
  std::map<Buffer*, std::vector<std::uint64_t>, ByName> stored_;
};

}  // namespace samebrot::tracer
