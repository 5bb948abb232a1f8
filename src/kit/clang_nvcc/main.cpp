// clang-nvcc: takes nvcc's command line, and drives clang.
#include <cstdio>

#include "launcher.hpp"
#include "nvcc_command.hpp"
#include "ptx_corrections.hpp"

namespace samebrot::clang_nvcc {
namespace {

void print_help() {
  std::puts(
      "Usage: clang-nvcc [nvcc's options] FILE...\n\n"
      "Builds with clang what nvcc would build, with nvcc's defaults. -v shows the commands.\n"
      "Options that nvcc does not have go to clang. SAMEBROT_CLANG names the clang++ to use,\n"
      "and CUDAToolkit_ROOT or --cuda-path=FOLDER the toolkit. --list-rewrites shows what is\n"
      "corrected for that clang, and SAMEBROT_SKIP_REWRITES=NAME,... leaves some of it out.\n");
  for (const Option& option : nvcc_options()) {
    const std::string names =
        "--" + std::string(option.name) + " (-" + std::string(option.short_name) + ")";
    std::string fate = option.treatment == Treatment::ignored ? "ignored" : "translated";
    if (option.treatment == Treatment::refused) fate = "refused: " + std::string(option.text);
    std::printf("%-52s %s\n", names.c_str(), fate.c_str());
  }
}

void print_rewrites(const Clang& clang) {
  for (const KnownRewrite& known : known_rewrites()) {
    std::printf("%-22s %s\n", std::string(known.name).c_str(),
                clang.needs(known.rewrite) ? "made" : "not made");
  }
}

void run_command_line(const Words& words) {
  Session session;
  if (!words.empty() && words.front() == "--launch") {
    if (words.size() < 4) throw InputError("usage: clang-nvcc --launch CLANG TOOLKIT COMMAND...");
    launch(session, words[1], Toolkit(path_from_utf8(words[2])), {words.begin() + 3, words.end()});
    return;
  }
  if (!flag_value(words, as_ptxas).empty()) {
    correct_and_assemble(session, words);
    return;
  }
  const Request request = read_nvcc_request(words);
  if (request.goal == Goal::help) {
    print_help();
    return;
  }
  const Toolkit toolkit = Toolkit::find(flag_value(request.general, "--cuda-path"));
  const Clang clang = Clang::find(toolkit, request.compiler, request.general);
  if (has_word(words, "--list-rewrites")) {
    print_rewrites(clang);
  } else {
    run_nvcc_request(session, toolkit, clang, request);
  }
}

}  // namespace
}  // namespace samebrot::clang_nvcc

int main(int argc, char** argv) {
  namespace clang_nvcc = samebrot::clang_nvcc;
  try {
    clang_nvcc::run_command_line(samebrot::own_arguments(argc, argv));
    return 0;
  } catch (const clang_nvcc::StepFailed& failure) {
    return failure.status;
  } catch (const samebrot::InputError& refusal) {
    std::fprintf(stderr, "clang-nvcc: %s\n", refusal.what());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clang-nvcc: %s\n", error.what());
    return 3;
  }
}
