#include "isa/operation.hpp"

#include <algorithm>

#include "isa/opcode.hpp"
#include "isa/vector_sets.hpp"

namespace samebrot::isa {
namespace {

std::optional<Operation> decode_number(Opcode& opcode) {
  return is_float(opcode.form.type) ? decode_float(opcode) : decode_integer(opcode);
}

struct Family {
  std::string_view name;
  Op op;
  Decoder* decode;
};

constexpr Family families[] = {
    {"abs", Op::abs, decode_number},
    {"add", Op::add, decode_number},
    {"addc", Op::addc, decode_carry},
    {"and", Op::bit_and, decode_logic},
    {"bfe", Op::bfe, decode_bit_field},
    {"bfi", Op::bfi, decode_bit_field},
    {"bfind", Op::bfind, decode_bit_field},
    {"bmsk", Op::bmsk, decode_bit_field},
    {"brev", Op::brev, decode_bit_field},
    {"clz", Op::clz, decode_bit_field},
    {"cnot", Op::cnot, decode_logic},
    {"copysign", Op::copysign, decode_selection},
    {"cos", Op::approximate, decode_approximation},
    {"cvt", Op::cvt, decode_conversion},
    {"div", Op::div, decode_number},
    {"dp2a", Op::dp2a, decode_dot_product},
    {"dp4a", Op::dp4a, decode_dot_product},
    {"ex2", Op::approximate, decode_approximation},
    {"fma", Op::fma, decode_float},
    {"fns", Op::fns, decode_bit_field},
    {"lg2", Op::approximate, decode_approximation},
    {"lop3", Op::lop3, decode_logic},
    {"mad", Op::mad, decode_number},
    {"mad24", Op::mad24, decode_integer},
    {"madc", Op::madc, decode_carry},
    {"max", Op::max, decode_number},
    {"min", Op::min, decode_number},
    {"mov", Op::mov, decode_move},
    {"mul", Op::mul, decode_number},
    {"mul24", Op::mul24, decode_integer},
    {"neg", Op::neg, decode_number},
    {"not", Op::bit_not, decode_logic},
    {"or", Op::bit_or, decode_logic},
    {"popc", Op::popc, decode_bit_field},
    {"prmt", Op::prmt, decode_shift},
    {"rcp", Op::rcp, decode_float},
    {"rem", Op::rem, decode_integer},
    {"rsqrt", Op::approximate, decode_approximation},
    {"sad", Op::sad, decode_integer},
    {"selp", Op::selp, decode_selection},
    {"set", Op::set, decode_comparison},
    {"setp", Op::setp, decode_comparison},
    {"shf", Op::shf, decode_shift},
    {"shl", Op::shl, decode_shift},
    {"shr", Op::shr, decode_shift},
    {"sin", Op::approximate, decode_approximation},
    {"slct", Op::slct, decode_selection},
    {"sqrt", Op::sqrt, decode_float},
    {"sub", Op::sub, decode_number},
    {"subc", Op::subc, decode_carry},
    {"szext", Op::szext, decode_bit_field},
    {"tanh", Op::approximate, decode_approximation},
    {"testp", Op::testp, decode_test},
    {"vabsdiff", Op::video, decode_video},
    {"vabsdiff2", Op::video, decode_video},
    {"vabsdiff4", Op::video, decode_video},
    {"vadd", Op::video, decode_video},
    {"vadd2", Op::video, decode_video},
    {"vadd4", Op::video, decode_video},
    {"vavrg2", Op::video, decode_video},
    {"vavrg4", Op::video, decode_video},
    {"vmad", Op::video, decode_video},
    {"vmax", Op::video, decode_video},
    {"vmax2", Op::video, decode_video},
    {"vmax4", Op::video, decode_video},
    {"vmin", Op::video, decode_video},
    {"vmin2", Op::video, decode_video},
    {"vmin4", Op::video, decode_video},
    {"vset", Op::video, decode_video},
    {"vset2", Op::video, decode_video},
    {"vset4", Op::video, decode_video},
    {"vshl", Op::video, decode_video},
    {"vshr", Op::video, decode_video},
    {"vsub", Op::video, decode_video},
    {"vsub2", Op::video, decode_video},
    {"vsub4", Op::video, decode_video},
    {"xor", Op::bit_xor, decode_logic},
};
static_assert(std::ranges::is_sorted(families, {}, &Family::name));

}  // namespace

std::optional<Operation> find_operation(std::string_view opcode, unsigned results, unsigned sources,
                                        VectorSet vector_set) {
  Opcode read(opcode, results, sources);
  const std::string_view name = read.name();
  const Family* const family = std::ranges::lower_bound(families, name, {}, &Family::name);
  if (family == std::end(families) || family->name != name) return {};
  read.form.op = family->op;
  std::optional<Operation> operation = family->decode(read);
  if (!operation || !read.is_used_up() || operation->results.size() != results ||
      operation->sources.size() != sources) {
    return {};
  }
  if (const Kernel kernel = vector_set(read.form)) operation->run = kernel;
  return operation;
}

std::optional<Operation> find_operation(std::string_view opcode, unsigned results,
                                        unsigned sources) {
  static const VectorSet best = best_vector_set();
  return find_operation(opcode, results, sources, best);
}

std::vector<std::string_view> known_families() {
  std::vector<std::string_view> names;
  for (const Family& family : families) names.push_back(family.name);
  return names;
}

}  // namespace samebrot::isa
