// The first run of each build takes only digests, and is all that builds which agree cost. Where
// they differ, each later pair of runs asks a narrower question.
#include "crosscheck/crosscheck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "crosscheck/examine.hpp"
#include "crosscheck/outputs.hpp"
#include "samebrot/error.hpp"

namespace samebrot::crosscheck {
namespace {

std::optional<std::string> device_failure(const Run& run) {
  const auto failure = std::ranges::find(run.events(), Event::Kind::failure, &Event::kind);
  return failure == run.events().end() ? std::nullopt
                                       : std::optional(run.names.at(failure->subject));
}

// A failed assertion that both builds share, and survive, is a result like any other.
std::optional<Finding> find_crash(const Run& run, const Run& other) {
  std::string what;
  if (run.ending.timed_out) {
    what = "does not end in time";
  } else if (run.fault) {
    what = "is stopped by the emulator";
  } else if (device_failure(run) && device_failure(run) != device_failure(other)) {
    what = "fails on the device with " + *device_failure(run);
  } else if (run.ending.killed) {
    what = fmt::format("crashes with signal {} ({})", run.ending.code, strsignal(run.ending.code));
  } else {
    return std::nullopt;
  }
  Finding finding{Cause::crash, fmt::format("{} {}", letter_of(run.side), what)};
  if (run.launches != 0) {
    finding.launch = run.launches;
    finding.kernel = launches_of(run).back().kernel();
    finding.summary += fmt::format("; its last launch is {}, {}", run.launches, *finding.kernel);
  }
  const std::string words = run.fault.value_or(last_words(run));
  if (!words.empty()) finding.details.push_back(run.fault ? words : "its last line: " + words);
  return finding;
}

std::optional<Finding> find_crash(const Runs& runs) {
  std::optional<Finding> first = find_crash(*runs[0], *runs[1]),
                         second = find_crash(*runs[1], *runs[0]);
  if (first && second) first->details.push_back("also, " + second->summary);
  return first ? first : second;
}

bool is_traced(const Run& run) { return !run.events().empty(); }

std::string untraced_text(const Run& run) {
  const std::string words = run.ending.code == 0 ? "" : last_words(run);
  return fmt::format(
      "{} shows no device code{}. If it has the static CUDA runtime, link the shared one: "
      "nvcc -cudart shared, clang -lcudart, or -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared",
      run.program, words.empty() ? "" : " (" + words + ")");
}

Finding sequence_finding(Runner& runner, const Runs& runs, std::uint64_t number) {
  Finding finding{Cause::sequence, {}};
  std::array<std::string, 2> kernels{"absent", "absent"};
  for (const std::size_t side : {1, 0}) {
    if (number > runs[side]->launches) continue;
    kernels[side] = launches_of(*runs[side])[number - 1].kernel();
    finding.kernel = kernels[side];
  }
  finding.launch = number;
  finding.summary = fmt::format("launch {} is {} in A and {} in B", number, kernels[0], kernels[1]);
  finding.details.push_back(
      fmt::format("A makes {} launches, and B {}", runs[0]->launches, runs[1]->launches));
  for (const auto& run : runs) {
    const auto own = first_other_kernel(*run, *runner.run(run->side, {}));
    if (own && *own <= number) {
      finding.cause = Cause::unrepeatable;
      finding.details.push_back(
          fmt::format("two runs of {} part at launch {} too", letter_of(run->side), *own));
      break;
    }
  }
  return finding;
}

class Search {
 public:
  Search(Runner& runner, const Runs& runs) : runner_(runner), runs_(runs) {}

  /// Surveys ever more launches, since most differences come early.
  std::optional<Finding> find_launch(bool is_known_to_show) {
    const std::uint64_t launches = std::max(runs_[0]->launches, runs_[1]->launches);
    for (std::uint64_t horizon = 256;; horizon *= 32) {
      const bool whole = horizon >= launches;
      const Runs surveys = runner_.run_both({.survey = true, .last_launch = whole ? 0 : horizon});
      if (!read_back) read_back = first_other_read_back(*surveys[0], *surveys[1], whole);
      // A survey that went otherwise than the first run clears nothing.
      if (!read_back && whole &&
          (surveys[0]->ending != runs_[0]->ending || surveys[1]->ending != runs_[1]->ending)) {
        read_back = first_other_read_back(*runs_[0], *runs_[1], true);
      }
      if (read_back || is_known_to_show) {
        if (auto finding = examine_launches(surveys)) return finding;
      }
      if (whole) {
        came_out_equal = same_bytes_read_back(*surveys[0], *surveys[1]);
        return std::nullopt;
      }
    }
  }

