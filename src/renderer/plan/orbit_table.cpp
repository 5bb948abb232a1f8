// The skips form a tree that splits the orbit at its smallest point, and each part likewise. Small
// points are where linearity fails first, and they mark the periods of the minibrots on the way
// down, so one skip usually covers one whole period.
#include "plan/orbit_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>

namespace samebrot {
namespace {

using fractal::Wide;

/// Plain steps are quicker than a shorter skip.
constexpr std::uint32_t shortest_skip = 8;
/// The exponent of a gate that no offset passes. Infinity would not do: its top bits are a NaN
/// when a GPU reads them as a float.
constexpr int closed_gate = 100;
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// offset -> a offset + b dc, for offsets below 2^log_reach. By default, no steps at all.
struct LinearMap {
  Wide<double> a = fractal::wide_one<double>();
  Wide<double> b;
  double log_reach = unbounded;
};

LinearMap single_step(const Wide<double>& point, const SkipRule& rule) {
  // A sample may escape where |Z| > 2, and no skip may hide that.
  const auto plain = fractal::to_plain(point);
  const bool outside = plain.x * plain.x + plain.y * plain.y > 4;
  return {twice(point), fractal::wide_one<double>(),
          outside ? -unbounded : rough_log2(point) + rule.log_tolerance};
}

LinearMap followed_by(const LinearMap& first, const LinearMap& second, const SkipRule& rule) {
  if (first.log_reach == unbounded) return second;
  if (second.log_reach == unbounded) return first;
  if (first.log_reach == -unbounded || rough_log2(first.b) + rule.log_radius >= second.log_reach) {
    return {{}, {}, -unbounded};
  }
  return {bounded(second.a * first.a), bounded(second.a * first.b + second.b),
          std::min(first.log_reach, second.log_reach - rough_log2(first.a))};
}

/// Higher for smaller points. Points of one exponent are ranked like a ruler's marks, which keeps
/// the tree balanced where the orbit repeats itself.
class SplitRanks {
 public:
  std::int64_t next(const Wide<double>& point) {
    std::uint32_t& seen = seen_[static_cast<std::uint32_t>(point.exponent) % seen_.size()];
    return std::int64_t{-point.exponent} * 32 + std::countr_zero(++seen);
  }

 private:
  std::array<std::uint32_t, 64> seen_{};
};

template <class Real>
struct PlacedSkip {
  std::uint32_t start;
  fractal::Skip<Real> skip;
};

template <class Real>
void keep_if_useful(const LinearMap& map, std::uint32_t start, std::uint32_t end,
                    std::vector<PlacedSkip<Real>>& found) {
  if (end - start < shortest_skip || map.log_reach <= fractal::zero_exponent) return;
  auto reach = static_cast<std::int32_t>(map.log_reach);
  if (reach > map.log_reach) --reach;
  const auto a = fractal::rounded_to<Real>(map.a);
  const auto b = fractal::rounded_to<Real>(map.b);
  found.push_back({start, {{a.x, a.y}, {b.x, b.y}, a.exponent, b.exponent, reach, end - start}});
}

/// Builds the tree in one pass. Skips with one start come out by growing length.
template <class Real>
std::vector<PlacedSkip<Real>> find_skips(std::span<const Wide<double>> orbit, const SkipRule& rule,
                                         const Monitor& monitor) {
  struct Split {
    std::uint32_t index;
    std::int64_t rank;
    /// The steps between the split below on the stack and this one.
    LinearMap before;
  };
  constexpr auto top_rank = std::numeric_limits<std::int64_t>::max();
  std::vector<Split> open{{0, top_rank, {}}};
  std::vector<PlacedSkip<Real>> found;
  SplitRanks ranks;
  for (std::uint32_t index = 1; index < orbit.size(); ++index) {
    monitor.throw_if_cancelled();
    const std::int64_t rank = index + 1 == orbit.size() ? top_rank - 1 : ranks.next(orbit[index]);
    LinearMap map;
    while (open.back().rank <= rank) {
      const Split& split = open.back();
      const LinearMap head = followed_by(split.before, single_step(orbit[split.index], rule), rule);
      map = followed_by(head, map, rule);
      open.pop_back();
      keep_if_useful(map, open.back().index + 1, index, found);
    }
    open.push_back({index, rank, map});
  }
  return found;
}

template <class Real>
void sort_by_start(const std::vector<PlacedSkip<Real>>& found, OrbitStorage<Real>& table) {
  for (const auto& placed : found) ++table.first_skip[placed.start];
  std::partial_sum(table.first_skip.begin(), table.first_skip.end(), table.first_skip.begin());
  table.skips.resize(found.size());
  for (auto placed = found.rbegin(); placed != found.rend(); ++placed) {
    table.skips[--table.first_skip[placed->start]] = placed->skip;
  }
}

}  // namespace

template <class Real>
OrbitStorage<Real> build_orbit_table(std::span<const Wide<double>> orbit, const SkipRule& rule,
                                     const Monitor& monitor) {
  OrbitStorage<Real> table;
  table.first_skip.resize(orbit.size() + 1);
  sort_by_start(find_skips<Real>(orbit, rule, monitor), table);

  table.points.reserve(orbit.size());
  for (std::size_t index = 0; index < orbit.size(); ++index) {
    const auto point = folded(fractal::rounded_to<Real>(orbit[index]));
    int gate = fractal::RealTraits<Real>::lowest_plain_exponent;
    if (point.exponent != 0 || index + 1 == orbit.size()) {
      gate = closed_gate;
    } else if (table.first_skip[index] != table.first_skip[index + 1]) {
      gate = std::max(gate, table.skips[table.first_skip[index]].reach);
    }
    table.points.push_back({point.x, point.y, fractal::power_of_two<Real>(gate), point.exponent});
  }
  return table;
}

template OrbitStorage<double> build_orbit_table(std::span<const Wide<double>>, const SkipRule&,
                                                const Monitor&);
template OrbitStorage<float> build_orbit_table(std::span<const Wide<double>>, const SkipRule&,
                                               const Monitor&);

}  // namespace samebrot
