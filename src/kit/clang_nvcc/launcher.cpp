#include "launcher.hpp"

#include <algorithm>

#include "clang_flags.hpp"
#include "device_link.hpp"
#include "nvcc_command.hpp"
#include "ptx_corrections.hpp"
#include "relocatable.hpp"
#include "remedies.hpp"
#include "stand_ins.hpp"

namespace samebrot::clang_nvcc {
namespace {

std::string word_after(const Words& words, std::string_view option) {
  const auto at = std::find(words.begin(), words.end(), option);
  return words.end() - at > 1 ? at[1] : std::string();
}

bool is_stage(const std::string& word) { return is_one_of(word, {"-c", "-S", "-E"}); }

bool compiles(const Words& command) {
  return std::any_of(command.begin(), command.end(), is_stage);
}

// CMake's rules name it after the stage.
std::string source_of(const Words& command) {
  const auto stage = std::find_if(command.begin(), command.end(), is_stage);
  return stage == command.end() ? "" : word_after(command, *stage);
}

// A project's own rule that calls "the CUDA compiler" as it would call nvcc. CMake's rules name the
// toolkit when they compile, and no source when they link.
bool is_written_for_nvcc(const std::vector<Argument>& arguments, const Words& words) {
  if (!has_nvcc_option(arguments) || !flag_value(words, "--cuda-path").empty()) return false;
  return std::any_of(arguments.begin(), arguments.end(), [](const Argument& argument) {
    return argument.option == nullptr
               ? argument.words.back().ends_with(".cu")
               : is_one_of(argument.option->short_name, {"x", "dlink", "lib"});
  });
}

// clang's own words stay as they are, and nvcc's are replaced by words at the end.
Words translated(Session& session, const std::string& program, const Toolkit& toolkit,
                 const std::vector<Argument>& arguments) {
  Words words;
  for (const Argument& argument : arguments) {
    if (argument.option == nullptr) append(words, argument.words);
  }
  const bool is_cuda = compiles(words) && word_after(words, "-x") == "cuda";
  const Clang clang = is_cuda ? Clang::identify(program, words) : Clang();
  if (has_nvcc_option(arguments)) {
    const Request request = read_request(arguments, Dialect::clang);
    session.shows_steps = request.is_verbose;
    if (is_cuda) {
      append(words, architecture_flags(toolkit, request.device));
      append(words, kernel_flags(request.device, clang));
    }
    if (!request.standard.empty()) words.push_back("-std=" + request.standard);
    append(words, source_flags(request, is_cuda));
    if (!compiles(words)) {
      append(words, request.link);
      append(words, request.inputs);
    }
  }
  if (is_cuda) {
    complete_cuda_command(toolkit, clang, words);
    add_respelled_files(session, clang, toolkit, source_of(words), words);
  }
  return words;
}

void add_device_link(Session& session, const std::string& clang, const Toolkit& toolkit,
                     Words& command) {
  const auto first_object = std::find_if(
      command.begin(), command.end(),
      [](const std::string& word) { return is_object_file(word) || word.starts_with('@'); });
  if (first_object == command.end()) return;
  const DeviceLink device_link(command);
  if (!device_link.is_needed()) return;
  const Path object = session.temporary("device_link.o");
  device_link.write(session, toolkit, Clang::identify(clang, command), {}, object);
  command.insert(first_object, path_to_utf8(object));
}

}  // namespace

void launch(Session& session, const std::string& clang, const Toolkit& toolkit, Words command) {
  const auto compiler = std::find_if(command.begin(), command.end(), [&](const std::string& word) {
    std::error_code ignored;
    return word == clang ||
           std::filesystem::equivalent(path_from_utf8(word), path_from_utf8(clang), ignored);
  });
  const bool is_clang = compiler != command.end();
  const std::string program = is_clang ? *compiler : clang;  // As the command spells it.
  if (is_clang) {
    const Words words(compiler + 1, command.end());
    const std::vector<Argument> arguments = parse_arguments(words, Dialect::clang);
    if (is_written_for_nvcc(arguments, words)) {
      run_nvcc_request(session, toolkit, Clang::identify(clang, words), read_nvcc_request(words));
      return;
    }
    command.erase(compiler + 1, command.end());
    append(command, translated(session, clang, toolkit, arguments));
  }
  if (!compiles(command)) add_device_link(session, clang, toolkit, command);
  // A launcher may begin with NAME=value, which only a shell or env understands.
  if (command.front().find('=') < command.front().find_first_of("/\\")) {
    command.insert(command.begin(), "env");
  }
  const std::string output = word_after(command, "-o");
  if (makes_relocatable_object(command)) {
    compile_relocatable(session, Clang::identify(program, command), command, source_of(command),
                        output);
    return;
  }
  // Another compiler, such as the project's own for C++, needs nothing of ours.
  is_clang ? run_with_remedies(session, program, source_of(command), command)
           : session.run(command);
  if (has_word(command, "--cuda-device-only") && has_word(command, "-S")) {
    correct_ptx(path_from_utf8(output), Clang::identify(clang, command).rewrites);
  }
}

}  // namespace samebrot::clang_nvcc
