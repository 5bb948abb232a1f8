#include "ptxas/doubts.hpp"

#include <algorithm>
#include <set>

namespace samebrot::ptxas {
namespace {

class Doubter {
 public:
  Doubter(const Dataflow& flow, const Constants& constants, const Choice& choice)
      : flow_(flow), graph_(flow.graph()), constants_(constants), choice_(choice) {}

  // Unrolling a loop, or copying a sum into the branch before it, leaves one writer where there
  // were several.
  [[nodiscard]] bool may_meet_sum(Index index, const Product& product) const {
    std::vector<const Read*> open;
    for (const Use& use : product.uses) {
      if (use.read->writer() == nowhere && may_part(index, *use.read)) open.push_back(use.read);
    }
    std::set<const Read*> seen(open.begin(), open.end());
    while (!open.empty()) {
      const Read& read = *open.back();
      open.pop_back();
      if (is_open_sum(flow_[read.reader], product.format)) return true;
      if (!passes_on(flow_, constants_, read)) continue;
      for (const Read* next : flow_.readers_of(read.reader)) {
        if (seen.insert(next).second) open.push_back(next);
      }
    }
    return false;
  }

  // To save a register, ptxas may multiply again where the factors are still at hand. Either
  // multiply may then be left with only sums. It was seen to do so for a product that four blocks
  // use, and for a product plus a constant that is used nine blocks on.
  [[nodiscard]] bool may_be_repeated(Index index, const Product& product) const {
    constexpr Index many = 4, far = 6;
    const auto is_due_after = [&](const Read* read, Index blocks) {
      return choice_.stretches[read->reader] >= choice_.stretches[index] + blocks &&
             are_factors_alive(index, read->reader);
    };
    std::set<Index> stretches;
    bool has_sum = false, can_repeat = false;
    for (const Use& use : product.uses) {
      const Index user = use.read->reader;
      stretches.insert(choice_.stretches[user]);
      can_repeat = can_repeat || is_due_after(use.read, 1);
      if (!is_sum_left(use)) continue;
      has_sum = true;
      const auto is_far = [&](const Read* read) { return is_due_after(read, far); };
      if (adds_constant(user) && std::ranges::any_of(flow_.readers_of(user), is_far)) return true;
    }
    return has_sum && can_repeat && stretches.size() >= many;
  }

  // A negation may become a multiply of its own, and leave either multiply with only sums.
  [[nodiscard]] bool may_be_split(const Product& product) const {
    const auto is_left = [&](const Use& use) { return is_sum_left(use); };
    return std::ranges::any_of(product.uses, is_left) &&
           std::ranges::any_of(product.uses,
                               [](const Use& use) { return use.is_negated && !use.is_sum; });
  }

  // In an unrolled loop, the counter is a constant. Its product with another is then rounded, and
  // where it is 1, a multiply by it no longer keeps this product from a sum.
  [[nodiscard]] bool may_hang_on_counter(Index index, const Product& product) const {
    const bool is_folded =
        product.format.type == Type::f32 && has_counter(index) &&
        (constants_.source(index, 1) || constants_.source(index, flow_[index].operands.size() - 1));
    return std::ranges::any_of(product.uses, [&](const Use& use) {
      if (choice_.merges(index, use)) return is_folded;
      const auto rival = choice_.fused.find(use.read->reader);
      if (rival != choice_.fused.end()) return has_counter(rival->second.product);
      return flow_[use.read->reader].opcode->is(Op::mul) && !is_counter(*use.read) &&
             has_counter(use.read->reader) &&
             std::ranges::any_of(flow_.readers_of(use.read->reader), [&](const Read* read) {
               return is_open_sum(flow_[read->reader], product.format);
             });
    });
  }

  // ptxas drops two reciprocals in a row.
  [[nodiscard]] bool may_cancel(Index index) const {
    if (!flow_[index].opcode->is(Op::rcp, Op::div)) return false;
    const Read* divisor = flow_.read_of(index, flow_[index].operands.size() - 1);
    if (divisor == nullptr || divisor->writer() == nowhere) return false;
    return *flow_[divisor->writer()].opcode == bare_approximation(Op::rcp);
  }

