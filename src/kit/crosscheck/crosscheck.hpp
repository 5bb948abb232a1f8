// Runs two builds of one program, and finds the first place where they diverge.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hazards/reader.hpp"
#include "launcher/launcher.hpp"

namespace samebrot::crosscheck {

enum class Backend : std::uint8_t { automatic, cuda, emulator };

struct Options {
  std::string a, b;
  std::vector<std::string> arguments;
  Backend backend = Backend::automatic;
  /// For the emulator.
  launcher::Hardware hardware;
  /// For each run; 0 is no limit.
  double timeout_seconds = 0;
  /// If not empty, gets each build's output and files.
  std::filesystem::path keep;
  /// Regular expressions for text that is not to be compared.
  std::vector<std::string> ignore;
  bool measures_costs = false;
  hazards::Options hazards;
};

enum class Cause : std::uint8_t {
  /// Equal inputs to a launch, and unequal outputs.
  kernel,
  input,
  sequence,
  /// A build differs from itself.
  unrepeatable,
  /// Also a fault in a kernel, and a timeout.
  crash,
  /// No launch explains it.
  output,
  /// The emulator's checks have found one, in either build.
  hazard,
};

struct Place {
  std::string file;
  std::uint64_t line = 0;
  bool operator==(const Place&) const = default;
};

/// The first value of a buffer that differs.
struct Element {
  /// As in "argument 2" or "variable table".
  std::string buffer;
  /// As in "float".
  std::string type;
  /// In values of that type, from the buffer's start.
  std::uint64_t index = 0, differing = 0, count = 0;
  std::string a, b;
  /// For two finite floats of one sign.
  std::optional<std::uint64_t> ulps;
};

struct Finding {
  Cause cause = Cause::output;
  /// What follows "different: ", and the lines under it.
  std::string summary;
  std::vector<std::string> details{};
  /// From 1.
  std::optional<std::uint64_t> launch{};
  std::optional<std::string> kernel{}, fix{};
  std::optional<Element> element{}, input{};
  std::optional<Place> stored{}, diverged{};
};

struct FileVerdict {
  std::string path;
  bool same = true;
};

/// A line of output in which the builds differ only by fields that vary, or are ignored.
struct AsideLine {
  /// As in "standard output", or a file's path.
  std::string where;
  std::uint64_t line = 0;
  std::string text;
  /// As A has them. With none, it is the line's place among the others that varies.
  std::vector<std::string> fields;
  bool is_ignored = false;
};

/// Of all the launches of one kernel in one build.
struct Cost {
  std::string symbol, kernel;
  std::uint64_t launches = 0;
  /// Nanoseconds, or in the emulator instructions.
  std::uint64_t amount = 0;
};

struct Report {
  bool emulated = false;
  /// A's and B's, or nothing for one that was killed.
  std::array<std::optional<int>, 2> exit_statuses;
  /// The programs and libraries whose kernels each has launched.
  std::array<std::set<std::string>, 2> kernel_files;
  std::array<std::vector<Cost>, 2> costs;
  /// The greater of the two builds' counts.
  std::uint64_t launches = 0;
  std::optional<Finding> first;
  /// Those of both builds, each once.
  std::vector<hazards::Found> hazards;
  /// Why it cannot be said whether the builds agree. There is then no finding.
  std::optional<std::string> no_verdict;
  std::vector<FileVerdict> files;
  std::vector<AsideLine> set_aside;
  std::vector<std::string> notes;
};

/// Throws InputError for a program that cannot be started or traced, and MachineError for one that
/// needs what the emulator lacks.
Report crosscheck(const Options& options);

const char* name_of(Cause cause);
std::string to_text(const Report& report);

}  // namespace samebrot::crosscheck
