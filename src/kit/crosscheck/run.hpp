// One traced run of one build, and what it leaves.
#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crosscheck/crosscheck.hpp"
#include "crosscheck/fields.hpp"
#include "crosscheck/process.hpp"
#include "trace/files.hpp"
#include "trace/format.hpp"

namespace samebrot::crosscheck {

using trace::Event;

enum class Side : std::uint8_t { a, b };

constexpr const char* letter_of(Side side) { return side == Side::a ? "A" : "B"; }

/// A kernel that ran in the emulator, whose last bits hang on a choice of ptxas's.
struct Doubt {
  /// Equal for equal code.
  std::string digest;
  std::string kernel;
  /// Of a result that ptxas may round or not. Empty if the choice is between two NaNs.
  std::string place;
};

/// Its folder is removed with it.
struct Run {
  Run() = default;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  [[nodiscard]] std::filesystem::path output() const { return folder / stream_file(1); }
  [[nodiscard]] std::filesystem::path errors() const { return folder / stream_file(2); }
  [[nodiscard]] std::filesystem::path hazards() const { return folder / "hazards"; }
  [[nodiscard]] std::span<const Event> events() const;

  Side side = Side::a;
  /// As it was started.
  std::string program;
  std::filesystem::path folder;
  Ending ending;
  std::time_t started = 0, ended = 0;
  double seconds = 0;
  /// The descriptors whose output is in the folder.
  std::vector<int> streams;
  std::vector<view::Change> changes;
  view::Trail trail;
  std::optional<trace::MappedFile> events_file;
  std::uint64_t launches = 0;
  std::map<std::uint32_t, std::string> names;
  /// What the emulator said: why it stopped a kernel, and its warnings.
  std::optional<std::string> fault;
  std::vector<std::string> warnings;
  std::vector<Doubt> doubts;
};

using Runs = std::array<std::unique_ptr<const Run>, 2>;

class Runner {
 public:
  /// Writes into a run's folder what its plan needs there.
  using Prepare = std::function<void(const std::filesystem::path& folder)>;

  explicit Runner(const Options& options);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  [[nodiscard]] const Ignored& ignored() const { return ignored_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool emulated() const { return emulated_; }
  /// `timeout_seconds`, if not 0, takes the place of the user's.
  std::unique_ptr<const Run> run(Side side, trace::Plan plan, const Prepare& prepare = {},
                                 double timeout_seconds = 0);
  Runs run_both(const trace::Plan& plan) { return {run(Side::a, plan), run(Side::b, plan)}; }

 private:
  /// Null if the run is void.
  std::unique_ptr<const Run> attempt(Side side, trace::Plan plan, const Prepare& prepare,
                                     double timeout_seconds);
  [[nodiscard]] Invocation invocation_for(const Run& run, const trace::Plan& plan) const;

  const Options& options_;
  Ignored ignored_;
  Streams streams_;
  bool emulated_;
  std::filesystem::path folder_;
  view::Setting setting_;
  unsigned runs_ = 0;
  double longest_plain_seconds_ = 0;
};

}  // namespace samebrot::crosscheck
