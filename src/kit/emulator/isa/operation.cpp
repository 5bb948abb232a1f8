#include "isa/operation.hpp"

#include <algorithm>

#include "isa/families.hpp"
#include "isa/vector_sets.hpp"

namespace samebrot::isa {
namespace {

Kernel number_family(const ptx::Opcode& opcode, Form& form) {
  return (is_float(form.type) ? float_family : integer_family)(opcode, form);
}

Family* family_of(Op op) {
  using enum Op;
  if (is_one_of(op, add, sub, mul, mad, div, abs, neg, min, max)) return number_family;
  if (is_one_of(op, addc, subc, madc, mul24, mad24, sad, rem, dp2a, dp4a)) return integer_family;
  if (is_one_of(op, fma, rcp, sqrt, rsqrt, sin, cos, lg2, ex2, tanh)) return float_family;
  if (is_one_of(op, bit_and, bit_or, bit_xor, bit_not, cnot, lop3, shl, shr, shf, prmt)) {
    return logic_family;
  }
  if (is_one_of(op, popc, clz, bfind, fns, brev, bfe, bfi, bmsk, szext)) return bit_field_family;
  if (is_one_of(op, set, setp, selp, slct, copysign, testp)) return comparison_family;
  if (is_one_of(op, cvt, cvt_pack)) return conversion_family;
  return op == mov ? move_family : nullptr;
}

bool is_video(Op op) { return is_one_of(op, Op::video, Op::video2, Op::video4); }

/// What all families read alike.
Form form_of(const ptx::Opcode& opcode, unsigned results, unsigned sources) {
  using enum Modifier;
  Form form{};
  form.op = opcode.op;
  form.type = opcode.types[0];
  form.source = opcode.types[1];
  form.integral = opcode.has(rni, rzi, rmi, rpi);
  form.rounding =
      static_cast<Rounding>(form.integral != 0 ? mode_among(opcode, {rni, rzi, rmi, rpi})
                                               : mode_among(opcode, {rn, rz, rm, rp, rna}));
  form.ftz = opcode.has(ftz);
  form.sat = opcode.has(sat, clamp);
  form.relu = opcode.has(relu);
  form.satfinite = opcode.has(satfinite);
  form.extra_result = results > (opcode.is(Op::mov) ? 2 : 1) || opcode.has(cc);
  form.extra_source = opcode.is(Op::mov, Op::min, Op::max, Op::set, Op::setp) && sources > 2;
  if (opcode.is(Op::mov) && results + sources > 2) {
    // It packs, or in mode 1 unpacks, parts of the type `source`.
    form.mode = results > 1 ? 1 : 0;
    form.source = type_of(facts(form.type).kind, width(form.type) / std::max(results, sources));
  }
  return form;
}

/// The operands' types, from the signature that has this many.
std::optional<Operation> operands_of(const ptx::Opcode& opcode, unsigned results,
                                     unsigned sources) {
  for (const ptx::Signature& signature : opcode.signatures) {
    std::array<unsigned, 2> counts{};
    for (const ptx::Parameter& each : signature) counts[each.is_result ? 0 : 1] += each.length;
    if (counts != std::array{results, sources}) continue;
    Operation operation;
    for (const ptx::Parameter& each : signature) {
      std::vector<Type>& types = each.is_result ? operation.results : operation.sources;
      types.insert(types.end(), each.length, each.type);
    }
    return operation;
  }
  return std::nullopt;
}

}  // namespace

bool computes(Op op) { return family_of(op) != nullptr || is_video(op); }

bool has_form(const ptx::Opcode& opcode) {
  return !opcode.is_approximate() && !is_video(opcode.op);
}

std::optional<Operation> find_operation(const ptx::Opcode& opcode, unsigned results,
                                        unsigned sources, const VectorSet& vector_set) {
  // No bank holds 128 bits.
  if (!computes(opcode.op) || opcode.type() == Type::b128) return std::nullopt;
  std::optional<Operation> operation = operands_of(opcode, results, sources);
  if (!operation) return std::nullopt;
  Form form = form_of(opcode, results, sources);
  if (opcode.is_approximate()) {
    choose_approximation(opcode, *operation);
    const Kernel kernel =
        form.type == Type::f32 ? vector_set.approximate_kernel(opcode.op) : nullptr;
    if (kernel != nullptr) operation->run = kernel;
  } else if (is_video(opcode.op)) {
    choose_video(opcode, *operation);
  } else {
    operation->run = family_of(opcode.op)(opcode, form);
    operation->detail = std::bit_cast<Detail>(form);
    if (const Kernel kernel = vector_set.kernel_for(form)) operation->run = kernel;
  }
  operation->writes_carry = opcode.has(Modifier::cc);
  operation->reads_carry = opcode.is(Op::addc, Op::subc, Op::madc);
  return operation;
}

std::optional<Operation> find_operation(const ptx::Opcode& opcode, unsigned results,
                                        unsigned sources) {
  static const VectorSet& best = best_vector_set();
  return find_operation(opcode, results, sources, best);
}

}  // namespace samebrot::isa
