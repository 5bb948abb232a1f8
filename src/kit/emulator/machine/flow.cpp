#include "machine/flow.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace samebrot::machine {
namespace {

using Node = std::size_t;
constexpr Node none = SIZE_MAX;

struct StraightRun {
  std::size_t first = 0, end = 0;
  Node taken = none, next = none;
  std::vector<Node> predecessors;
};

std::vector<StraightRun> find_runs(const std::vector<Step>& steps, std::int32_t always) {
  const auto leaves = [&](const Step& step) {
    return (step.ends_flow || step.kind == Step::Kind::branch) && step.guard == always &&
           step.flip == 0;
  };
  std::vector<Node> run_at(steps.size() + 1, none);
  run_at[0] = 0;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    if (step.kind == Step::Kind::branch) run_at[static_cast<std::size_t>(step.displacement)] = 0;
    if (step.kind == Step::Kind::branch || leaves(step)) run_at[index + 1] = 0;
  }
  std::vector<StraightRun> runs;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (run_at[index] != none) {
      run_at[index] = runs.size();
      runs.emplace_back().first = index;
    }
    runs.back().end = index + 1;
  }
  for (Node node = 0; node < runs.size(); ++node) {
    StraightRun& run = runs[node];
    const Step& last = steps[run.end - 1];
    if (!leaves(last)) run.next = node + 1;
    if (last.kind == Step::Kind::branch) {
      (leaves(last) ? run.next : run.taken) = run_at[static_cast<std::size_t>(last.displacement)];
      if (leaves(last)) --run.end;
    }
    for (const Node successor : {run.taken, run.next}) {
      if (successor != none) runs[successor].predecessors.push_back(node);
    }
  }
  return runs;
}

// A run, or the end of the loop that starts with that run.
struct Item {
  Node run = 0;
  bool repeats = false;
};

// Sorts strongly connected parts, and then each part's inside without the edges into its head.
class Sorter {
 public:
  explicit Sorter(const std::vector<StraightRun>& runs)
      : runs_(runs), part_(runs.size(), 0), seen_(runs.size(), none) {}

  std::vector<Item> sort() {
    std::vector<Item> items;
    std::vector<Item> pending = parts_from(0, true);
    while (!pending.empty()) {
      const Item item = pending.back();
      pending.pop_back();
      items.push_back(item);
      if (item.repeats || pending.empty() || pending.back().run != item.run) continue;
      const std::vector<Item> inside = parts_from(item.run, false);
      pending.insert(pending.end(), inside.begin(), inside.end());
    }
    return items;
  }

 private:
  // The nodes of `head`'s part that it reaches, each after all that it leads to.
  std::vector<Node> post_order(Node head) {
    const std::size_t part = part_[head];
    std::vector<Node> order;
    std::vector<std::pair<Node, int>> path{{head, 0}};
    seen_[head] = part;
    while (!path.empty()) {
      const auto [node, edge] = path.back();
      ++path.back().second;
      if (edge == 2) {
        order.push_back(node);
        path.pop_back();
        continue;
      }
      const Node successor = edge == 0 ? runs_[node].taken : runs_[node].next;
      if (successor == none || part_[successor] != part || seen_[successor] == part) continue;
      seen_[successor] = part;
      path.emplace_back(successor, 0);
    }
    return order;
  }

  // Last first. A loop is its head, with its end behind it.
  std::vector<Item> parts_from(Node head, bool with_head) {
    const std::size_t whole = part_[head];
    const std::vector<Node> order = post_order(head);
    if (!with_head) part_[head] = ++parts_;
    std::vector<Item> items;
    for (const Node root : std::views::reverse(order)) {
      if (part_[root] != whole) continue;
      items.push_back({root});
      part_[root] = ++parts_;
      bool is_loop = false;
      for (std::vector<Node> reached{root}; !reached.empty();) {
        const Node node = reached.back();
        reached.pop_back();
        for (const Node before : runs_[node].predecessors) {
          if (part_[before] == whole && seen_[before] == whole) {
            part_[before] = parts_;
            reached.push_back(before);
          }
          is_loop = is_loop || part_[before] == parts_;
        }
      }
      if (is_loop) items.push_back({root, true});
    }
    std::ranges::reverse(items);
    return items;
  }

  const std::vector<StraightRun>& runs_;
  std::vector<std::size_t> part_, seen_;
  std::size_t parts_ = 0;
};

}  // namespace

std::vector<std::size_t> order_steps(std::vector<Step>& steps, std::int32_t always) {
  const std::vector<StraightRun> runs = find_runs(steps, always);
  const std::vector<Item> items = Sorter(runs).sort();
  std::vector<std::size_t> start_of(runs.size()), end_of(runs.size());
  for (std::size_t place = 0; place < items.size(); ++place) {
    (items[place].repeats ? end_of : start_of)[items[place].run] = place;
  }

  std::vector<Step> ordered;
  std::vector<std::size_t> starts;
  for (std::size_t place = 0; place < items.size(); ++place) {
    const StraightRun& run = runs[items[place].run];
    const auto jump = [&](Step::Kind kind, std::size_t target) {
      Step& step = ordered.emplace_back();
      step.kind = kind;
      step.is_added = true;
      step.guard = always;
      step.displacement = static_cast<std::int64_t>(target);
      step.instruction = steps[run.first].instruction;
    };
    const auto place_of = [&](Node node) {
      return start_of[node] > place ? start_of[node] : end_of[node];
    };
    starts.push_back(ordered.size());
    if (items[place].repeats) {
      jump(Step::Kind::repeat, start_of[items[place].run]);
      continue;
    }
    for (std::size_t index = run.first; index < run.end; ++index) ordered.push_back(steps[index]);
    if (run.next == none) continue;
    std::size_t next = place_of(run.next);
    if (run.taken != none) {
      std::size_t taken = place_of(run.taken);
      if (taken == place + 1) {
        std::swap(taken, next);
        ordered.back().flip = ~ordered.back().flip;
      }
      ordered.back().displacement = static_cast<std::int64_t>(taken);
    }
    if (next != place + 1) jump(Step::Kind::branch, next);
  }

  for (std::size_t index = 0; index < ordered.size(); ++index) {
    Step& step = ordered[index];
    if (step.kind != Step::Kind::branch && step.kind != Step::Kind::repeat) continue;
    const std::size_t target = starts[static_cast<std::size_t>(step.displacement)];
    step.displacement = static_cast<std::int64_t>(target) - static_cast<std::int64_t>(index);
  }
  steps = std::move(ordered);
  return starts;
}

void mark_ways_out(std::vector<Step>& steps, std::int32_t always) {
  for (Step& step : std::views::reverse(steps)) {
    if (step.kind != Step::Kind::branch) continue;
    const Step& target = (&step)[step.displacement];
    const bool is_certain = target.guard == always && target.flip == 0;
    step.leads_out = is_certain && (target.ends_flow || target.leads_out != 0) ? 1 : 0;
  }
}

}  // namespace samebrot::machine
