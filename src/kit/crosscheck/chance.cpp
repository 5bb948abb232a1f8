#include "crosscheck/chance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <span>
#include <vector>

#include "base/strings.hpp"
#include "crosscheck/launches.hpp"
#include "crosscheck/reruns.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::crosscheck {
namespace {

// Integers that hang on the order show it at once, but two sums of floats often round alike.
constexpr std::uint32_t orders_for_integers = 2, orders_for_floats = 12;

// The atomics of one kernel.
struct Suspect {
  /// Its bit of Plan::kept_in_order, or 0 if there is none left.
  std::uint64_t bit = 0;
  std::string kernel;
  std::vector<std::string> places;
  bool may_round = false;
};

// As in "a.cu:12", or "b.h:3 (inlined after a.cu:12)".
hazards::Place place_in(const std::string& text) {
  static const std::regex line(R"((?:.* \(inlined after )?(.*):(\d{1,9})\)?)");
  std::smatch match;
  if (!std::regex_match(text, match, line)) return {};
  return {match[1], std::stoull(match[2])};
}

std::vector<Suspect> suspects_in(const Run& run, const std::optional<Finding>& difference) {
  std::vector<Suspect> suspects;
  for (const Event& event : run.events()) {
    if (event.kind != Event::Kind::atomic) continue;
    Suspect suspect{
        event.values[1], ptx::readable_name(run.names.at(event.detail)), {}, event.values[0] != 0};
    for (std::string_view places = run.names.at(event.subject); !places.empty();) {
      const std::string place(take_until(places, '\n'));
      if (!hazards::is_accepted_at(place_in(place), hazards::Hazard::atomic))
        suspect.places.push_back(place);
    }
    // A difference that begins in another kernel is not the order's doing.
    const bool may_explain = !difference || !difference->kernel ||
                             bare_name(*difference->kernel) == bare_name(suspect.kernel);
    if (may_explain && !suspect.places.empty()) suspects.push_back(std::move(suspect));
  }
  std::ranges::sort(suspects, {}, [](const Suspect& each) {
    return std::tuple(!each.may_round, each.bit, each.kernel);
  });
  return suspects;
}

trace::Plan plan_for(std::uint32_t order, std::span<const Suspect> shuffled) {
  trace::Plan plan{.order = order, .kept_in_order = ~std::uint64_t{0}};
  for (const Suspect& suspect : shuffled) plan.kept_in_order &= ~suspect.bit;
  return plan;
}

// Halves them for as long as one half is enough.
std::span<const Suspect> narrow(Reruns& reruns, std::uint32_t order,
                                std::span<const Suspect> suspects) {
  if (suspects.size() == 1) return suspects;
  for (const auto half :
       {suspects.first(suspects.size() / 2), suspects.subspan(suspects.size() / 2)}) {
    if (reruns.what_changes(plan_for(order, half))) return narrow(reruns, order, half);
  }
  return suspects;
}

Finding finding_for(const std::string& what, Side side, std::span<const Suspect> suspects) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> places;
  for (const Suspect& suspect : suspects)
    places.insert(places.end(), suspect.places.begin(), suspect.places.end());
  places.resize(std::min(places.size(), most_named));
  Finding finding{
      Cause::unrepeatable,
      fmt::format(
          "{} changes when {}'s threads reach atomics in another order, as they may on a GPU", what,
          letter_of(side))};
  finding.kernel = suspects.front().kernel;
  finding.details.push_back(
      fmt::format("look at {}, in {}", fmt::join(places, " or "), *finding.kernel));
  if (const auto [file, line] = place_in(places.front()); line != 0) finding.stored = {file, line};
  finding.fix =
      std::string(suspects.front().may_round ? "if they add floats, use samebrot::Sum"
                                             : "sort the results, or place them by a prefix sum") +
      "; or pass --allow atomic, which compares the builds in one order";
  return finding;
}

// Each kernel has one place, and it is not known which kernel's shows.
std::string places_like(const Event& model, const Run& run) {
  constexpr std::size_t most = 4;
  std::vector<std::string> places;
  for (const Event& event : run.events()) {
    if (event.kind == model.kind && places.size() < most)
      places.push_back(run.names.at(event.subject));
  }
  return fmt::to_string(fmt::join(places, " or "));
}

}  // namespace

std::optional<Finding> dependence_on_order(Runner& runner, const Runs& runs,
                                           const std::optional<Finding>& difference) {
  if (runner.options().hazards.allowed.contains(hazards::Hazard::atomic) ||
      (difference && difference->cause != Cause::kernel && difference->cause != Cause::output))
    return std::nullopt;
  const std::array suspects{suspects_in(*runs[0], difference), suspects_in(*runs[1], difference)};
  std::array reruns{Reruns(runner, *runs[0]), Reruns(runner, *runs[1])};
  for (std::uint32_t turn = 0; turn < orders_for_floats; ++turn) {
    const std::size_t side = turn % 2;
    if (suspects[side].empty() ||
        (!suspects[side].front().may_round && turn >= orders_for_integers))
      continue;
    // Each build gets the reverse order first.
    const std::uint32_t order = std::max(turn, 1U);
    const auto what = reruns[side].what_changes(plan_for(order, suspects[side]));
    if (!what) continue;
    Finding finding =
        finding_for(*what, runs[side]->side, narrow(reruns[side], order, suspects[side]));
    if (difference)
      finding.details.push_back("in one order, the builds differ too: " + difference->summary);
    return finding;
  }
  return std::nullopt;
}

std::optional<std::string> doubt_from_streams(const Runner& runner, const Runs& runs) {
  for (const auto& run : runs) {
    for (const auto& found : hazards::Reader(runner.options().hazards).read_new(run->hazards())) {
      if (found.hazard == hazards::Hazard::atomic)
        return fmt::format("the builds agree in the emulator, but a GPU may reorder {}",
                           fmt::join(found.lines, "; "));
    }
  }
  return std::nullopt;
}

std::optional<std::string> doubt_from_schedule(Runner& runner, const Runs& runs) {
  for (const auto& run : runs) {
    const auto read = std::ranges::find(run->events(), Event::Kind::schedule, &Event::kind);
    if (read == run->events().end()) continue;
    if (const auto what = Reruns(runner, *run).what_changes({.other_schedule = true})) {
      return fmt::format(
          "the builds agree in the emulator, but {} depends on when or where a kernel runs, which "
          "varies on a GPU; look at {}",
          *what, places_like(*read, *run));
    }
  }
  return std::nullopt;
}

}  // namespace samebrot::crosscheck