  /// A buffer that reads back differently, in bytes that kernels wrote and that are no pointers.
  std::optional<std::string> read_back;
  /// Whether the surveys read back the very same bytes, unlike the first runs.
  bool came_out_equal = false;

 private:
  std::optional<Finding> examine_launches(const Runs& surveys) {
    const std::vector<Launch> of_a = launches_of(*surveys[0]), of_b = launches_of(*surveys[1]);
    for (; cleared_ < std::min(of_a.size(), of_b.size()); ++cleared_) {
      const Launch &a = of_a[cleared_], &b = of_b[cleared_];
      if (!same_kernel(a, b)) break;
      if (same_outputs(a, b) || false_leads_ == most_false_leads) continue;
      if (auto finding = examine(runner_, a, b)) return finding;
      ++false_leads_;
    }
    const auto other = first_other_kernel(*runs_[0], *runs_[1]);
    if (!other || *other > cleared_ + 1) return std::nullopt;
    return sequence_finding(runner_, runs_, *other);
  }

  static constexpr unsigned most_false_leads = 8;

  Runner& runner_;
  const Runs& runs_;
  std::size_t cleared_ = 0;
  unsigned false_leads_ = 0;
};

std::optional<Finding> find_difference(Runner& runner, const Runs& runs, Report& report) {
  std::optional<Finding> shown = compare_outputs(runner, runs, report);
  const auto other_kernel = first_other_kernel(*runs[0], *runs[1]);
  std::optional<Finding> found;
  Search search(runner, runs);
  if (const auto read_back = first_other_read_back(*runs[0], *runs[1], true)) {
    found = search.find_launch(shown.has_value());
    if (!found && !search.read_back && !shown) {
      report.notes.push_back(*read_back +
                             (search.came_out_equal
                                  ? " differed in the first runs and not in the next: look for "
                                    "uninitialised memory, float atomics or a race"
                                  : " differs only in pointers, or in bytes that no kernel wrote "
                                    "or the host did not read"));
    }
  } else if (other_kernel && shown) {
    found = sequence_finding(runner, runs, *other_kernel);
  } else if (other_kernel) {
    report.notes.push_back(
        fmt::format("the builds run different kernels from launch {} on", *other_kernel));
  }

  if (found) {
    if (shown) report.notes.push_back("the first difference that shows is " + shown->summary);
    return found;
  }
  if (search.read_back)
    return Finding{Cause::output,
                   *search.read_back + " reads back differently, and no launch explains it"};
  if (shown && shown->cause == Cause::output) {
    shown->details.push_back(
        "the device memory that they read back is the same, so look at host code" +
        std::string(runs[0]->ending == runs[1]->ending ? ", or a kernel's printf" : ""));
  }
  return shown;
}

void note_warnings(const Runs& runs, Report& report) {
  for (const std::size_t side : {0, 1}) {
    for (const std::string& warning : runs[side]->warnings) {
      const bool is_shared = std::ranges::count(runs[1 - side]->warnings, warning) != 0;
      if (is_shared && side == 1) continue;
      report.notes.push_back(
          fmt::format("in {}, {}", is_shared ? "both" : letter_of(runs[side]->side), warning));
    }
  }
}

}  // namespace

Report crosscheck(const Options& options) {
  std::optional<HeldSignals> signals;
  Runner runner(options);
  signals.emplace();
  const Runs runs = runner.run_both({});
  if (!options.keep.empty()) keep_outputs(runs, options.keep);

  Report report;
  report.emulated = runner.emulated();
  report.launches = std::max(runs[0]->launches, runs[1]->launches);
  report.first = find_crash(runs);
  if (report.first) return report;
  for (const auto& run : runs) {
    if (is_traced(*run)) continue;
    if (report.launches != 0) throw InputError(untraced_text(*run));
    report.notes.push_back(untraced_text(*run));
  }
  if (report.launches == 0) return report;

  report.first = find_difference(runner, runs, report);
  if (!report.first && runs[0]->ending.code != 0) {
    report.notes.push_back(fmt::format("both exit with status {}", runs[0]->ending.code));
  }
  if (!report.first) note_warnings(runs, report);
  return report;
}

}  // namespace samebrot::crosscheck
