// What the renderer throws. Each message is one line that names the cause.
#pragma once

#include <stdexcept>

namespace samebrot {

/// A wrong value, or a file that cannot be read as what it should be. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine failed: no GPU, no memory, a full disk. Exit status 3.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller asked for the work to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

}  // namespace samebrot
