#include "ptxas/options.hpp"

#include <algorithm>
#include <sstream>
#include <string>

#include "ptx/type.hpp"

namespace samebrot::ptxas {

Options read_options(std::string_view arguments) {
  std::string text(arguments);
  std::ranges::replace(text, '=', ' ');
  std::istringstream words(text);
  std::string level = "3", haste = "0", fmad = "true";
  bool debugs = false;
  for (std::string word; words >> word;) {
    const std::string_view option = word;
    if (ptx::is_one_of(option, "-fmad", "--fmad")) {
      words >> fmad;
    } else if (ptx::is_one_of(option, "-O", "--opt-level")) {
      words >> level;
    } else if (ptx::is_one_of(option, "-Ofc", "--Ofast-compile")) {
      words >> haste;
    } else if (word.starts_with("-O")) {
      level = word.substr(2);
    } else if (ptx::is_one_of(option, "-g", "--device-debug")) {
      debugs = true;
    }
  }
  return {.optimises = level != "0" && haste != "max" && !debugs, .fuses = fmad != "false"};
}

}  // namespace samebrot::ptxas
