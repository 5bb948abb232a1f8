#include "crosscheck/search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crosscheck/examine.hpp"
#include "crosscheck/read_backs.hpp"

namespace samebrot::crosscheck {
namespace {

bool launches_from_threads(const Run& run) {
  return std::ranges::any_of(launches_of(run),
                             [](const Launch& launch) { return launch.host_thread() != 0; });
}

bool launches_out_of_turn(const Run& run) {
  return std::ranges::any_of(launches_of(run), &Launch::is_out_of_turn);
}

std::optional<std::string> first_subject_in(const Runs& surveys, Event::Kind kind) {
  const auto in_a = first_subject(*surveys[0], kind);
  return in_a ? in_a : first_subject(*surveys[1], kind);
}

class Search {
 public:
  Search(Runner& runner, const Runs& runs) : runner_(runner), runs_(runs) {}

  /// Surveys ever more launches, since most differences come early.
  Searched find(bool is_known_to_show) {
    const std::uint64_t launches = std::max(runs_[0]->launches, runs_[1]->launches);
    // Threads that are cut short have come unequally far.
    const bool may_cut = !launches_from_threads(*runs_[0]) && !launches_from_threads(*runs_[1]);
    for (std::uint64_t horizon = 256;; horizon *= 32) {
      const bool whole = horizon >= launches || !may_cut;
      const Runs surveys = runner_.run_both({.survey = true, .last_launch = whole ? 0 : horizon});
      const auto stalled = first_subject_in(surveys, Event::Kind::stalled);
      const auto buffer = first_other_read_back(*surveys[0], *surveys[1], whole && !stalled);
      if (buffer || is_known_to_show) {
        auto finding = examine_launches(surveys);
        // A thread that writes beside a kernel looks like a race.
        if (finding && finding->cause == Cause::unrepeatable) {
          if (auto doubt = doubt_from_threads(surveys)) return {{}, doubt};
        }
        if (finding) return {finding, {}};
      }
      if (stalled) {
        return {
            {},
            "the builds read back different bytes, and their launches cannot be examined one by "
            "one, since " +
                *stalled};
      }
      if (!whole) continue;
      if (!is_known_to_show) {
        if (auto doubt = doubt_from(surveys, buffer)) return {{}, doubt};
      }
      if (!buffer) return {seen_once(surveys), {}};
      return {Finding{Cause::output,
                      *buffer + " reads back differently, and " +
                          (false_leads_ == most_false_leads ? "the search for the launch gave up"
                                                            : "no launch explains it")},
              {}};
    }
  }

 private:
  static std::optional<std::string> doubt_from_threads(const Runs& surveys) {
    const auto buffer = first_subject_in(surveys, Event::Kind::contested);
    if (!buffer) return std::nullopt;
    return "results differ, and it cannot be known whether a kernel or a thread of the host "
           "writes " +
           *buffer + " during a launch";
  }

  static std::optional<std::string> doubt_from(const Runs& surveys,
                                               const std::optional<std::string>& read_back) {
    if (read_back) {
      if (!has_unknown_writer(*surveys[0], *read_back) &&
          !has_unknown_writer(*surveys[1], *read_back))
        return doubt_from_threads(surveys);
      return *read_back +
             " differs, and it cannot be known whether the host or a closed library wrote those "
             "bytes";
    }
    const auto buffer = first_other_unsure_write(*surveys[0], *surveys[1]);
    if (!buffer) return std::nullopt;
    return "kernels write other values to " + *buffer +
           ", and beside other threads or a closed library it cannot be known whether the host "
           "reads them";
  }

  std::optional<Finding> examine_launches(const Runs& surveys) {
    const std::vector<LaunchPair> pairs = pair_launches(*surveys[0], *surveys[1]);
    for (; cleared_ < pairs.size(); ++cleared_) {
      const auto& [a, b] = pairs[cleared_];
      if (!a || !b || !same_kernel(*a, *b)) {
        // Only the surveys have been patient enough to show the order of the calls.
        if (!first_subject_in(surveys, Event::Kind::stalled) &&
            (launches_out_of_turn(*runs_[0]) || launches_out_of_turn(*runs_[1])))
          return sequence_finding(runner_, runs_, pairs[cleared_]);
        const auto other = first_other_kernel(*runs_[0], *runs_[1]);
        return other ? std::optional(sequence_finding(runner_, runs_, *other)) : std::nullopt;
      }
      if (same_outputs(*a, *b) || false_leads_ == most_false_leads) continue;
      if (auto finding = examine(runner_, *a, *b)) return finding;
      ++false_leads_;
    }
    return std::nullopt;
  }

  // The surveys' results agree. That clears the first runs only where their difference was in
  // something else: pointers and garbage differ again, and scratch is not read.
  std::optional<Finding> seen_once(const Runs& surveys) {
    for (const std::size_t side : {0, 1}) {
      if (surveys[side]->ending == runs_[side]->ending) continue;
      return Finding{
          Cause::unrepeatable,
          fmt::format(
              "the first runs read back different bytes, and the next run of {} ends otherwise",
              letter_of(runs_[side]->side))};
    }
    BufferNames buffers = with_other_bytes(*runs_[0], *runs_[1], false);
    BufferNames results = with_plain_results(*surveys[0]);
    results.merge(with_plain_results(*surveys[1]));
    std::erase_if(buffers, [&](const std::string& name) { return !results.contains(name); });
    const auto clear = [&](const Run& one, const Run& other) {
      for (const std::string& name : with_other_bytes(one, other, true)) buffers.erase(name);
    };
    clear(*surveys[0], *surveys[1]);
    for (const auto& survey : surveys) {
      if (!buffers.empty())
        clear(*survey, *runner_.run(survey->side, {.survey = true, .refill = true}));
    }
    if (buffers.empty()) return std::nullopt;
    Finding finding{
        Cause::unrepeatable,
        *buffers.begin() + " reads back differently in the first runs, and alike in the next"};
    finding.fix = "look for float atomics, a race, uninitialised memory, or a seed from the clock";
    return finding;
  }

  static constexpr unsigned most_false_leads = 8;

  Runner& runner_;
  const Runs& runs_;
  std::size_t cleared_ = 0;
  unsigned false_leads_ = 0;
};

}  // namespace

Finding sequence_finding(Runner& runner, const Runs& runs, const LaunchPair& pair) {
  const auto text = [](const std::optional<Launch>& launch) {
    if (!launch) return std::string("absent");
    const auto error = launch->refusal();
    return launch->kernel() + (error ? " (refused with " + *error + ")" : "");
  };
  const Launch& launch = pair.either();
  Finding finding{Cause::sequence, fmt::format("launch {} is {} in A and {} in B", launch.label(),
                                               text(pair.a), text(pair.b))};
  finding.launch = launch.number;
  finding.kernel = launch.kernel();
  finding.details.push_back(
      fmt::format("A makes {} launches, and B {}", runs[0]->launches, runs[1]->launches));
  for (const auto& run : runs) {
    const auto again = runner.run(run->side, {});
    const auto own = first_other_kernel(*run, *again);
    if (own && (own->either().host_thread() != launch.host_thread() ||
                own->either().number <= launch.number)) {
      finding.cause = Cause::unrepeatable;
      finding.details.push_back(fmt::format("two runs of {} diverge at launch {} too",
                                            letter_of(run->side), own->either().label()));
      break;
    }
  }
  return finding;
}

Searched search_launches(Runner& runner, const Runs& runs, bool is_known_to_show) {
  return Search(runner, runs).find(is_known_to_show);
}

}  // namespace samebrot::crosscheck