 private:
  [[nodiscard]] bool is_sum_left(const Use& use) const {
    return use.is_sum && !choice_.fused.contains(use.read->reader);
  }

  [[nodiscard]] bool may_part(Index index, const Read& read) const {
    const Index block = graph_.block_of(index), loop = graph_.blocks()[block].loop;
    const bool comes_round = loop != nowhere && graph_.block_of(read.reader) == block;
    return comes_round || std::ranges::any_of(read.writers, [&](Index writer) {
             return writer != nowhere && constants_.result(writer);
           });
  }

  // Whether it is made of constants alone, and of its own earlier values.
  [[nodiscard]] bool is_counter(const Read& value) const {
    std::vector<Index> open = value.writers;
    std::set<Index> seen;
    bool comes_round = false;
    while (!open.empty()) {
      const Index writer = open.back();
      open.pop_back();
      if (writer == nowhere) return false;
      if (constants_.result(writer) || !seen.insert(writer).second) continue;
      for (std::size_t operand = 1; operand < flow_[writer].operands.size(); ++operand) {
        if (const Read* read = flow_.read_of(writer, operand)) {
          open.insert(open.end(), read->writers.begin(), read->writers.end());
          comes_round = comes_round || (read->writers.size() > 1 &&
                                        graph_.blocks()[graph_.block_of(writer)].loop != nowhere);
        } else if (!is_literal(flow_[writer].operands[operand])) {
          return false;
        }
      }
    }
    return comes_round;
  }

  [[nodiscard]] bool has_counter(Index product) const {
    return std::ranges::any_of(flow_.reads_of(product),
                               [&](const Read& factor) { return is_counter(factor); });
  }

  [[nodiscard]] bool adds_constant(Index sum) const {
    return needs_no_register(flow_, constants_, sum, 1) ||
           needs_no_register(flow_, constants_, sum, 2);
  }

  [[nodiscard]] bool are_factors_alive(Index product, Index at) const {
    for (std::size_t operand = 1; operand < flow_[product].operands.size(); ++operand) {
      if (needs_no_register(flow_, constants_, product, operand)) continue;
      const Read* factor = flow_.read_of(product, operand);
      if (factor == nullptr || !is_alive(*factor, at)) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_alive(const Read& value, Index at) const {
    const Index writer = value.writers.empty() ? nowhere : value.writers.front();
    if (writer == nowhere) return false;
    const auto place = [&](Index index) {
      return std::pair(graph_.rank(graph_.block_of(index)), index);
    };
    // A value from outside a loop lives until the loop's end.
    Index around = nowhere;
    for (Index loop = graph_.blocks()[graph_.block_of(at)].loop;
         loop != nowhere && !graph_.is_in_loop(graph_.block_of(writer), loop);
         loop = graph_.blocks()[loop].outer_loop) {
      around = loop;
    }
    return std::ranges::any_of(flow_.readers_of(writer), [&](const Read* read) {
      return read->reader != value.reader &&
             (place(read->reader) >= place(at) ||
              (around != nowhere && graph_.is_in_loop(graph_.block_of(read->reader), around)));
    });
  }

  const Dataflow& flow_;
  const Graph& graph_;
  const Constants& constants_;
  const Choice& choice_;
};

}  // namespace

std::vector<Index> find_doubts(const Dataflow& flow, const Constants& constants,
                               const Products& products, const Choice& choice) {
  const Doubter doubter(flow, constants, choice);
  std::vector<Index> doubts;
  for (const Index index : flow.live()) {
    const auto product = products.find(index);
    if ((product != products.end() &&
         (doubter.may_meet_sum(index, product->second) || doubter.may_be_split(product->second) ||
          doubter.may_be_repeated(index, product->second) ||
          doubter.may_hang_on_counter(index, product->second))) ||
        (folds_exactly(flow[index]) && !constants.result(index) && doubter.may_cancel(index))) {
      doubts.push_back(index);
    }
  }
  return doubts;
}

}  // namespace samebrot::ptxas
