// Which of a fatbin's images an H100 would run, and the PTX that says what that code does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "binary/cubin.hpp"
#include "binary/fatbin.hpp"

namespace samebrot::device {

struct CardCode {
  /// The machine code that the card would load. Without it, the driver compiles the PTX.
  std::optional<fatbin::Cubin> cubin;
  /// One for each object that has any.
  std::vector<fatbin::Image> ptx;
  /// For each of those, what ptxas was given, or what the driver would give it.
  std::vector<std::string> ptxas_options;
  /// Whether the objects were linked, for separable compilation.
  bool is_linked = false;
  /// For machine code that the card would run, whose PTX is not there: the number and suffix of
  /// that PTX, as in "90a".
  std::optional<std::string> missing_ptx;
  /// For an object with nothing for this card: what it has, as in "sm_120".
  std::optional<std::string> foreign;
};

/// `wrapper` is the argument of __cudaRegisterFatBinary.
CardCode choose_code(const void* wrapper);
/// Adds what the card would take of one object.
void add_object(const fatbin::Fatbin& images, CardCode& code);
/// That of the toolkit which made it, as in 13000, or 0 if it does not show.
int release_of(const CardCode& code);

}  // namespace samebrot::device
