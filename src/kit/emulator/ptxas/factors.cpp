#include "ptxas/factors.hpp"

#include <algorithm>

namespace samebrot::ptxas {

const Factors::Pair& Factors::of(Index index, const Product& product) {
  if (const auto found = known_.find(index); found != known_.end()) return found->second;
  if (flow_[index].opcode->is(Op::mul)) {
    return known_[index] = {kept(index, product, 1), kept(index, product, 2)};
  }
  Pair pair = of_quotient(index);
  if (pair[0].name == flow_[index].operands[1].name) pair[0] = kept(index, product, 1);
  return known_[index] = pair;
}

// As approx/models.hpp has it: a divisor near either end of the range is scaled, with the dividend.
Factors::Pair Factors::of_quotient(Index index) {
  const ptx::Instruction& quotient = flow_[index];
  const Opcode& opcode = *quotient.opcode;
  const bool is_reciprocal = opcode.is(Op::rcp);
  ptx::Operand dividend = is_reciprocal ? literal(1) : quotient.operands[1];
  ptx::Operand divisor = quotient.operands.back();
  const auto compute = [&](const Mnemonic& mnemonic, std::vector<ptx::Operand> sources) {
    return editor_.compute(index, mnemonic, std::move(sources));
  };
  const Mnemonic multiply = format_of(opcode).of(Op::mul, {Modifier::rn});
  if (const auto bits = constants_.source(index, quotient.operands.size() - 1)) {
    const auto [scale, reciprocal] = split_divisor(quotient, float_of(*bits));
    if (scale != 1) dividend = compute(multiply, {dividend, literal(scale)});
    return {dividend, literal(reciprocal)};
  }
  const bool lowers = is_reciprocal || opcode.has(Modifier::full),
             lifts = !opcode.has(Modifier::ftz);
  if (lowers || lifts) {
    const ptx::Operand size = compute({Op::abs, {Type::f32}}, {divisor});
    ptx::Operand scale = literal(1);
    const auto scale_if = [&](Modifier test, float bound, float by) {
      scale = compute(
          {Op::selp, {Type::f32}},
          {literal(by), scale, compute({Op::setp, {Type::f32}, {test}}, {size, literal(bound)})});
    };
    if (lowers) scale_if(Modifier::gt, 0x1p126F, 0.25F);
    if (lifts) scale_if(Modifier::lt, 0x1p-126F, 0x1p24F);
    dividend = compute(multiply, {dividend, scale});
    divisor = compute(multiply, {divisor, scale});
  }
  return {dividend, compute(bare_approximation(Op::rcp), {divisor})};
}

ptx::Operand Factors::kept(Index index, const Product& product, std::size_t operand) {
  const ptx::Operand& factor = flow_[index].operands[operand];
  if (factor.name.empty()) return factor;
  const Graph& graph = flow_.graph();
  if (const Read* read = flow_.read_of(index, operand); read != nullptr && read->is_single) {
    const auto is_near = [&](const Use& use) {
      return graph.block_of(use.read->reader) == graph.block_of(index);
    };
    if (graph.blocks()[graph.block_of(read->writer())].loop == nowhere ||
        std::ranges::all_of(product.uses, is_near)) {
      return factor;
    }
  }
  return editor_.compute(index, {Op::mov, {register_type(product.format.type)}}, {factor});
}

}  // namespace samebrot::ptxas
