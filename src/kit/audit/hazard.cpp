// Which instructions are hazards, and what to tell the user about each.
#include "audit/hazard.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>

#include "samebrot/error.hpp"

namespace samebrot::audit {
namespace {

constexpr std::array<HazardText, 5> hazard_texts{{
    {"fusable", "may be fused",
     "without a rounding mode, ptxas or the driver may merge a multiply and an add into one fma, "
     "which rounds once where they round twice",
     "link samebrot::portable, or pass --fmad=false (nvcc) or -ffp-contract=off (clang); in half "
     "precision or inline PTX, use the _rn intrinsic or write .rn"},
    {"approximate", "is approximate",
     "PTX bounds the error of .approx and .full forms but does not fix their bits",
     "drop fast-math, and use operator / and samebrot/math.hpp in site of CUDA's maths functions "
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
}};

using Words = std::initializer_list<std::string_view>;

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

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
  if (parts.is({"add", "sub", "mul"}) && is_floating(parts) &&
      !parts.has({"rn", "rz", "rm", "rp"})) {
    hazards.push_back(Hazard::fusable);
  }
  // Many approximations exist only as .ftz, so their cure is the only one.
  if (parts.has({"approx"}) || (parts.is({"div"}) && parts.has({"full"}))) {
    hazards.push_back(Hazard::approximate);
  } else if (parts.has({"ftz"})) {
    hazards.push_back(Hazard::flush_to_zero);
  }
  if (is_reduction(parts) && is_floating(parts)) hazards.push_back(Hazard::atomic);
  if (is_floating_matrix_product(parts)) hazards.push_back(Hazard::tensor);
  return hazards;
}

}  // namespace samebrot::audit
