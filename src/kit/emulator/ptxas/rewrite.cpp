#include "ptxas/rewrite.hpp"

#include <algorithm>

#include "machine/arithmetic_mode.hpp"
#include "ptxas/doubts.hpp"
#include "ptxas/factors.hpp"
#include "ptxas/miscompiled.hpp"

namespace samebrot::ptxas {
namespace {

class Rewriter {
 public:
  Rewriter(ptx::Function& function, Options options)
      : flow_(function),
        constants_(flow_),
        products_(options.fuses ? find_products(flow_, constants_) : Products{}),
        choice_(choose(flow_, constants_, products_)),
        editor_(function),
        factors_(flow_, constants_, editor_) {}

  std::optional<ptx::Instruction> rewrite(Guess guess) {
    const std::vector<Index> doubts = find_doubts(flow_, constants_, products_, choice_);
    for (const Index index : flow_.live()) fold(index);
    for (const Index index : doubts) {
      if (guess == Guess::as_written) break;
      if (!is_merged(index)) {
        round_the_other_way(index);
        continue;
      }
      std::erase_if(choice_.fused, [&](const auto& sum) { return sum.second.product == index; });
    }
    for (const auto& [sum, merger] : choice_.fused) fuse(sum, merger);
    for (const auto& [index, merger] : choice_.scaled) scale(index, merger);
    for (const auto& [index, product] : products_) {
      if (!is_merged(index)) continue;
      editor_.remove(index);
      for (const Index copy : product.copies) editor_.remove(copy);
    }
    auto first = doubts.empty() ? std::nullopt : std::optional(flow_[doubts.front()]);
    editor_.apply();
    return first;
  }

 private:
  void fold(Index index) {
    if (!folds_exactly(flow_[index])) return;
    if (const auto bits = constants_.result(index)) {
      editor_.replace(index, {Op::mov, {Type::f32}}, {literal(float_of(*bits))});
    } else if (is_approximate_quotient(flow_[index]) && constants_.source(index, 2)) {
      const auto [dividend, reciprocal] = factors_.of_quotient(index);
      editor_.replace(index, format_of(*flow_[index].opcode).of(Op::mul, {Modifier::rn}),
                      {dividend, reciprocal});
    }
  }

  ptx::Operand negated(Index at, const ptx::Operand& value, const Format& format) {
    return editor_.compute(at, {Op::neg, {format.type}}, {value});
  }

  void fuse(Index index, const Merger& merger) {
    const ptx::Instruction& sum = flow_[index];
    const Product& product = products_.at(merger.product);
    const Format& format = product.format;
    auto [left, right] = factors_.of(merger.product, product);
    const bool is_first = merger.use.read->operand == &sum.operands[1];
    const bool subtracts = sum.opcode->is(Op::sub);
    ptx::Operand addend = sum.operands[is_first ? 2 : 1];
    if (subtracts && is_first) addend = negated(index, addend, format);
    const bool saturates = sum.opcode->has(Modifier::sat);
    const auto rounding = ptx::Modifiers{Modifier::rn}.set(Modifier::sat, saturates);
    // `x - 2 * x` becomes `-x`, which differs for zeros and infinities.
    const Read* const other = flow_.read_of(index, is_first ? 2 : 1);
    if (doubles(flow_, constants_, merger.product, other) == (merger.use.is_negated == subtracts)) {
      if (!saturates) return editor_.replace(index, format.of(Op::neg), {addend});
      return editor_.replace(index, format.of(Op::sub, rounding), {ptx::Operand(), addend});
    }
    if (merger.use.is_negated != (subtracts && !is_first)) left = negated(index, left, format);
    editor_.replace(index, format.of(Op::fma, rounding), {left, right, addend});
  }

  // The product and its scaling are exact in double.
  void scale(Index index, const Merger& merger) {
    const Product& product = products_.at(merger.product);
    const auto flush = ptx::Modifiers().set(Modifier::ftz, product.format.flushes);
    const auto widened = [&](const ptx::Operand& factor) {
      return editor_.compute(index, {Op::cvt, {Type::f64, Type::f32}, flush}, {factor});
    };
    const auto times = [&](const ptx::Operand& left, const ptx::Operand& right) {
      return editor_.compute(index, {Op::mul, {Type::f64}, {Modifier::rn}}, {left, right});
    };
    const auto& [left, right] = factors_.of(merger.product, product);
    const float by = scale_of(flow_, constants_, *merger.use.read).value_or(1);
    const ptx::Operand scaled = times(widened(left), literal(merger.use.is_negated ? -by : by));
    editor_.replace(index,
                    {Op::cvt, {Type::f32, Type::f64}, ptx::Modifiers(flush).set(Modifier::rn)},
                    {times(scaled, widened(right))});
  }

  [[nodiscard]] bool is_merged(Index index) const {
    const auto product = products_.find(index);
    return product != products_.end() && !product->second.uses.empty() &&
           std::ranges::all_of(product->second.uses,
                               [&](const Use& use) { return choice_.merges(index, use); });
  }

  // As integers, the other neighbour of the exact product is the sum of both less the nearest.
  // Without directed rounding, the last bit is flipped.
  void round_the_other_way(Index index) {
    const ptx::Instruction& instruction = flow_[index];
    const Opcode& opcode = *instruction.opcode;
    const Format format = format_of(opcode);
    const Type integer = type_of(ptx::TypeFacts::Kind::unsigned_integer, width(format.type));
    const std::vector sources(instruction.operands.begin() + 1, instruction.operands.end());
    const auto rounded = [&](Modifier way) {
      return editor_.compute(index, format.of(Op::mul, {way}), sources);
    };
    const ptx::Operand nearest = editor_.compute(index, opcode, sources);
    if (opcode.is(Op::mul) && is_one_of(format.type, Type::f32, Type::f64)) {
      const ptx::Operand both = editor_.compute(index, {Op::add, {integer}},
                                                {rounded(Modifier::rp), rounded(Modifier::rm)});
      editor_.replace(index, {Op::sub, {integer}}, {both, nearest});
      return;
    }
    ptx::Operand last_bits;
    last_bits.bits = is_pair(format.type) ? 0x1'0001 : 1;
    editor_.replace(index, {Op::bit_xor, {register_type(format.type)}}, {nearest, last_bits});
  }

  const Dataflow flow_;
  const Constants constants_;
  const Products products_;
  Choice choice_;
  Editor editor_;
  Factors factors_;
};

}  // namespace

std::optional<ptx::Instruction> rewrite(ptx::Function& function, Options options, Guess guess) {
  const auto is_open = [&](const ptx::Instruction& instruction) {
    return folds_exactly(instruction) ||
           (options.fuses && instruction.opcode->is(Op::mul) && open_format(instruction));
  };
  if (!options.optimises) return {};
  mark_miscompiled(function);
  if (std::ranges::none_of(function.instructions, is_open)) return {};
  const machine::DefaultArithmetic arithmetic;
  return Rewriter(function, options).rewrite(guess);
}

}  // namespace samebrot::ptxas
