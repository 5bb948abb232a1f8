// A host may poll managed memory, and a result that it read so may be gone by its next wait. This
// is one digest of all that the launches left there. A kernel takes it, since pages move to
// whoever reads them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "trace/format.hpp"
#include "trace/pointers.hpp"
#include "tracer/real.hpp"

namespace samebrot::tracer {

class History {
 public:
  /// Loading may wait for the device, so it comes before a launch that may wait for the host.
  void load();
  /// Queues a digest of these bytes. False if the device cannot take one.
  bool add(std::span<const trace::AddressRange> ranges, Handle stream);
  /// Brings its read-back up to date.
  void record();
  /// Of one range as it is, apart from the history. Far quicker than a copy to the host.
  std::optional<std::uint64_t> digest_now(trace::AddressRange range);

 private:
  bool queue(std::span<const trace::AddressRange> ranges, std::uint64_t turn,
             const std::uint64_t* sum, Handle stream);

  bool is_loaded_ = false;
  void* kernel_ = nullptr;
  /// The history's, and digest_now's.
  std::uint64_t* sums_ = nullptr;
  std::uint64_t turns_ = 0;
  trace::Event* event_ = nullptr;
};

}  // namespace samebrot::tracer
