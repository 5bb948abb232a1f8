// mma, wmma.mma and movmatrix: what a warp works out from the matrices in its registers.
#include <map>
#include <mutex>

#include "machine/families.hpp"
#include "machine/fragments.hpp"
#include "machine/warp.hpp"

namespace samebrot::machine {
namespace {

using ProductRule = isa::MatrixProduct::Rule;
using Role = Tiling::Role;

template <class Register>
void gather(const Fragment& fragment, std::byte* frame, const std::int32_t* at, isa::Bits* matrix) {
  const isa::Bits mask = isa::low_bits(fragment.bits);
  fragment.for_each([=](unsigned number, unsigned lane, unsigned shift, unsigned index) {
    matrix[index] = reinterpret_cast<const Register*>(frame + at[number])[lane] >> shift & mask;
  });
}

template <class Register>
void scatter(const Fragment& fragment, std::byte* frame, const std::int32_t* at,
             const isa::Bits* matrix) {
  fragment.for_each([=](unsigned number, unsigned lane, unsigned shift, unsigned index) {
    Register& bits = reinterpret_cast<Register*>(frame + at[number])[lane];
    bits = (shift == 0 ? 0 : bits) | static_cast<Register>(matrix[index] << shift);
  });
}

// Two bits place each stored unit among four. A unit is half of a register, or a byte of one whose
// elements are narrower.
void place_sparse(const FragmentProduct& product, const std::uint32_t* metadata, unsigned selector,
                  isa::Matrices& matrices) {
  const unsigned bits = product.of_a.bits, unit_bits = bits >= 16 ? 16 : 8;
  const unsigned lanes = product.k * bits / unit_bits / 8;
  for (unsigned row = 0; row < product.m; ++row) {
    const std::uint32_t* words = metadata + (row % 8 * 4 + selector * lanes % 4);
    for (unsigned column = 0; column < product.k; ++column) {
      const unsigned unit = column * bits / unit_bits;
      const std::uint32_t pair = bits >= 16 ? words[unit / 8] >> (row / 8 * 16 + unit % 8 * 2)
                                            : words[unit / 16 * 2 + row / 8] >> (unit % 16 * 2);
      const unsigned dense = unit / 2 * 4 + pair % 4;
      matrices.partners[row * product.k + column] =
          static_cast<std::uint8_t>(dense * unit_bits / bits + (bits == 4 ? column % 2 : 0));
    }
  }
}

// `displacement` is a sparse product's selector.
bool multiply_fragments(Warp& warp, const Step& step, Mask /*lanes*/) {
  const FragmentProduct& product = *product_of(step);
  std::byte* const frame = warp.frame->registers();
  const std::int32_t* const results = operands_of(*warp.frame->routine, step).data();
  const std::int32_t* next = results + step.results;
  const bool is_wide = product.d == Type::f64;
  isa::Matrices matrices;
  for (const auto& [fragment, matrix] : {std::pair(&product.of_a, matrices.a.data()),
                                         {&product.of_b, matrices.b.data()},
                                         {&product.of_c, matrices.sums.data()}}) {
    (is_wide ? gather<std::uint64_t> : gather<std::uint32_t>)(*fragment, frame, next, matrix);
    next += fragment->registers;
  }
  matrices.rows_of_b = product.is_sparse ? 2 * product.k : product.k;
  if (product.is_sparse) {
    place_sparse(product, reinterpret_cast<const std::uint32_t*>(frame + *next),
                 static_cast<unsigned>(step.displacement), matrices);
  } else {
    for (unsigned index = 0; index < product.m * product.k; ++index)
      matrices.partners[index] = static_cast<std::uint8_t>(index & (product.k - 1));
  }
  if (product.k != 0) isa::multiply(product, matrices);
  (is_wide ? scatter<std::uint64_t> : scatter<std::uint32_t>)(product.of_d, frame, results,
                                                              matrices.sums.data());
  return true;
}

// m8n8k4 of halves is four products, one for each pair of four lanes. They lie along the diagonal
// of a larger one.
Fragment fragment_of_quarters(Role role, Type type, bool is_by_columns) {
  Fragment fragment;
  const unsigned elements = role == Role::c ? 8 : 4;
  fragment.bits = width(type);
  fragment.registers = elements * fragment.bits / 32;
  for (unsigned element = 0; element < elements; ++element) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const unsigned corner = lane / 4 % 4 * 8, half = corner + lane / 16 * 4;
      auto [row, column] =
          is_by_columns ? std::pair(element, lane % 4) : std::pair(lane % 4, element);
      if (type == Type::f32) {
        row = lane % 2 + (element & 2);
        column = (element & 5) + (lane & 2);
      }
      fragment.indices.push_back(
          static_cast<std::uint16_t>(role == Role::a   ? (half + row) * 4 + column
                                     : role == Role::b ? row * 32 + half + column
                                                       : (half + row) * 32 + corner + column));
    }
  }
  return fragment;
}

void choose_rule(const ptx::Opcode& opcode, FragmentProduct& product) {
  if (product.a == Type::f64) {
    ptx::Mnemonic fma{Op::fma, {Type::f64}};
    for (const Modifier mode : {Modifier::rn, Modifier::rz, Modifier::rm, Modifier::rp})
      fma.modifiers.set(mode,
                        opcode.has(mode) || (mode == Modifier::rn && !opcode.states_rounding()));
    product.rule = ProductRule::doubles;
    product.fma = isa::find_operation(ptx::opcode_of(fma), 1, 3).value();
  } else if (!is_float(product.a)) {
    product.rule = opcode.has(Modifier::xor_) ? ProductRule::bit_xor : ProductRule::integers;
  } else if (width(product.a) == 8 && opcode.is(Op::mma)) {
    product.rule = ProductRule::through_halves;
  }
  product.saturates = opcode.has(Modifier::satfinite);
  // wmma's m16n16k8 is made of products four deep.
  product.block = product.a == Type::tf32 && product.n == 16 ? 4 : product.k;
}

