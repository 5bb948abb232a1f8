// Runs a program to its end, or to its time limit.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <tuple>

#include "base/child.hpp"
#include "crosscheck/streams.hpp"
#include "view/view.hpp"

namespace samebrot::crosscheck {

struct Ending {
  /// The exit status, or the signal if `killed`.
  int code = 0;
  bool killed = false, timed_out = false;
  /// Whether it left a process that was still at work when it had to be ended.
  bool is_cut_off = false;
  /// The idle processes that it left and that were ended, whose names may be the build's own.
  std::set<std::string> ended;

  bool operator==(const Ending& other) const {
    return std::tie(code, killed, timed_out, is_cut_off) ==
           std::tie(other.code, other.killed, other.timed_out, other.is_cut_off);
  }
};

/// While one exists, a request to stop ends the running program and throws Cancelled, so that the
/// scratch folder is removed. Its destructor then lets the signal take its course.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();
};

/// Throws InputError if the program cannot be started. Nothing outlives the call.
Ending run_program(const Invocation& invocation, Streams& streams, view::View& view,
                   const std::filesystem::path& run_folder, double timeout_seconds);

}  // namespace samebrot::crosscheck
