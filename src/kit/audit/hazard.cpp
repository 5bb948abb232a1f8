// Which instructions are hazards, and what to tell the user about each.
#include "audit/hazard.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "audit/words.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit {
namespace {

constexpr std::array<HazardText, 14> hazard_texts{{
    {"fusable", "may be fused",
     "without a rounding mode, ptxas or the driver may merge a multiply and an add into one fma, "
     "which rounds once where they round twice; it merges f32x2 instructions even with one",
     "link samebrot::portable, or pass --fmad=false (nvcc) or -ffp-contract=off (clang); in half "
     "precision or inline PTX, use the _rn intrinsic or write .rn; in place of f32x2, use scalars"},
    {"approximate", "is approximate",
     "PTX bounds the error of .approx and .full forms but does not fix their bits, and CUDA's "
     "maths functions differ from the host's and between toolkits",
     "drop fast-math, and use operator / and samebrot::cmath or samebrot/math.hpp in place of "
     "CUDA's maths functions "
     "and fast intrinsics; for sqrtf under clang, link samebrot::portable or call __fsqrt_rn"},
    {"flush-to-zero", "flushes subnormals",
     ".ftz reads and writes subnormal numbers as zero, while the host and other builds keep them",
     "drop fast-math, --ftz=true and -fgpu-flush-denormals-to-zero; if it comes from one of "
     "CUDA's maths functions, use samebrot/math.hpp"},
    {"atomic", "depends on thread order",
     "threads reach an atomic in any order, and floating-point results change with the order",
     "accumulate integers (fixed point), or store each thread's part and reduce in a fixed order"},
    {"tensor", "runs on tensor cores",
     "the order, width and rounding of a tensor core's sums differ between GPU generations",
     "use integer matrices, or samebrot::fma in a fixed order"},
    {"texture", "may filter a texture",
     "linear filtering interpolates in fixed point, by rules that PTX leaves to the GPU",
     "fetch with cudaFilterModePoint, interpolate in your own code, and mark the fetch with "
     "// samebrot-allow(texture)"},
    {"library", "is in a closed library",
     "its kernels and their order of arithmetic change with the library's version and the GPU, "
     "and "
     "cannot be audited",
     "use a kernel of your own, or mark the call with // samebrot-allow(library)"},
    {"race", "races", "nothing orders two accesses to the same bytes, and one of them writes",
     "put a barrier, a fence or a wait between them, or use atomics"},
    {"unwritten", "uses unwritten memory", "a GPU leaves there whatever was there before",
     "write the memory before it is read"},
    {"barrier", "is reached by only some threads",
     "all threads of a block that have not returned must reach the same __syncthreads()",
     "move the barrier out of the condition"},
    {"mask", "has a wrong mask",
     "a lane outside the mask of a warp's call may neither make it nor be read",
     "name all those lanes in the mask"},
    {"overrun", "leaves its array", "a shared or local array is accessed beyond its ends",
     "keep the index within the array"},
    {"host-access", "touches device memory", "the host crashes when it touches device memory",
     "copy with cudaMemcpy(), or use cudaMallocManaged()"},
    {"error", "stops the program", "an access is invalid, or a wait can never end",
     "correct the access or the wait that the message names"},
}};

using ptx::Modifier, ptx::Op, ptx::Type;

// ptxas fuses packed floats whatever rounding mode they state.
bool is_fusable(const ptx::Opcode& opcode) {
  return opcode.is(Op::add, Op::sub, Op::mul) && opcode.has_float() &&
         (!opcode.states_rounding() || opcode.type() == Type::f32x2);
}

// Integer products are exact.
bool is_floating_matrix_product(const ptx::Opcode& opcode) {
  if (opcode.is(Op::tcgen05_mma)) return !opcode.has(Modifier::kind_i8);
  return opcode.is(Op::mma, Op::wgmma) && opcode.has_float();
}

// Only a floating-point result at floating-point coordinates can be interpolated.
bool may_filter(const ptx::Opcode& opcode) {
  return opcode.is(Op::tex) && is_float(opcode.types[0]) && opcode.types[1] == Type::f32;
}

}  // namespace

const HazardText& describe(Hazard hazard) { return hazard_texts[static_cast<std::size_t>(hazard)]; }

std::set<Hazard> parse_hazards(std::string_view names) {
  std::set<Hazard> hazards;
  for (const std::string_view name : split(names, ',')) {
    const auto text = std::ranges::find(hazard_texts, name, &HazardText::name);
    if (text == hazard_texts.end()) {
      std::string message = std::string(name) + " is not one of the hazards:";
      for (const HazardText& known : hazard_texts) message.append(" ").append(known.name);
      throw InputError(message);
    }
    hazards.insert(static_cast<Hazard>(text - hazard_texts.begin()));
  }
  return hazards;
}

std::vector<Hazard> hazards_of(const ptx::Opcode& opcode) {
  std::vector<Hazard> hazards;
  if (is_fusable(opcode)) hazards.push_back(Hazard::fusable);
  // Many approximations exist only as .ftz, so their fix is the only one.
  if (opcode.has(Modifier::approx) || (opcode.is(Op::div) && opcode.has(Modifier::full))) {
    hazards.push_back(Hazard::approximate);
  } else if (opcode.has(Modifier::ftz)) {
    hazards.push_back(Hazard::flush_to_zero);
  }
  if ((opcode.is(Op::atom, Op::red, Op::remote_reduction) || opcode.has(Modifier::reduce)) &&
      opcode.has_float())
    hazards.push_back(Hazard::atomic);
  if (is_floating_matrix_product(opcode)) hazards.push_back(Hazard::tensor);
  if (may_filter(opcode)) hazards.push_back(Hazard::texture);
  return hazards;
}

bool is_half_precision(const ptx::Opcode& opcode) { return is_half(opcode.type()); }

}  // namespace samebrot::audit