FragmentProduct describe_product(const ptx::Opcode& opcode, ptx::Shape shape) {
  FragmentProduct product;
  if (opcode.is(Op::movmatrix)) {
    Tiling tiling(Role::c, {8, 8, 0}, Type::b16);
    product.of_c = Fragment(tiling);
    tiling.has_columns = true;
    product.of_d = Fragment(tiling);
    return product;
  }
  // wmma does not name halves as factors, nor wgmma its C.
  const auto [first, second, third, fourth] = opcode.types;
  product.d = first;
  product.a = third == Type::none ? Type::f16 : second;
  product.b = third == Type::none ? Type::f16 : third;
  product.c = third == Type::none ? second : fourth == Type::none ? first : fourth;
  product.is_sparse = opcode.has(Modifier::sp, Modifier::sp_ordered_metadata);
  if (product.a == Type::f16 && shape.k == 4) {
    product.m = product.n = 32;
    product.k = 4;
    product.rule = ProductRule::one_by_one;
    product.of_a = fragment_of_quarters(Role::a, product.a, shape.is_by_columns[0]);
    product.of_b = fragment_of_quarters(Role::b, product.b, shape.is_by_columns[1]);
    product.of_c = fragment_of_quarters(Role::c, product.c, false);
    product.of_d = fragment_of_quarters(Role::c, product.d, false);
    return product;
  }
  product.of_b = Fragment({Role::b, shape, product.b});
  if (product.is_sparse) shape.k /= 2;
  product.of_a = Fragment({Role::a, shape, product.a});
  product.of_c = Fragment({Role::c, shape, product.c});
  product.of_d = Fragment({Role::c, shape, product.d});
  product.m = shape.m;
  product.n = shape.n;
  product.k = shape.k;
  choose_rule(opcode, product);
  return product;
}

// ptxas refuses any other, but need not have seen this PTX.
bool is_known_shape(const ptx::Opcode& opcode, const ptx::Shape& shape) {
  const unsigned bits = opcode.types[2] == Type::none ? 16 : width(opcode.types[1]);
  const unsigned stored =
      shape.k * bits / (opcode.has(Modifier::sp, Modifier::sp_ordered_metadata) ? 2 : 1);
  if (opcode.types[2] != Type::none && width(opcode.types[2]) != bits) return false;
  if (bits == 64) return is_one_of(shape.m, 8, 16) && shape.n == 8 && is_one_of(shape.k, 4, 8, 16);
  if (shape.m == 8 && shape.n == 8) return stored == (bits == 16 ? 64 : 128);
  return is_one_of(stored, 128U, 256U) && is_one_of(shape.n, 8, 16, 32) &&
         (shape.m * shape.n == 256 || (shape.m == 16 && shape.n == 8)) &&
         (bits != 8 || !opcode.has_float() || shape.m * shape.n == 128);
}

/// They last as long as their opcodes.
const FragmentProduct& find_product(const ptx::Opcode& opcode, const ptx::Shape& shape,
                                    bool negates) {
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<std::pair<const ptx::Opcode*, bool>, FragmentProduct>;
  if (!opcode.is(Op::movmatrix) && !is_known_shape(opcode, shape)) throw Unsupported{};
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace({&opcode, negates});
  if (is_new) (entry->second = describe_product(opcode, shape)).negates = negates;
  return entry->second;
}

}  // namespace

const FragmentProduct* product_of(const Step& step) {
  if (step.kind != Step::Kind::act || step.act != multiply_fragments) return nullptr;
  return reinterpret_cast<const FragmentProduct*>(pointer_to(step.detail));
}

void add_product(Builder& builder, const ptx::Shape& shape, const Values& d, Values sources) {
  const bool negates =
      builder.has("sign_a") && builder.operand("sign_a").bits != builder.operand("sign_b").bits;
  const FragmentProduct& product = find_product(*builder.instruction().opcode, shape, negates);
  if (d.size() != product.of_d.registers ||
      sources.size() != product.of_a.registers + product.of_b.registers + product.of_c.registers)
    builder.fail("its operands do not fit its shape");
  if (product.is_sparse) sources.push_back(builder.value("metadata"));
  builder.act(multiply_fragments, d, sources, reinterpret_cast<std::uintptr_t>(&product))
      .displacement =
      product.is_sparse ? static_cast<std::int64_t>(builder.operand("selector").bits) : 0;
}

bool decode_matrix_product(Builder& builder, const ptx::Opcode& opcode) {
  if (!opcode.is(Op::mma, Op::movmatrix)) return false;
  const FragmentProduct& product = find_product(opcode, opcode.shape, false);
  const Type type = product.d == Type::f64 ? Type::f64 : b32;
  gather_warp(builder, false);
  Values sources;
  const auto take = [&](const char* name, const Fragment& fragment) {
    // wmma repeats its halves, to fill eight registers.
    const Values parts = builder.values(name, type);
    sources.insert(sources.end(), parts.begin(),
                   parts.begin() + std::min<std::ptrdiff_t>(std::ssize(parts), fragment.registers));
  };
  take("a", product.of_a);
  take("b", product.of_b);
  take("c", product.of_c);
  add_product(builder, opcode.shape, builder.values("d", type), sources);
  return true;
}

}  // namespace samebrot::machine
