// What the checks find, and how that reaches whoever started the program.
#pragma once

#include <cstdint>
#include <string>

namespace samebrot::checks {

/// `atomic` is no bug, and matters only to crosscheck's verdict. An `error` has stopped the
/// program.
enum class Hazard : std::uint8_t {
  race,
  unwritten,
  barrier,
  mask,
  overrun,
  host_access,
  atomic,
  error
};

/// A line of the program, or a command that has none.
struct Place {
  /// As it stands in a sentence.
  std::string text;
  std::string file{};
  /// 0 if it is not known.
  std::uint64_t line = 0;
  /// Whether it would be known with line tables.
  bool is_in_ptx = false;
};

struct Finding {
  Hazard hazard = Hazard::race;
  /// As in "race on shared memory `tile`".
  std::string title;
  std::string story, advice;
  /// Where it showed, and the other line that has a part in it, if there is one.
  Place here{}, there{};
  std::uint64_t count = 1;
  /// Empty and 0 outside a kernel.
  std::string kernel{};
  std::uint64_t launch = 0;

  /// Equal for the same hazard at the same lines.
  [[nodiscard]] std::string key() const;
};

/// Unless one with its key has been reported already. Any thread may call it.
void report(const Finding& finding);

/// As in "65,279".
std::string with_commas(std::uint64_t number);

}  // namespace samebrot::checks
