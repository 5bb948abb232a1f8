// The view is covered by cells. Each follows its middle's orbit, with a bound on how far the orbits
// of its other points can be from that. While the bound keeps z_n from 0, the cell has no nucleus
// of period n. Once it does not, the cell holds one root that Newton's method can find, or is
// split. The cell with the lowest n always goes next, so nuclei come in the order of their periods.
#include "find/period_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <tuple>
#include <vector>

namespace samebrot::search {
namespace {

/// In sample spacings from the view's centre.
struct Box {
  fractal::Position middle;
  double half_width, half_height;
};

/// At each c + d with |d| <= radius, z is within `error` of z + slope d.
class Cell {
 public:
  Cell(const Box& covered, const NearbyOrbit& orbit, const Number& radius, std::uint64_t first)
      : box(covered), orbit_(orbit), radius_(radius), first_period_(first), checkpoint_(orbit) {
    measure();
  }

  Box box;

  [[nodiscard]] const NearbyOrbit& orbit() const { return orbit_; }
  [[nodiscard]] const Number& radius() const { return radius_; }
  /// The lowest period that the cell may still hold.
  [[nodiscard]] std::uint64_t period() const { return std::max(orbit_.count(), first_period_); }

  [[nodiscard]] bool may_hold_root() const {
    return orbit_.count() >= first_period_ && !is_smaller(spread_, z_size_);
  }
  [[nodiscard]] bool is_nearly_linear() const {
    return is_smaller(times(error_, real(8)), spread_);
  }
  /// Whether all its points have escaped, or nothing new can happen.
  [[nodiscard]] bool is_finished() const {
    return repeats_ || (z_size_.exponent >= 1 && is_smaller(plus(spread_, real(2)), z_size_));
  }

  void step() {
    if (orbit_.count() >= 2 * checkpoint_.count()) {
      checkpoint_ = orbit_;
      checkpoint_error_ = error_;
    }
    if (const auto growth = orbit_.skip(spread_, std::numeric_limits<std::uint64_t>::max())) {
      error_ = times(magnitude(*growth), error_);
    } else {
      error_ = plus(twice(z_size_) * error_, spread_ * spread_);
      orbit_.step();
    }
    measure();
    repeats_ = orbit_.has_same_future(checkpoint_) && is_same(error_, checkpoint_error_);
  }

 private:
  void measure() {
    z_size_ = magnitude(orbit_.z());
    spread_ = plus(magnitude(orbit_.slope()) * radius_, error_);
  }

  NearbyOrbit orbit_;
  Number radius_, error_, z_size_;
  /// How far any of the cell's points can be from the middle's z.
  Number spread_;
  std::uint64_t first_period_;
  NearbyOrbit checkpoint_;
  Number checkpoint_error_;
  bool repeats_ = false;
};

class Search {
 public:
  Search(const View& view, const Reference& reference, std::uint64_t limit, const Monitor& monitor)
      : view_(view), reference_(reference), limit_(limit), monitor_(monitor) {
    add_cell({{0, 0}, 0.5 * view.grid.columns, 0.5 * view.grid.rows}, 1);
  }

  PeriodSearch run(const std::function<void(std::uint64_t)>& progress) {
    while (!cells_.empty()) {
      Cell cell = cells_.top();
      const std::uint64_t period = cell.period();
      if (period > (best_ ? best_->period : limit_)) return {best_, best_ ? best_->period : limit_};
      progress(period);
      cells_.pop();
      if (cell.may_hold_root() && !settle(cell)) {
        if (!split(cell)) return {best_, period - 1};
        continue;
      }
      advance(cell);
      if (!cell.is_finished()) cells_.push(cell);
    }
    return {best_, best_ ? best_->period : limit_, true};
  }

 private:
  struct Root {
    std::uint64_t period;
    Number dc;
  };

