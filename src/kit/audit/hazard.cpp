// Which instructions are hazards, and what to tell the user about each.
#include "audit/hazard.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>

#include "audit/words.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit {
namespace {

constexpr std::array<HazardText, 7> hazard_texts{{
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
     "the order, width and rounding of a tensor core's sums differ between generations of card",
     "use integer matrices, or samebrot::fma in a fixed order"},
    {"texture", "may filter a texture",
     "linear filtering interpolates in fixed point, by rules that PTX leaves to the card",
     "fetch with cudaFilterModePoint, interpolate in your own code, and mark the fetch with "
     "// samebrot-allow(texture)"},
    {"library", "is in a closed library",
     "its kernels and their order of arithmetic change with the library's version and the card, "
     "and "
     "cannot be audited",
     "use a kernel of your own, or mark the call with // samebrot-allow(library)"},
}};

using Words = std::initializer_list<std::string_view>;

class Instruction {
 public:
  explicit Instruction(std::string_view text) : parts_(split(text, '.')) {}

  [[nodiscard]] bool is(Words opcodes) const {
    return std::ranges::find(opcodes, parts_.front()) != opcodes.end();
  }

  [[nodiscard]] bool has(Words modifiers) const {
    return std::find_first_of(parts_.begin() + 1, parts_.end(), modifiers.begin(),
                              modifiers.end()) != parts_.end();
  }

  /// Counted from the last, which is 0.
  [[nodiscard]] std::string_view type(std::size_t place) const {
    return place + 1 < parts_.size() ? parts_[parts_.size() - 1 - place] : std::string_view();
  }

 private:
  std::vector<std::string_view> parts_;
};

bool is_floating(const Instruction& instruction) {
  return instruction.has({"f16", "f16x2", "bf16", "bf16x2", "f32", "f32x2", "f64", "e4m3", "e4m3x2",
                          "e4m3x4", "e5m2", "e5m2x2", "e5m2x4"});
}

bool is_reduction(const Instruction& instruction) {
  return instruction.is({"atom", "red"}) ||
         (instruction.is({"multimem", "cp"}) && instruction.has({"red", "ld_reduce", "reduce"}));
}

// Integer products are exact, and loads and stores do no arithmetic.
bool is_floating_matrix_product(const Instruction& instruction) {
  if (instruction.is({"tcgen05"})) {
    return instruction.has({"mma"}) && !instruction.has({"kind::i8"});
  }
  return (instruction.is({"mma"}) || instruction.has({"mma", "mma_async"})) &&
         is_floating(instruction);
}

// ptxas fuses packed floats whatever rounding mode they state.
bool is_fusable(const Instruction& instruction) {
  return instruction.is({"add", "sub", "mul"}) && is_floating(instruction) &&
         (!instruction.has({"rn", "rz", "rm", "rp"}) || instruction.has({"f32x2"}));
}

// Only a floating-point result at floating-point coordinates can be interpolated.
bool may_filter(const Instruction& instruction) {
  return instruction.is({"tex"}) && instruction.type(0) == "f32" &&
         instruction.type(1).starts_with('f');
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

std::vector<Hazard> hazards_of(std::string_view instruction) {
  const Instruction parts(instruction);
  std::vector<Hazard> hazards;
  if (is_fusable(parts)) hazards.push_back(Hazard::fusable);
  // Many approximations exist only as .ftz, so their cure is the only one.
  if (parts.has({"approx"}) || (parts.is({"div"}) && parts.has({"full"}))) {
    hazards.push_back(Hazard::approximate);
  } else if (parts.has({"ftz"})) {
    hazards.push_back(Hazard::flush_to_zero);
  }
  if (is_reduction(parts) && is_floating(parts)) hazards.push_back(Hazard::atomic);
  if (is_floating_matrix_product(parts)) hazards.push_back(Hazard::tensor);
  if (may_filter(parts)) hazards.push_back(Hazard::texture);
  return hazards;
}

bool is_half_precision(std::string_view instruction) {
  const Instruction parts(instruction);
  return parts.has({"f16", "f16x2", "bf16", "bf16x2"}) && !parts.has({"f32"});
}

}  // namespace samebrot::audit
