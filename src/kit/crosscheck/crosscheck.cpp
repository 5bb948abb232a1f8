// The first run of each build takes only digests, and is all that builds which agree cost. Where
// they differ, each later pair of runs asks a narrower question.
#include "crosscheck/crosscheck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "crosscheck/chance.hpp"
#include "crosscheck/guesses.hpp"
#include "crosscheck/outputs.hpp"
#include "crosscheck/read_backs.hpp"
#include "crosscheck/search.hpp"
#include "ptx/symbol.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::crosscheck {
namespace {

// What such a program shows is the failure, and not what its kernels would have computed.
std::optional<std::string> shared_failure(const Runs& runs) {
  const auto failure_of = [](const Run& run) {
    return run.fault ? run.fault : device_failure(run);
  };
  const auto in_a = failure_of(*runs[0]), in_b = failure_of(*runs[1]);
  if (!in_a || !in_b) return std::nullopt;
  return "a kernel fails in both builds: " + *in_a + (in_a == in_b ? "" : "; and in B, " + *in_b);
}

std::optional<Finding> find_crash(const Run& run) {
  std::string what;
  if (run.ending.timed_out) {
    what = "does not end in time";
  } else if (run.fault) {
    what = "is stopped by the emulator";
  } else if (const auto failure = device_failure(run)) {
    what = "fails on the device with " + *failure;
  } else if (run.ending.killed) {
    what = fmt::format("crashes with signal {} ({})", run.ending.code, strsignal(run.ending.code));
  } else {
    return std::nullopt;
  }
  Finding finding{Cause::crash, fmt::format("{} {}", letter_of(run.side), what)};
  if (run.launches != 0) {
    const Launch last = launches_of(run).back();
    if (!last.is_out_of_turn) finding.launch = last.number;
    finding.kernel = last.kernel();
    finding.summary += fmt::format("; its last launch is {}{}",
                                   last.is_out_of_turn ? "" : last.label() + ", ", last.kernel());
  }
  const std::string words = run.fault.value_or(last_words(run));
  if (!words.empty()) finding.details.push_back(run.fault ? words : "its last line: " + words);
  return finding;
}

std::optional<Finding> find_crash(const Runs& runs) {
  std::optional<Finding> first = find_crash(*runs[0]), second = find_crash(*runs[1]);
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

std::uint64_t launches_that_ran(const Run& run) {
  return static_cast<std::uint64_t>(std::ranges::count_if(
      launches_of(run), [](const Launch& launch) { return !launch.refusal(); }));
}

// As in "launch 1, step(int), fails with cudaErrorInvalidValue".
std::optional<std::string> first_refusal(const Run& run) {
  for (const Launch& launch : launches_of(run)) {
    if (const auto error = launch.refusal())
      return fmt::format("{} fails with {}", launch.title(), *error);
  }
  return std::nullopt;
}

std::optional<std::string> no_kernel_ran(const Runs& runs) {
  const bool in_a = launches_that_ran(*runs[0]) == 0, in_b = launches_that_ran(*runs[1]) == 0;
  if (!in_a && !in_b) return std::nullopt;
  auto refusal = in_a ? first_refusal(*runs[0]) : std::nullopt;
  if (!refusal && in_b) refusal = first_refusal(*runs[1]);
  return fmt::format("no kernel ran in {}{}",
                     in_a && in_b ? "either build"
                     : in_a       ? "A"
                                  : "B",
                     refusal ? ": " + *refusal : "");
}

std::optional<std::string> unfollowed_call(const Runs& runs) {
  for (const auto& run : runs) {
    const auto call = first_subject(*run, Event::Kind::unfollowed);
    if (!call) continue;
    return fmt::format("{} {}, and what reaches the host that way cannot be compared",
                       letter_of(run->side), *call);
  }
  return std::nullopt;
}

// The emulator's cuBLAS gives the same bits for any precision or algorithm, and a GPU's does not.
std::optional<std::string> other_routine(const Runs& runs) {
  std::map<std::string, std::set<Side>> callers;
  for (const auto& run : runs) {
    for (const Event& event : run->events()) {
      if (event.kind == Event::Kind::routine)
        callers[run->names.at(event.subject)].insert(run->side);
    }
  }
  for (const auto& [routine, sides] : callers) {
    if (sides.size() == 1)
      return fmt::format("only {} calls {}, so the builds' bits may differ on a GPU",
                         letter_of(*sides.begin()), routine);
  }
  return std::nullopt;
}

std::optional<Finding> find_difference(Runner& runner, const Runs& runs, Report& report) {
  std::optional<Finding> shown = compare_outputs(runner, runs, report);
  const auto other_kernel = first_other_kernel(*runs[0], *runs[1]);
  std::optional<Finding> found;
  if (const auto read_back = first_other_read_back(*runs[0], *runs[1], true)) {
    const Searched search = search_launches(runner, runs, shown.has_value());
    found = search.finding;
    if (search.doubt) {
      if (shown) {
        shown->details.push_back(*search.doubt);
      } else {
        report.no_verdict = search.doubt;
      }
      return shown;
    }
    if (!found && !shown) {
      report.notes.push_back(*read_back +
                             " differs only in pointers, in bytes that no kernel wrote or the host "
                             "did not read, or in the order of the host's threads");
    }
  } else if (other_kernel && shown) {
    found = sequence_finding(runner, runs, *other_kernel);
  } else if (other_kernel) {
    report.notes.push_back(fmt::format("the builds run different kernels from launch {} on",
                                       other_kernel->either().label()));
  }

  if (found) {
    if (shown) report.notes.push_back("the first difference that shows is " + shown->summary);
    return found;
  }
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

// Each build may have its own copy of the sources, or no lines at all.
bool are_twins(const hazards::Found& one, const hazards::Found& other) {
  const auto lines = [](const hazards::Found& found) {
    std::set<std::pair<std::filesystem::path, std::uint64_t>> both;
    for (const auto& [file, line] : {found.here, found.there})
      both.emplace(path_from_utf8(file).filename(), line);
    return both;
  };
  const bool have_lines = one.here.line != 0 && other.here.line != 0;
  return one.hazard == other.hazard &&
         (have_lines ? lines(one) == lines(other)
                     : bare_name(one.kernel) == bare_name(other.kernel));
}

// Whether or not the builds agree here, they need not on a GPU.
std::optional<Finding> find_hazards(hazards::Options options, const Runs& runs, Report& report) {
  std::array<std::vector<hazards::Found>, 2> found;
  options.allowed.insert(hazards::Hazard::atomic);
  for (const std::size_t side : {0, 1})
    found[side] = hazards::Reader(options).read_new(runs[side]->hazards());
  std::optional<Finding> finding;
  for (const std::size_t side : {0, 1}) {
    for (const hazards::Found& each : found[side]) {
      const bool is_shared = std::ranges::any_of(
          found[1 - side], [&](const auto& other) { return are_twins(each, other); });
      if (is_shared && side == 1) continue;
      report.hazards.push_back(each);
      // It has a cause of its own, which is `crash`.
      if (each.hazard == hazards::Hazard::error) continue;
      const std::string title =
          each.lines.front() + (is_shared ? "" : fmt::format(", in {} alone", "AB"[side]));
      if (finding) {
        finding->details.push_back("also: " + title);
      } else {
        finding = {Cause::hazard, title};
        if (each.launch != 0)
          std::tie(finding->launch, finding->kernel) = std::tie(each.launch, each.kernel);
        if (each.here.line != 0) finding->stored = {each.here.file, each.here.line};
      }
      finding->details.insert(finding->details.end(), each.lines.begin() + 1, each.lines.end());
    }
  }
  for (const auto& run : runs) {
    if (finding && run->fault)
      report.notes.push_back(
          fmt::format("the emulator also stops {}: {}", letter_of(run->side), *run->fault));
  }
  return finding;
}

Report judge(Runner& runner, const Runs& runs) {
  Report report;
  report.emulated = runner.emulated();
  report.launches = std::max(launches_that_ran(*runs[0]), launches_that_ran(*runs[1]));
  report.first = find_hazards(runner.options().hazards, runs, report);
  if (report.first) return report;
  report.no_verdict = shared_failure(runs);
  if (report.no_verdict) return report;
  // Programs often abort when a launch fails.
  const Ending& ending = runs[0]->ending;
  const bool give_up_alike = report.launches == 0 && !ending.timed_out &&
                             ending == runs[1]->ending && !runs[0]->fault && !runs[1]->fault;
  if (!give_up_alike) report.first = find_crash(runs);
  if (report.first) return report;
  report.no_verdict = unfinished_output(runs);
  if (report.no_verdict) return report;
  for (const auto& run : runs) {
    if (is_traced(*run)) continue;
    if (report.launches != 0) throw InputError(untraced_text(*run));
    report.notes.push_back(untraced_text(*run));
  }
  if (report.launches == 0) {
    report.no_verdict = no_kernel_ran(runs);
    return report;
  }

  report.first = find_difference(runner, runs, report);
  if (auto by_order = dependence_on_order(runner, runs, report.first)) {
    report.first = std::move(by_order);
    report.no_verdict.reset();
    return report;
  }
  if (!report.no_verdict) report.no_verdict = doubt_from_guesses(runner, runs, report.first);
  if (report.no_verdict && report.first) {
    report.notes.push_back("as the emulator has them, " + report.first->summary);
    report.notes.insert(report.notes.end(), report.first->details.begin(),
                        report.first->details.end());
    report.first.reset();
  }
  if (report.first) return report;
  if (!report.no_verdict) report.no_verdict = no_kernel_ran(runs);
  if (!report.no_verdict) report.no_verdict = unfollowed_call(runs);
  if (!report.no_verdict) report.no_verdict = other_routine(runs);
  if (!report.no_verdict) report.no_verdict = doubt_from_streams(runner, runs);
  if (!report.no_verdict) report.no_verdict = doubt_from_schedule(runner, runs);
  for (const auto& run : runs) {
    if (const auto refusal = first_refusal(*run))
      report.notes.push_back(fmt::format("in {}, {}", letter_of(run->side), *refusal));
  }
  if (runs[0]->ending.code != 0) {
    report.notes.push_back(fmt::format("both exit with status {}", runs[0]->ending.code));
  }
  note_warnings(runs, report);
  return report;
}

std::vector<Cost> costs_in(const Run& run) {
  std::vector<Cost> costs;
  std::map<std::uint32_t, std::size_t> places;
  for (const Event& event : run.events()) {
    if (event.kind != Event::Kind::cost) continue;
    const auto [place, is_new] = places.try_emplace(event.subject, costs.size());
    const std::string& symbol = run.names.at(event.subject);
    if (is_new) costs.push_back({symbol, ptx::readable_name(symbol)});
    ++costs[place->second].launches;
    costs[place->second].amount += event.values[0];
  }
  return costs;
}

}  // namespace

Report crosscheck(const Options& options) {
  std::optional<HeldSignals> signals;
  Runner runner(options);
  signals.emplace();
  // Counting changes nothing in the emulator. Timing would change the order of a GPU's work.
  const Runs runs =
      runner.run_both({.check = true, .measure = options.measures_costs && runner.emulated()});
  if (!options.keep.empty()) keep_outputs(runs, options.keep);
  Report report = judge(runner, runs);
  for (const std::size_t side : {0, 1}) {
    const Run& run = *runs[side];
    for (const Event& event : run.events()) {
      if (event.kind == Event::Kind::origin)
        report.kernel_files[side].insert(run.names.at(event.subject));
    }
    if (run.ending.killed || run.ending.timed_out) continue;
    report.exit_statuses[side] = run.ending.code;
    if (!options.measures_costs || run.launches == 0) continue;
    report.costs[side] =
        runner.emulated() ? costs_in(run) : costs_in(*runner.run(run.side, {.measure = true}));
  }
  return report;
}

}  // namespace samebrot::crosscheck