  struct IsLater {
    bool operator()(const Cell& a, const Cell& b) const {
      // A total order, so that no library's heap has a say.
      return std::tuple(a.period(), a.box.middle.right, a.box.middle.up) >
             std::tuple(b.period(), b.box.middle.right, b.box.middle.up);
    }
  };

  [[nodiscard]] Number in_plane(fractal::Position position) const {
    const auto dc = view_.axes.point({0, 0}, position);
    return normalized(Number{dc.x, dc.y, view_.spacing.exponent});
  }

  [[nodiscard]] bool is_in_view(const Number& dc) const {
    const auto place = fractal::to_plain(over(dc, in_plane({1, 0})));
    return 2 * std::abs(place.x) <= view_.grid.columns && 2 * std::abs(place.y) <= view_.grid.rows;
  }

  void add_cell(const Box& box, std::uint64_t first_period) {
    cells_.emplace(box, NearbyOrbit(reference_, in_plane(box.middle)),
                   magnitude(in_plane({box.half_width, box.half_height})), first_period);
  }

  /// To the next step that may be a root, but not far past the other cells.
  void advance(Cell& cell) const {
    constexpr std::uint64_t shortest_run = 64;
    constexpr std::uint64_t longest_run = 1U << 20;
    const std::uint64_t count = cell.orbit().count();
    const std::uint64_t end =
        best_ ? best_->period + 1 : count + std::clamp(count / 4, shortest_run, longest_run);
    do {
      monitor_.throw_if_cancelled();
      cell.step();
    } while (!cell.may_hold_root() && !cell.is_finished() && cell.orbit().count() < end);
  }

  /// Finds the one root in or beside the cell, if it is small enough to have just one.
  bool settle(const Cell& cell) {
    if (!cell.is_nearly_linear()) return false;
    const std::uint64_t period = cell.period();
    const Number guess = cell.orbit().toward_nucleus();
    const Number reach = times(cell.radius(), real(0.5));
    // A nucleus is a root again at each multiple of its period.
    const auto is_this_root = [&](const Root& known) {
      return period % known.period == 0 && is_shorter(minus(known.dc, guess), reach);
    };
    if (std::ranges::any_of(known_, is_this_root)) return true;
    const auto dc = settle_on_nucleus(reference_, guess, reach, period, monitor_);
    if (!dc) return false;
    known_.push_back({period, *dc});
    if (!is_in_view(*dc) || (best_ && !is_shorter(*dc, best_->dc))) return true;
    const Nucleus nucleus = measure_nucleus(reference_, *dc, period, monitor_);
    if (nucleus.is_cardioid) best_ = nucleus;
    return true;
  }

  /// False if the cells would be too many, or finer than the offsets can tell apart.
  bool split(const Cell& cell) {
    constexpr std::size_t most_cells = 1U << 18;
    const auto [middle, half_width, half_height] = cell.box;
    if (cells_.size() >= most_cells || half_width < view_.grid.columns * 0x1p-36) return false;
    const int across = 1.5 * half_width > half_height ? 2 : 1;
    const int down = 1.5 * half_height > half_width ? 2 : 1;
    Box part{middle, half_width / across, half_height / down};
    for (int column = 0; column < across; ++column) {
      for (int row = 0; row < down; ++row) {
        part.middle = {middle.right + (2 * column + 1 - across) * part.half_width,
                       middle.up + (2 * row + 1 - down) * part.half_height};
        add_cell(part, cell.period());
      }
    }
    return true;
  }

  View view_;
  const Reference& reference_;
  std::uint64_t limit_;
  Monitor monitor_;
  std::priority_queue<Cell, std::vector<Cell>, IsLater> cells_;
  std::vector<Root> known_;
  std::optional<Nucleus> best_;
};

}  // namespace

PeriodSearch search_periods(const View& view, const Reference& reference, std::uint64_t limit,
                            const Monitor& monitor,
                            const std::function<void(std::uint64_t)>& progress) {
  return Search(view, reference, limit, monitor).run(progress);
}

}  // namespace samebrot::search
