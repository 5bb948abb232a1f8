// The flags that say what machine the emulator is.
#pragma once

#include "cli/command.hpp"
#include "launcher/launcher.hpp"

namespace samebrot::cli {

inline void add_hardware_flags(CLI::App& parser, launcher::Hardware& hardware) {
  parser.add_option("--threads", hardware.threads, "Threads of the emulator [one for each core]")
      ->type_name("N")
      ->check(CLI::Range(1U, 4096U).description(""));
  parser.add_option("--gpus", hardware.gpus, "GPUs that the emulator shows, up to 16 [1]")
      ->type_name("N")
      ->check(CLI::Range(1U, 16U).description(""));
}

}  // namespace samebrot::cli
