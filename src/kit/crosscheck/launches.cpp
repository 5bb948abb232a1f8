#include "crosscheck/launches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ptx/symbol.hpp"

namespace samebrot::crosscheck {
namespace {

std::string extent_text(std::uint64_t packed) {
  const std::uint64_t x = packed >> 32, y = packed >> 16 & 0xFFFF, z = packed & 0xFFFF;
  return y == 1 && z == 1 ? std::to_string(x) : fmt::format("({}, {}, {})", x, y, z);
}

}  // namespace

std::string bare_name(const std::string& symbol) {
  std::string outside;
  int depth = 0;
  for (const char character : ptx::readable_name(symbol)) {
    if (character == '<' || character == '(') ++depth;
    if (depth == 0) outside += character;
    if (character == '>' || character == ')') --depth;
  }
  return outside.substr(outside.find_last_of(": ") + 1);
}

std::string Launch::label() const {
  return std::to_string(number) + (host_thread() == 0 ? "" : " of " + run->names.at(host_thread()));
}

std::string Launch::title() const {
  return is_out_of_turn ? "a launch of " + kernel()
                        : fmt::format("launch {}, {},", label(), kernel());
}

std::optional<std::string> Launch::refusal() const {
  const auto error = static_cast<trace::Key>(events.front().values[2]);
  return error == 0 ? std::nullopt : std::optional(run->names.at(error));
}

std::string Launch::kernel() const { return ptx::readable_name(symbol()); }

std::string Launch::shape() const {
  const auto& values = events.front().values;
  return fmt::format("<<<{}, {}>>>", extent_text(values[0]), extent_text(values[1]));
}

std::vector<Launch> launches_of(const Run& run) {
  std::vector<Launch> launches;
  launches.reserve(run.launches);
  const std::span<const Event> events = run.events();
  std::map<trace::Key, std::uint64_t> counts;
  bool is_shifted = false;
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (events[index].kind != Event::Kind::launch) continue;
    std::size_t end = index + 1;
    while (end < events.size() && events[end].kind == Event::Kind::output) ++end;
    const Launch& launch = launches.emplace_back(Launch{&run, ++counts[events[index].host_thread],
                                                        events.subspan(index, end - index),
                                                        is_shifted || events[index].detail != 0});
    // The emulator never hears of such a launch, so it cannot say which others that has overtaken.
    is_shifted = is_shifted || (launch.is_out_of_turn && launch.refusal());
  }
  return launches;
}

std::vector<LaunchPair> pair_launches(const Run& a, const Run& b) {
  std::vector<LaunchPair> pairs;
  std::map<trace::Key, std::vector<std::size_t>> places;
  for (const Launch& launch : launches_of(a)) {
    places[launch.host_thread()].push_back(pairs.size());
    pairs.push_back({launch, std::nullopt});
  }
  for (const Launch& launch : launches_of(b)) {
    const std::vector<std::size_t>& own = places[launch.host_thread()];
    (launch.number <= own.size() ? pairs[own[launch.number - 1]] : pairs.emplace_back()).b = launch;
  }
  return pairs;
}

bool same_kernel(const Launch& a, const Launch& b) {
  return a.refusal().has_value() == b.refusal().has_value() &&
         (a.events.front().subject == b.events.front().subject ||
          bare_name(a.symbol()) == bare_name(b.symbol()));
}

// Buffers that no argument names are numbered otherwise if one build allocates more.
bool same_outputs(const Launch& a, const Launch& b) {
  const bool same_names =
      std::ranges::is_permutation(a.outputs(), b.outputs(), {}, &Event::subject, &Event::subject);
  return std::ranges::is_permutation(
      a.outputs(), b.outputs(), [&](const Event& one, const Event& other) {
        return (!same_names || one.subject == other.subject) && agree(one, other);
      });
}

std::optional<LaunchPair> first_other_kernel(const Run& a, const Run& b) {
  for (const LaunchPair& pair : pair_launches(a, b)) {
    if ((pair.a && pair.a->is_out_of_turn) || (pair.b && pair.b->is_out_of_turn)) continue;
    if (!pair.a || !pair.b || !same_kernel(*pair.a, *pair.b)) return pair;
  }
  return std::nullopt;
}

// Any one kind of digest will do: each leaves out more of what cannot matter.
bool agree(const Event& a, const Event& b) {
  for (std::size_t kind = 0; kind < a.values.size(); ++kind) {
    if (a.values[kind] != 0 && a.values[kind] == b.values[kind]) return true;
  }
  return a.values == b.values;
}

std::optional<std::string> first_subject(const Run& run, Event::Kind kind) {
  const auto event = std::ranges::find(run.events(), kind, &Event::kind);
  return event == run.events().end() ? std::nullopt : std::optional(run.names.at(event->subject));
}

std::optional<std::string> device_failure(const Run& run) {
  return first_subject(run, Event::Kind::failure);
}

}  // namespace samebrot::crosscheck
