// The common forms of the instruction table, for LLVM. The others keep their own kernels.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/ir.hpp"
#include "isa/form.hpp"

namespace samebrot::compiler {

/// A register's bits, in the width of its bank.
struct Operand {
  Term bits;
  /// For a float's result: the same number, but with any NaN for a NaN, which costs less.
  std::optional<Term> number{};
};

struct Translated {
  std::vector<Operand> results;
  /// Where this holds, only the form's own kernel has the answer.
  std::optional<Term> doubt{};
  /// The same goes for a NaN, whose bits hang on the sources'. `passes_nan` if any NaN gives one.
  bool doubts_nan = false, passes_nan = false;
};

/// The sources have one count.
using Translation = Translated (*)(isa::Form form, std::span<const Operand> sources);

/// Null if it has none.
Translation translation_of(isa::Form form);
/// Whether its translation may have a doubt.
bool may_doubt(isa::Form form);

/// In floats.cpp, for a form that has a float among its types.
Translation float_translation_of(isa::Form form);

}  // namespace samebrot::compiler
