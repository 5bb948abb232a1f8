// One traced run of one build, and what it leaves.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crosscheck/crosscheck.hpp"
#include "crosscheck/journal.hpp"
#include "crosscheck/process.hpp"
#include "trace/files.hpp"
#include "trace/format.hpp"

namespace samebrot::crosscheck {

using trace::Event;

enum class Side : std::uint8_t { a, b };

constexpr const char* letter_of(Side side) { return side == Side::a ? "A" : "B"; }

/// Its folder is removed with it.
struct Run {
  Run() = default;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  [[nodiscard]] std::filesystem::path output() const { return folder / "stdout"; }
  [[nodiscard]] std::filesystem::path errors() const { return folder / "stderr"; }
  [[nodiscard]] std::span<const Event> events() const;

  Side side = Side::a;
  /// As it was started.
  std::string program;
  std::filesystem::path folder;
  Ending ending;
  std::vector<WrittenFile> files;
  std::optional<trace::MappedFile> events_file;
  std::uint64_t launches = 0;
  std::map<std::uint32_t, std::string> names;
  /// What the emulator said: why it stopped a kernel, and its warnings.
  std::optional<std::string> fault;
  std::vector<std::string> warnings;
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

  [[nodiscard]] bool emulated() const { return emulated_; }
  std::unique_ptr<const Run> run(Side side, trace::Plan plan, const Prepare& prepare = {});
  Runs run_both(const trace::Plan& plan) { return {run(Side::a, plan), run(Side::b, plan)}; }

 private:
  [[nodiscard]] Invocation invocation_for(const Run& run, const trace::Plan& plan) const;

  const Options& options_;
  bool emulated_;
  SharedInput input_;
  std::filesystem::path folder_;
  int lock_ = -1;
  unsigned runs_ = 0;
};

}  // namespace samebrot::crosscheck
