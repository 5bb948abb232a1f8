// Tells when progress has stopped.
#pragma once

#include <algorithm>

namespace samebrot {

class StallWatch {
 public:
  static constexpr double patience_seconds = 10;

  /// Takes each report, and the seconds since the one before. True once, at the first stall.
  bool has_just_stalled(double fraction, double seconds) {
    // Engines report several times a second. A longer gap was spent elsewhere, as in a full pipe.
    constexpr double longest_gap = 1;
    // A film's quick frames report nothing but 1.
    const bool still = fraction == fraction_ && fraction < 1;
    still_seconds_ = still ? still_seconds_ + std::min(seconds, longest_gap) : 0;
    fraction_ = fraction;
    if (told_ || still_seconds_ < patience_seconds) return false;
    told_ = true;
    return true;
  }

 private:
  double fraction_ = 0;
  double still_seconds_ = 0;
  bool told_ = false;
};

}  // namespace samebrot
