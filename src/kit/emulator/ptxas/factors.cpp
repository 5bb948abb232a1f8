#include "ptxas/factors.hpp"

#include <algorithm>

#include "machine/types.hpp"

namespace samebrot::ptxas {

std::string register_type(std::string_view type) {
  return 'b' + std::to_string(machine::parse_type(type).value_or(machine::b32).bits);
}

const Factors::Pair& Factors::of(Index index, const Product& product) {
  if (const auto found = known_.find(index); found != known_.end()) return found->second;
  if (name_of(flow_[index]) == "mul") {
    return known_[index] = {kept(index, product, 1), kept(index, product, 2)};
  }
  Pair pair = of_quotient(index);
  if (pair[0].name == flow_[index].operands[1].name) pair[0] = kept(index, product, 1);
  return known_[index] = pair;
}

// As approx/models.hpp has it: a divisor near either end of the range is scaled, with the dividend.
Factors::Pair Factors::of_quotient(Index index) {
  const ptx::Instruction& quotient = flow_[index];
  const machine::Opcode opcode(quotient.opcode);
  const bool is_reciprocal = opcode.name() == "rcp";
  ptx::Operand dividend = is_reciprocal ? literal(1) : quotient.operands[1];
  ptx::Operand divisor = quotient.operands.back();
  const auto compute = [&](std::string text, std::vector<ptx::Operand> sources) {
    const std::string_view type = text.starts_with("setp") ? "pred" : "b32";
    return editor_.compute(index, type, std::move(text), std::move(sources));
  };
  const std::string multiply = opcode.has("ftz") ? "mul.rn.ftz.f32" : "mul.rn.f32";
  if (const auto bits = constants_.source(index, quotient.operands.size() - 1)) {
    const auto [scale, reciprocal] = split_divisor(quotient, float_of(*bits));
    if (scale != 1) dividend = compute(multiply, {dividend, literal(scale)});
    return {dividend, literal(reciprocal)};
  }
  const bool lowers = is_reciprocal || opcode.has("full"), lifts = !opcode.has("ftz");
  if (lowers || lifts) {
    const ptx::Operand size = compute("abs.f32", {divisor});
    ptx::Operand scale = literal(1);
    const auto scale_if = [&](const char* test, float bound, float by) {
      scale = compute("selp.f32", {literal(by), scale, compute(test, {size, literal(bound)})});
    };
    if (lowers) scale_if("setp.gt.f32", 0x1p126F, 0.25F);
    if (lifts) scale_if("setp.lt.f32", 0x1p-126F, 0x1p24F);
    dividend = compute(multiply, {dividend, scale});
    divisor = compute(multiply, {divisor, scale});
  }
  return {dividend, compute("rcp.approx.ftz.f32", {divisor})};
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
  const std::string type = register_type(product.format.type);
  return editor_.compute(index, type, "mov." + type, {factor});
}

}  // namespace samebrot::ptxas
