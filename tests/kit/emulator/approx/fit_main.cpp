// Prints what is committed about a GPU, from the GPU in this machine.
#include <fmt/format.h>

#include <exception>
#include <string_view>

#include "fit.hpp"
#include "gpu.hpp"

namespace samebrot::approx::test {
namespace {

void print_digests(std::string_view opcode) {
  fmt::print("    {{\"{}\", {:#018x}, {:#018x}}},\n", opcode,
             compare_on_gpu(opcode, Coverage::sample).digest,
             compare_on_gpu(opcode, Coverage::full).digest);
}

int run(std::string_view command) {
  if (command == "segments") {
    fmt::print("{}", fit_segments(measure_on_gpu));
  } else if (command == "digests") {
    for (const std::string_view opcode : modelled_opcodes) print_digests(opcode);
  } else {
    fmt::print(stderr,
               "usage: approx_fit segments   prints src/kit/emulator/approx/segments.hpp\n"
               "       approx_fit digests    prints the rows of digests.hpp\n");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace samebrot::approx::test

int main(int argc, char** argv) {
  try {
    return samebrot::approx::test::run(argc == 2 ? argv[1] : "");
  } catch (const std::exception& error) {
    fmt::print(stderr, "approx_fit: {}\n", error.what());
    return 3;
  }
}
