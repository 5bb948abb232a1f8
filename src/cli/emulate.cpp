// samebrot emulate: run a CUDA program's kernels with no GPU.
#include <chrono>
#include <cstdio>
#include <future>
#include <memory>

#include "cli/command.hpp"
#include "cli/hardware_flags.hpp"
#include "cli/hazard_flags.hpp"
#include "hazards/mailbox.hpp"
#include "launcher/launcher.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

struct EmulateOptions {
  launcher::Hardware hardware;
  std::vector<std::string> words;
  hazards::Options hazards;
  HazardFlags hazard_flags;
};

bool is_error(const hazards::Found& found) { return found.hazard == hazards::Hazard::error; }

void print_hazard(const hazards::Found& found, const std::string& command) {
  const bool is_wrapped = path_from_utf8(found.program).stem() != path_from_utf8(command).stem();
  // The program has told of an error itself, and only a wrapper can have hidden that.
  if (is_error(found) && !is_wrapped) return;
  std::string text;
  for (const std::string& line : found.lines)
    text += (text.empty() ? "samebrot: " : "  ") + line + '\n';
  if (is_wrapped) text += "  in a run of " + printable(found.program) + '\n';
  std::fputs(text.c_str(), stderr);
}

// This process stays, since a wrapper may hide both what the program prints and how it ends.
ChildEnding run_with_checks(EmulateOptions& options) {
  constexpr std::chrono::milliseconds between_looks{200};
  options.hazard_flags.open_report();
  options.hazards.allowed.insert(hazards::Hazard::atomic);
  const hazards::Mailbox mailbox;
  hazards::Reader reader(options.hazards);
  std::vector<hazards::Found> all;
  const auto look = [&] {
    for (hazards::Found& found : reader.read_new(mailbox.path))
      print_hazard(all.emplace_back(std::move(found)), options.words.front());
  };
  ChildEnding ending;
  {
    std::future<void> looker;
    // Its end, which comes first, stops the looker.
    std::promise<void> running;
    looker = std::async(std::launch::async, [&look, between_looks, ended = running.get_future()] {
      while (ended.wait_for(between_looks) == std::future_status::timeout) look();
    });
    ending = stand_in_for(
        launcher::emulated(options.words, options.hardware, options.hazards.for_run(mailbox.path)));
  }
  look();
  options.hazard_flags.write_report(all);
  // After an error, a status that tells of failure stands.
  if (ending.status != 0 || ending.signal != 0) std::erase_if(all, is_error);
  return all.empty() || ending.was_asked_for
             ? ending
             : ChildEnding{static_cast<unsigned>(ExitStatus::different)};
}

}  // namespace

Command add_emulate(CLI::App& program) {
  const auto options = std::make_shared<EmulateOptions>();
  CLI::App& parser =
      *program.add_subcommand("emulate", "Run a CUDA program's kernels with no GPU, bit for bit");
  parser.group("Kit")->allow_extras();
  parser.footer(
      "After the options comes: -- PROGRAM [ARG...]\n"
      "The program must link the shared CUDA runtime, and hold PTX. It, and whatever it starts,\n"
      "sees SAMEBROT_EMULATED=1 in the environment. The exit status is 1 if there is a hazard.\n"
      "\n"
      "Example:\n"
      "  samebrot emulate -- build/app --steps 100");
  add_hardware_flags(parser, options->hardware);
  options->hazard_flags.add_to(parser, options->hazards);
  const auto run = [options, &parser]() -> ExitStatus {
    if (options->words.empty() || parser.remaining_size() != 0) {
      throw InputError("usage: samebrot emulate [OPTIONS] -- PROGRAM [ARG...]");
    }
    if (!options->hazards.checks) become(launcher::emulated(options->words, options->hardware, {}));
    end_like(run_with_checks(*options));
  };
  return {&parser, run, &options->words};
}

}  // namespace samebrot::cli
