// The system calls that name a file or set a timer, and a filter that stops a program only at them.
#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <span>
#include <vector>

namespace samebrot::view {

enum class Action : std::uint8_t {
  read,
  read_link,
  enter,
  execute,
  open,
  /// openat2, which has its flags in a struct.
  open_how,
  truncate,
  /// Changes the owner, the permissions, the times or the attributes.
  alter,
  make,
  make_folder,
  link,
  remove,
  rename,
  bind,
  connect,
  send_to,
  send_message,
  list,
  /// Maps or cuts an open file.
  distrust,
  name_working_folder,
  /// Would put the program beyond the view's reach.
  escape,
  set_timer,
};

constexpr int none = -1;

/// Which arguments hold a path, and the descriptor that it starts from.
struct PathArguments {
  int folder = none, text = none;
};

struct Call {
  long number;
  Action action;
  PathArguments path{};
  /// Whether it follows a link in the path's last part, unless its flags say otherwise.
  bool follows = true;
  /// The argument that holds its flags. With none, they are `fixed_flags`.
  int flags = none;
  int fixed_flags = 0;
  /// The new name, for `link` and `rename`.
  PathArguments target{};
  /// For a call that takes only a descriptor: the one that does the same to a path.
  long by_path = none;
};

/// A call that waits, or sets a timer.
struct TimedCall {
  enum class Unit : std::uint8_t { seconds, milliseconds, timeval, timespec };

  long number = 0;
  Unit unit = Unit::seconds;
  /// The argument that says for how long.
  int time = none;
  /// With one of `deadline_flags` in this argument, the time is a deadline.
  int flags = none;
  unsigned deadline_flags = 0;
};

std::span<const Call> calls();

/// Reports a call by its index in calls(), and a call of another instruction set by their count.
std::vector<sock_filter> make_filter();

}  // namespace samebrot::view
