#include "ptxas/products.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace samebrot::ptxas {
namespace {

/// Whether the bits are those of `size` (false) or its negative (true). `size` is 1 or 2.
std::optional<bool> sign_if(unsigned size, std::optional<std::uint64_t> bits, Type type) {
  // Of 1, of 2, and of the sign.
  static const auto& patterns = *new std::map<Type, std::array<std::uint64_t, 3>>{
      {Type::f32, {0x3f80'0000, 0x4000'0000, 0x8000'0000}},
      {Type::f64, {0x3ff0ULL << 48, 0x4000ULL << 48, 0x8000ULL << 48}},
      {Type::f16, {0x3c00, 0x4000, 0x8000}},
      {Type::bf16, {0x3f80, 0x4000, 0x8000}}};
  const auto found = patterns.find(type);
  if (found == patterns.end() || !bits) return std::nullopt;
  const std::uint64_t sign = *bits ^ found->second[size - 1];
  return sign == 0 || sign == found->second[2] ? std::optional(sign != 0) : std::nullopt;
}

// The last step of an approximate quotient is a multiply. So is that of a reciprocal which keeps
// subnormals, where it undoes a scaling.
bool ends_in_multiply(const ptx::Instruction& instruction) {
  if (instruction.opcode->is(Op::mul)) {
    return instruction.operands.size() == 3 && !instruction.opcode->has(Modifier::sat);
  }
  return is_approximate_quotient(instruction) ||
         (*instruction.opcode == Mnemonic{Op::rcp, {Type::f32}, {Modifier::approx}} &&
          instruction.operands.size() == 2);
}

bool is_left_without_multiply(const Dataflow& flow, const Constants& constants, Index index) {
  const auto is_unit = [&](std::size_t operand) {
    return sign_if(1, constants.source(index, operand), Type::f32).has_value();
  };
  return is_approximate_quotient(flow[index]) &&
         (is_unit(2) || (*flow[index].opcode == bare_approximation(Op::div) && is_unit(1)));
}

bool has_constant_factor(const Dataflow& flow, const Constants& constants, Index index) {
  const auto is_constant = [&](std::size_t operand) {
    // ptxas keeps a pair of constants in a register.
    return needs_no_register(flow, constants, index, operand) &&
           !(is_pair(flow[index].opcode->type()) && constants.source(index, operand));
  };
  if (flow[index].opcode->is(Op::mul)) return is_constant(1) || is_constant(2);
  if (flow[index].opcode->is(Op::rcp)) return false;
  // Any other form scales its dividend, and so needs it in a register.
  return constants.source(index, 2) ||
         (*flow[index].opcode == bare_approximation(Op::div) && is_constant(1));
}

// In a loop, a copy that some turns pass by may hold an earlier turn's product.
bool holds_latest(const Dataflow& flow, Index product, Index copy) {
  const Graph& graph = flow.graph();
  const Index home = graph.block_of(product), block = graph.block_of(copy);
  return graph.blocks()[home].loop == nowhere || block == home ||
         std::ranges::all_of(flow.readers_of(copy), [&](const Read* read) {
           return graph.block_of(read->reader) == block;
         });
}

// The read that this one is a copy of within its block, and whether it is negated.
std::pair<const Read*, bool> origin_of(const Dataflow& flow, const Constants& constants,
                                       const Read& read) {
  const Index writer = read.writer();
  if (writer < read.reader && flow.graph().block_of(writer) == flow.graph().block_of(read.reader)) {
    for (const Read& source : flow.reads_of(writer)) {
      if (const auto negates = passes_on(flow, constants, source)) {
        const auto [origin, is_negated] = origin_of(flow, constants, source);
        return {origin, is_negated != *negates};
      }
    }
  }
  return {&read, false};
}

bool hold_the_same(const Graph& graph, const Read& a, const Read& b) {
  return a.operand->name == b.operand->name && a.writers == b.writers &&
         (graph.block_of(a.reader) == graph.block_of(b.reader) ||
          (a.is_single && graph.blocks()[graph.block_of(a.writer())].loop == nowhere));
}

void find_uses(const Dataflow& flow, const Constants& constants, Index index, Product& product) {
  std::vector<std::pair<Index, bool>> open{{index, false}};
  while (!open.empty()) {
    const auto [writer, is_negated] = open.back();
    open.pop_back();
    for (const Read* read : flow.readers_of(writer)) {
      const bool is_sole = read->writer() == writer;
      const auto negates = is_sole ? passes_on(flow, constants, *read) : std::nullopt;
      if (negates && holds_latest(flow, index, read->reader)) {
        open.emplace_back(read->reader, is_negated != *negates);
        product.copies.push_back(read->reader);
      } else {
        const bool is_sum = is_sole && is_open_sum(flow[read->reader], product.format);
        product.uses.push_back({read, is_negated, is_sum});
      }
    }
  }
}

}  // namespace

std::optional<Format> open_format(const ptx::Instruction& instruction) {
  const Opcode& opcode = *instruction.opcode;
  const bool is_fusable = is_one_of(opcode.type(), Type::f32, Type::f64) || is_half(opcode.type());
  if (!is_fusable || opcode.types[1] != Type::none || opcode.states_rounding() ||
      opcode.signatures.empty())
    return std::nullopt;
  return format_of(opcode);
}

bool is_open_sum(const ptx::Instruction& instruction, const Format& format) {
  return instruction.opcode->is(Op::add, Op::sub) && instruction.operands.size() == 3 &&
         open_format(instruction) == format;
}

std::optional<bool> passes_on(const Dataflow& flow, const Constants& constants, const Read& read) {
  const ptx::Instruction& reader = flow[read.reader];
  const Opcode& opcode = *reader.opcode;
  if (reader.guard || reader.operands.size() < 2 || !reader.operands.front().items.empty()) {
    return std::nullopt;
  }
  const bool is_first = read.operand == &reader.operands[1];
  if (opcode.is(Op::mov) && is_first) return false;
  if (opcode.is(Op::neg) && open_format(reader) && opcode.type() != Type::bf16x2) return true;
  for (const Type type : {Type::f32, Type::f64}) {
    if (opcode == Mnemonic{Op::cvt, {type, type}}) return false;
  }
  if (!opcode.is(Op::mul) || reader.operands.size() != 3 || opcode.has(Modifier::sat))
    return std::nullopt;
  return sign_if(1, constants.source(read.reader, is_first ? 2 : 1), opcode.type());
}

bool needs_no_register(const Dataflow& flow, const Constants& constants, Index index,
                       std::size_t operand) {
  if (constants.source(index, operand)) return true;
  const Read* read = flow.read_of(index, operand);
  // A chain of copies that is longer than this is a circle.
  for (std::size_t left = flow.live().size(); left-- > 0;) {
    if (read == nullptr || read->writer() == nowhere) return false;
    const ptx::Instruction& writer = flow[read->writer()];
    const auto reads = flow.reads_of(read->writer());
    if (writer.opcode->is(Op::ld)) {
      const auto space = writer.opcode->space;
      const bool is_kernels = flow.function().is_kernel && writer.scope == 0;
      return reads.empty() &&
             (space == ptx::Space::constant || (space == ptx::Space::param && is_kernels));
    }
    const auto copied = std::ranges::find_if(
        reads, [&](const Read& each) { return passes_on(flow, constants, each).has_value(); });
    read = copied == reads.end() ? nullptr : &*copied;
  }
  return false;
}

std::optional<bool> doubles(const Dataflow& flow, const Constants& constants, Index product,
                            const Read* value) {
  if (value == nullptr || !flow[product].opcode->is(Op::mul)) return std::nullopt;
  const auto [wanted, is_negated] = origin_of(flow, constants, *value);
  for (const Read& factor : flow.reads_of(product)) {
    const auto other =
        constants.source(product, factor.operand == &flow[product].operands[1] ? 2 : 1);
    const auto sign = sign_if(2, other, flow[product].opcode->type());
    const auto [origin, negates] = origin_of(flow, constants, factor);
    if (sign && hold_the_same(flow.graph(), *origin, *wanted))
      return *sign != (is_negated != negates);
  }
  return std::nullopt;
}

Products find_products(const Dataflow& flow, const Constants& constants) {
  Products products;
  for (const Index index : flow.live()) {
    if (!ends_in_multiply(flow[index]) || constants.result(index)) continue;
    const auto format = open_format(flow[index]);
    const auto is_copied = [&](const Read& read) {
      return passes_on(flow, constants, read).has_value();
    };
    if (!format || std::ranges::any_of(flow.reads_of(index), is_copied)) continue;
    if (is_left_without_multiply(flow, constants, index)) continue;
    Product& product = products[index];
    product.format = *format;
    product.has_constant_factor = has_constant_factor(flow, constants, index);
    find_uses(flow, constants, index, product);
  }
  return products;
}

}  // namespace samebrot::ptxas
