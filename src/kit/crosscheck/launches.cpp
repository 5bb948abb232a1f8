#include "crosscheck/launches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ptx/symbol.hpp"

namespace samebrot::crosscheck {
namespace {

std::string extent_text(std::uint64_t packed) {
  const std::uint64_t x = packed >> 32, y = packed >> 16 & 0xFFFF, z = packed & 0xFFFF;
  return y == 1 && z == 1 ? std::to_string(x) : fmt::format("({}, {}, {})", x, y, z);
}

// The last word outside all brackets.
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

// Any one kind of digest will do: each leaves out more of what cannot matter.
bool agree(const Event& a, const Event& b) {
  for (std::size_t kind = 0; kind < a.values.size(); ++kind) {
    if (a.values[kind] != 0 && a.values[kind] == b.values[kind]) return true;
  }
  return false;
}

std::vector<const Event*> read_backs_of(const Run& run) {
  std::vector<const Event*> found;
  for (const Event& event : run.events()) {
    if (event.kind == Event::Kind::read_back) found.push_back(&event);
  }
  return found;
}

// In any order, since a program's threads may take turns differently.
bool same_digests(const std::vector<const Event*>& a, const std::vector<const Event*>& b,
                  std::size_t kind) {
  std::uint64_t balance = 0;
  for (const Event* event : a) balance += event->values[kind];
  for (const Event* event : b) balance -= event->values[kind];
  return balance == 0 && a.size() == b.size() && (a.empty() || a.front()->values[kind] != 0);
}

}  // namespace

std::string Launch::kernel() const { return ptx::readable_name(symbol()); }

std::string Launch::shape() const {
  const auto& values = events.front().values;
  return fmt::format("<<<{}, {}>>>", extent_text(values[0]), extent_text(values[1]));
}

std::vector<Launch> launches_of(const Run& run) {
  std::vector<Launch> launches;
  launches.reserve(run.launches);
  const std::span<const Event> events = run.events();
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (events[index].kind != Event::Kind::launch) continue;
    std::size_t end = index + 1;
    while (end < events.size() && events[end].kind == Event::Kind::output) ++end;
    launches.push_back({&run, launches.size() + 1, events.subspan(index, end - index)});
  }
  return launches;
}

bool same_kernel(const Launch& a, const Launch& b) {
  return a.events.front().subject == b.events.front().subject ||
         bare_name(a.symbol()) == bare_name(b.symbol());
}

bool same_outputs(const Launch& a, const Launch& b) {
  return std::ranges::is_permutation(a.outputs(), b.outputs(), agree);
}

std::optional<std::uint64_t> first_other_kernel(const Run& a, const Run& b) {
  const std::vector<Launch> of_a = launches_of(a), of_b = launches_of(b);
  const auto [in_a, in_b] = std::ranges::mismatch(of_a, of_b, same_kernel);
  if (in_a == of_a.end() && in_b == of_b.end()) return std::nullopt;
  return in_a - of_a.begin() + 1;
}

bool same_bytes_read_back(const Run& a, const Run& b) {
  const std::vector<const Event*> of_a = read_backs_of(a);
  return !of_a.empty() && same_digests(of_a, read_backs_of(b), 0);
}

std::optional<std::string> first_other_read_back(const Run& a, const Run& b, bool whole) {
  const std::vector<const Event*> of_a = read_backs_of(a), of_b = read_backs_of(b);
  for (std::size_t kind = 0; kind < trace::Digests().size(); ++kind) {
    if (same_digests(of_a, of_b, kind)) return std::nullopt;
  }
  const auto [in_a, in_b] = std::ranges::mismatch(
      of_a, of_b, [](const Event* one, const Event* other) { return agree(*one, *other); });
  const bool a_ended = in_a == of_a.end(), b_ended = in_b == of_b.end();
  if (whole ? a_ended && b_ended : a_ended || b_ended) return std::nullopt;
  return a_ended ? b.names.at((*in_b)->subject) : a.names.at((*in_a)->subject);
}

}  // namespace samebrot::crosscheck
