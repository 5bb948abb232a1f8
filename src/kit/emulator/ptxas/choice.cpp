#include "ptxas/choice.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace samebrot::ptxas {
namespace {

// ptxas has put branches in the place of these by the time that it fuses.
bool hides_branch(const ptx::Instruction& instruction) {
  const Opcode& opcode = *instruction.opcode;
  if (!opcode.is(Op::div, Op::rem, Op::rcp, Op::sqrt, Op::rsqrt)) {
    return opcode.is(Op::fence, Op::partial_fence, Op::call) ||
           (instruction.guard && opcode.is(Op::st, Op::red));
  }
  if (opcode.is_approximate())
    return opcode == Mnemonic{Op::rsqrt, {Type::f64}, {Modifier::approx}};
  return opcode.type() != Type::u32;
}

std::vector<Index> number_stretches(const Dataflow& flow) {
  const std::vector<Block>& blocks = flow.graph().blocks();
  std::vector<Index> stretches(flow.function().instructions.size()), at_end(blocks.size());
  Index count = 0;
  auto next = flow.live().begin();
  for (const Index index : flow.graph().order()) {
    const std::vector<Index>& before = blocks[index].before;
    const bool goes_on = index != 0 && before.size() == 1 && blocks[before[0]].after.size() == 1;
    Index stretch = goes_on ? at_end[before[0]] : ++count;
    for (; next != flow.live().end() && flow.graph().block_of(*next) == index; ++next) {
      stretches[*next] = stretch;
      if (hides_branch(flow[*next])) stretch = ++count;
    }
    at_end[index] = stretch;
  }
  return stretches;
}

// Between its two rounds of fusing, ptxas turns `a - b > 0` into `a > b`.
bool is_sign_tested(const Dataflow& flow, const Constants& constants, Index sum) {
  return std::ranges::any_of(flow.readers_of(sum), [&](const Read* read) {
    const ptx::Instruction& test = flow[read->reader];
    const Opcode& opcode = *test.opcode;
    return read->writer() == sum && test.operands.size() == 3 && opcode.is(Op::setp) &&
           opcode.type() == Type::f32 && !opcode.has(Modifier::ftz) &&
           opcode.has(Modifier::gt, Modifier::lt, Modifier::leu, Modifier::geu) &&
           (constants.source(read->reader, 1) == 0U || constants.source(read->reader, 2) == 0U);
  });
}

class Chooser {
 public:
  Chooser(const Dataflow& flow, const Constants& constants, const Products& products)
      : flow_(flow), constants_(constants), products_(products) {
    choice_.stretches = number_stretches(flow);
    for (const auto& [index, product] : products) {
      for (const Use& use : product.uses) {
        if (!use.is_sum) continue;
        const bool is_second = use.read->operand == &flow[use.read->reader].operands[2];
        terms_[use.read->reader][is_second ? 1 : 0] = Merger{index, use};
      }
    }
  }

  Choice choose() {
    // Floats and doubles have a round of their own for the products with one use.
    fuse([](const Product& product) {
      return product.uses.size() == 1 && is_one_of(product.format.type, Type::f32, Type::f64);
    });
    fuse([&](const Product& product) {
      return std::ranges::none_of(product.uses, [&](const Use& use) {
        return is_sign_tested(flow_, constants_, use.read->reader);
      });
    });
    scale();
    return std::move(choice_);
  }

 private:
  // Fusing pays only if the multiply can then go. Across blocks it would keep two registers alive
  // for one, unless a factor needs none.
  [[nodiscard]] bool can_go(Index index) const {
    const Product& product = products_.at(index);
    return std::ranges::all_of(product.uses, [&](const Use& use) {
      if (!use.is_sum) return false;
      const Index sum = use.read->reader;
      const auto& [first, second] = terms_.at(sum);
      const auto taken = choice_.fused.find(sum);
      return first.product != second.product &&
             (product.has_constant_factor || choice_.stretches[sum] == choice_.stretches[index]) &&
             (taken == choice_.fused.end() || taken->second.product == index);
    });
  }

  // Of two products, a sum takes the one with fewer uses, or else its first. The other then stays.
  template <class Test>
  void fuse(const Test& is_due) {
    std::set<Index> free;
    for (const auto& [index, product] : products_) {
      if (is_due(product) && can_go(index)) free.insert(index);
    }
    const auto uses = [&](const Merger& term) { return products_.at(term.product).uses.size(); };
    for (const Index sum : flow_.live()) {
      const auto terms = terms_.find(sum);
      if (terms == terms_.end() || choice_.fused.contains(sum)) continue;
      const auto& [first, second] = terms->second;
      const bool may_take_first = free.contains(first.product);
      const bool takes_second =
          free.contains(second.product) && (!may_take_first || uses(second) < uses(first));
      if (!may_take_first && !takes_second) continue;
      choice_.fused[sum] = takes_second ? second : first;
      free.erase(takes_second ? first.product : second.product);
    }
  }

  [[nodiscard]] bool is_fused(Index index) const {
    const auto product = products_.find(index);
    return product != products_.end() &&
           std::ranges::any_of(product->second.uses,
                               [&](const Use& use) { return choice_.merges(index, use); });
  }

  void scale() {
    for (const Index index : flow_.live()) {
      const auto found = products_.find(index);
      if (found == products_.end() || choice_.scaled.contains(index)) continue;
      const Format& format = found->second.format;
      const std::vector<Use>& uses = found->second.uses;
      if (format.type != Type::f32 || uses.size() != 1 || uses[0].read->writer() == nowhere)
        continue;
      const Index reader = uses[0].read->reader;
      const auto factor = scale_of(flow_, constants_, *uses[0].read);
      const std::array scales{0.125F, 0.25F, 0.5F, 2.0F, 4.0F, 8.0F};
      if (!factor || std::ranges::count(scales, *factor) == 0 || is_fused(reader) ||
          flow_[reader].opcode->has(Modifier::ftz) != format.flushes ||
          choice_.stretches[reader] != choice_.stretches[index]) {
        continue;
      }
      choice_.scaled[reader] = {index, uses[0]};
    }
  }

  const Dataflow& flow_;
  const Constants& constants_;
  const Products& products_;
  /// By sum, the products in its two operands.
  std::map<Index, std::array<Merger, 2>> terms_;
  Choice choice_;
};

}  // namespace

bool Choice::merges(Index product, const Use& use) const {
  return std::ranges::any_of(std::array{&fused, &scaled}, [&](const auto* mergers) {
    const auto found = mergers->find(use.read->reader);
    return found != mergers->end() && found->second.product == product;
  });
}

std::optional<float> scale_of(const Dataflow& flow, const Constants& constants, const Read& read) {
  const ptx::Instruction& reader = flow[read.reader];
  if (reader.operands.size() != 3) return std::nullopt;
  const bool is_first = read.operand == &reader.operands[1];
  const auto other = constants.source(read.reader, is_first ? 2 : 1);
  if (!other) return std::nullopt;
  if (is_first && is_approximate_quotient(reader)) return 1 / float_of(*other);
  const Opcode& opcode = *reader.opcode;
  if (!opcode.is(Op::mul) || opcode.type() != Type::f32 ||
      opcode.has(Modifier::rz, Modifier::rm, Modifier::rp, Modifier::sat)) {
    return std::nullopt;
  }
  return float_of(*other);
}

Choice choose(const Dataflow& flow, const Constants& constants, const Products& products) {
  return Chooser(flow, constants, products).choose();
}

}  // namespace samebrot::ptxas
