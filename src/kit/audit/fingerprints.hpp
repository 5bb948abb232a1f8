// How each function of CUDA's maths library shows in PTX, where inlining leaves no name behind.
#pragma once

#include <string_view>
#include <vector>

namespace samebrot::audit {

/// Both are words with spaces between.
struct Fingerprint {
  /// The functions that look like this.
  std::string_view names;
  /// What they all use: constants in hexadecimal, floats without their signs; the names of
  /// libdevice's tables and helpers; and ex2, lg2, rcp, rsqrt or sqrt for those instructions.
  std::string_view marks;
};

/// A function that holds another has all of that one's marks, and more.
const std::vector<Fingerprint>& fingerprints();

}  // namespace samebrot::audit
