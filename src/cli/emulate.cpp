// samebrot emulate: run a CUDA program's kernels with no GPU.
#include <memory>

#include "cli/command.hpp"
#include "launcher/launcher.hpp"
#include "samebrot/error.hpp"

namespace samebrot::cli {
namespace {

constexpr unsigned most_threads = 4096;

struct EmulateOptions {
  unsigned threads = 0;
  std::vector<std::string> words;
};

}  // namespace

Command add_emulate(CLI::App& program) {
  const auto options = std::make_shared<EmulateOptions>();
  CLI::App& parser =
      *program.add_subcommand("emulate", "Run a CUDA program's kernels with no GPU, bit for bit");
  parser.group("Kit")->allow_extras();
  parser.footer(
      "After the options comes: -- PROGRAM [ARG...]\n"
      "The program must link the shared CUDA runtime, and hold PTX. It, and whatever it starts,\n"
      "sees SAMEBROT_EMULATED=1 in the environment.\n"
      "\n"
      "Example:\n"
      "  samebrot emulate -- build/app --steps 100");
  parser.add_option("--threads", options->threads, "Threads that run kernels [one for each core]")
      ->type_name("N")
      ->check(CLI::Range(1U, most_threads).description(""));
  const auto run = [options, &parser]() -> ExitStatus {
    if (options->words.empty() || parser.remaining_size() != 0) {
      throw InputError("usage: samebrot emulate [--threads N] -- PROGRAM [ARG...]");
    }
    become(launcher::emulated(options->words, options->threads));
  };
  return {&parser, run, &options->words};
}

}  // namespace samebrot::cli
