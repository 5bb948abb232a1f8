// What ptxas's command line lets it do to arithmetic.
#pragma once

#include <string_view>

namespace samebrot::ptxas {

struct Options {
  /// Without it, ptxas neither fuses nor works anything out.
  bool optimises = true;
  bool fuses = true;
};

/// `arguments` are as a fatbin or a cubin records them, as in "-O 0 -arch sm_90 -fmad false".
Options read_options(std::string_view arguments);

}  // namespace samebrot::ptxas
