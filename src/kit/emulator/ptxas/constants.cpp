#include "ptxas/constants.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <samebrot/math.hpp>

#include "isa/operation.hpp"
#include "machine/types.hpp"

namespace samebrot::ptxas {
namespace {

bool is_tiny(float value) { return std::fabs(value) < std::numeric_limits<float>::min(); }

float flushed(float value, const Opcode& opcode) {
  return opcode.has(Modifier::ftz) && is_tiny(value) ? std::copysign(0.0F, value) : value;
}

// Not fma, nor division and roots as IEEE 754 has them, nor a sum or product rounded another way.
bool is_worked_out(const ptx::Instruction& instruction) {
  using enum Op;
  const Opcode& opcode = *instruction.opcode;
  if (opcode.is(add, sub, mul, mad)) {
    return !opcode.has(Modifier::rz, Modifier::rm, Modifier::rp) &&
           std::ranges::none_of(opcode.types, ptx::is_half) &&
           !(opcode.is(mad) && opcode.has_float());
  }
  return opcode.is(mov, neg, abs, min, max, cvt, cvt_pack, setp, selp, bit_and, bit_or, bit_xor,
                   bit_not, shl, shr) ||
         folds_exactly(instruction);
}

float exactly(const ptx::Instruction& instruction, float x, float y) {
  const Op op = instruction.opcode->op;
  if (op == Op::rcp) return 1 / x;
  if (op == Op::sqrt) return samebrot::sqrt(x);
  if (op == Op::rsqrt) return static_cast<float>(1 / samebrot::sqrt(static_cast<double>(x)));
  if (op == Op::ex2) return samebrot::exp2(x);
  if (op == Op::lg2) return samebrot::log2(x);
  if (op == Op::sin) return samebrot::sin(x);
  if (op == Op::cos) return samebrot::cos(x);
  const Divisor divisor = split_divisor(instruction, y);
  return flushed(x * divisor.scale, *instruction.opcode) * divisor.reciprocal;
}

std::uint64_t run_one_lane(const isa::Operation& operation,
                           const std::vector<std::uint64_t>& sources) {
  constexpr std::size_t room = sizeof(std::uint64_t) * isa::warp_size;
  alignas(64) std::array<std::byte, room * std::tuple_size_v<isa::Offsets>> registers{};
  isa::Offsets offsets{};
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    offsets[index] = static_cast<std::int32_t>(index * room);
  }
  for (std::size_t index = 0; index < sources.size(); ++index) {
    std::memcpy(&registers[(index + 1) * room], &sources[index], sizeof sources[index]);
  }
  operation.run(registers.data(), offsets, 1, operation.detail);
  std::uint64_t result = 0;
  std::memcpy(&result, registers.data(), sizeof result);
  return result & ~std::uint64_t{0} >> (64 - width(operation.results.front()));
}

}  // namespace

bool folds_exactly(const ptx::Instruction& instruction) {
  const Opcode& opcode = *instruction.opcode;
  return opcode.is_approximate() && opcode.type() == Type::f32 && !opcode.is(Op::tanh) &&
         !opcode.signatures.empty();
}

bool is_approximate_quotient(const ptx::Instruction& instruction) {
  return instruction.opcode->is(Op::div) && folds_exactly(instruction) &&
         instruction.operands.size() == 3;
}

Divisor split_divisor(const ptx::Instruction& quotient, float divisor) {
  const Opcode& opcode = *quotient.opcode;
  float scale = 1;
  if (opcode.has(Modifier::full) && std::fabs(divisor) > 0x1p126F) scale = 0.25F;
  if (!opcode.has(Modifier::ftz) && is_tiny(divisor)) scale = 0x1p24F;
  const float reciprocal = 1 / (flushed(divisor, opcode) * scale);
  return {scale, is_tiny(reciprocal) ? std::copysign(0.0F, reciprocal) : reciprocal};
}

Constants::Constants(const Dataflow& flow)
    : flow_(flow), results_(flow.function().instructions.size()) {
  for (const Index index : flow.live()) results_[index] = evaluate(index);
}

std::optional<std::uint64_t> Constants::source(Index instruction, std::size_t operand) const {
  const ptx::Operand& source = flow_[instruction].operands[operand];
  if (!is_literal(source)) return held_by(flow_.read_of(instruction, operand));
  const auto& types = flow_[instruction].opcode->types;
  return machine::literal_bits(source, types[1] != Type::none ? types[1] : types[0]);
}

std::optional<std::uint64_t> Constants::held_by(const Read* read) const {
  if (read == nullptr) return std::nullopt;
  std::optional<std::uint64_t> value;
  for (const Index writer : read->writers) {
    if (writer == nowhere || !results_[writer] || (value && value != results_[writer])) return {};
    value = results_[writer];
  }
  return value && read->operand->negated ? std::optional(*value ^ 1) : value;
}

std::optional<std::uint64_t> Constants::evaluate(Index index) const {
  const ptx::Instruction& instruction = flow_[index];
  const auto is_unknown = [&](const Read& read) { return !held_by(&read); };
  if (instruction.operands.size() < 2 || !instruction.operands.front().items.empty() ||
      std::ranges::any_of(flow_.reads_of(index), is_unknown) || !is_worked_out(instruction)) {
    return std::nullopt;
  }
  std::vector<const ptx::Operand*> parts;
  for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1)) {
    if (operand.items.empty()) parts.push_back(&operand);
    for (const ptx::Operand& item : operand.items) parts.push_back(&item);
  }
  const auto operation =
      isa::find_operation(*instruction.opcode, 1, static_cast<unsigned>(parts.size()));
  if (!operation || operation->reads_carry || operation->writes_carry) return std::nullopt;
  std::vector<std::uint64_t> sources;
  for (const ptx::Operand* part : parts) {
    const auto read = std::ranges::find(flow_.reads_of(index), part, &Read::operand);
    if (read == flow_.reads_of(index).end() && !is_literal(*part)) return std::nullopt;
    sources.push_back(is_literal(*part)
                          ? machine::literal_bits(*part, operation->sources[sources.size()])
                          : held_by(&*read).value_or(0));
  }
  if (!folds_exactly(instruction)) return run_one_lane(*operation, sources);
  const Opcode& opcode = *instruction.opcode;
  const float exact =
      exactly(instruction, flushed(float_of(sources.front()), opcode), float_of(sources.back()));
  if (std::isnan(exact)) return std::nullopt;
  return std::bit_cast<std::uint32_t>(flushed(exact, opcode));
}

}  // namespace samebrot::ptxas
