#include "crosscheck/chance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "crosscheck/reruns.hpp"

namespace samebrot::crosscheck {
namespace {

// Integers that hang on the order show it at once, but two sums of floats often round alike.
constexpr std::uint32_t orders_for_integers = 2, orders_for_floats = 12;

// One that may round, if there is any.
const Event* telling_atomic(const Run& run) {
  const Event* found = nullptr;
  for (const Event& event : run.events()) {
    if (event.kind == Event::Kind::atomic &&
        (found == nullptr || event.values[0] > found->values[0]))
      found = &event;
  }
  return found;
}

// Each kernel has one place, and it is not known which kernel's shows.
std::string places_like(const Event& model, const Run& run) {
  constexpr std::size_t most = 4;
  std::vector<std::string> places;
  for (const Event& event : run.events()) {
    if (event.kind == model.kind && event.values[0] == model.values[0] && places.size() < most)
      places.push_back(run.names.at(event.subject));
  }
  return fmt::to_string(fmt::join(places, " or "));
}

}  // namespace

std::optional<std::string> doubt_from_atomics(Runner& runner, const Runs& runs) {
  const std::array atomics{telling_atomic(*runs[0]), telling_atomic(*runs[1])};
  std::array reruns{Reruns(runner, *runs[0]), Reruns(runner, *runs[1])};
  for (std::uint32_t turn = 0; turn < orders_for_floats; ++turn) {
    const std::size_t side = turn % 2;
    const Event* atomic = atomics[side];
    if (atomic == nullptr || (atomic->values[0] == 0 && turn >= orders_for_integers)) continue;
    const Run& run = *runs[side];
    // Each build gets the reverse order first.
    const auto what = reruns[side].what_changes({.order = std::max(turn, 1U)});
    if (!what) continue;
    return fmt::format(
        "the builds agree in the emulator, but {} changes when threads reach atomics in another "
        "order, as they may on a GPU; look at {}{}",
        *what, places_like(*atomic, run),
        atomic->values[0] == 0 ? "" : ", and add floats with samebrot::Sum");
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
