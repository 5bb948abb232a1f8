#include "device/advice.hpp"

#include <algorithm>

namespace samebrot::device {

std::array<Advice::Runs::iterator, 2> Advice::runs_of(machine::Address first, std::uint64_t size) {
  constexpr std::uint64_t page = 4096;
  const auto split_at = [&](machine::Address address) {
    return runs_.emplace(address, std::prev(runs_.upper_bound(address))->second).first;
  };
  return {split_at(first / page * page), split_at(machine::round_up(first + size, page))};
}

void Advice::set(machine::Address first, std::uint64_t size, Subject subject, int place) {
  for (auto [run, end] = runs_of(first, size); run != end; ++run) run->second[subject] = place;
}

int Advice::get(machine::Address first, std::uint64_t size, Subject subject) {
  const auto place_of = [&](const Runs::value_type& run) {
    return run.second.contains(subject) ? run.second.at(subject) : none;
  };
  const auto [begin, end] = runs_of(first, size);
  const int place = place_of(*begin);
  return std::all_of(begin, end, [&](const auto& run) { return place_of(run) == place; }) ? place
                                                                                          : none;
}

}  // namespace samebrot::device
