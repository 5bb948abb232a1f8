#include "nvcc_command.hpp"

#include <algorithm>
#include <cstdio>

#include "clang_flags.hpp"
#include "device_link.hpp"
#include "nvcc_macros.hpp"
#include "object_code.hpp"
#include "ptx_corrections.hpp"
#include "relocatable.hpp"
#include "remedies.hpp"
#include "stand_ins.hpp"

namespace samebrot::clang_nvcc {
namespace {

bool names_standard_output(const std::string& output) { return output.empty() || output == "-"; }

bool names_stream(const std::string& output) {
  return names_standard_output(output) || std::filesystem::is_other(path_from_utf8(output));
}

class NvccCommand {
 public:
  NvccCommand(Session& session, const Toolkit& toolkit, const Clang& clang, const Request& request)
      : session_(session), toolkit_(toolkit), clang_(clang), request_(request) {}

  void run() {
    if (request_.goal == Goal::version) {
      // Build scripts read the toolkit's version from nvcc's own lines.
      std::printf("clang-nvcc: clang %d (%s), with the toolkit of\n", clang_.version,
                  clang_.program.c_str());
      session_.run({toolkit_.program("nvcc"), "--version"});
    } else if (request_.goal == Goal::architecture_list) {
      session_.run({toolkit_.program("nvcc"), request_.goal_flag});
    } else if (request_.inputs.empty()) {
      throw InputError("no input files; see --help");
    } else if (request_.goal >= Goal::object) {
      translate_each();
    } else if (request_.goal == Goal::library) {
      archive(compile_all());
    } else if (request_.goal == Goal::device_link) {
      DeviceLink(with_link_flags(compile_all()))
          .write(session_, toolkit_, clang_, request_.nvlink,
                 path_from_utf8(output_or(std::string("a_dlink") + conventions().object_suffix)));
    } else {
      link(compile_all());
    }
  }

 private:
  // clang's name for it, or nothing if the input is for the linker.
  std::string language_of(const std::string& input) const {
    if (input.starts_with('-')) return "";
    const std::string extension = path_to_utf8(path_from_utf8(input).extension());
    if (is_one_of(extension, {".ptx", ".cubin", ".fatbin", ".gpu"})) {
      throw InputError(input + ": clang takes no device code as input; use ptxas or fatbinary");
    }
    if (is_object_file(input) || is_one_of(extension, {".a", ".lib", ".so", ".dll"})) return "";
    if (!request_.language.empty()) return request_.language == "cu" ? "cuda" : request_.language;
    if (extension == ".cu") return "cuda";
    if (extension == ".c") return "c";
    return is_one_of(extension, {".cc", ".cpp", ".cxx", ".C", ".c++"}) ? "c++" : "";
  }

  std::string output_or(const std::string& name) const {
    const Path output = path_from_utf8(request_.output.empty() ? name : request_.output);
    return path_to_utf8(path_from_utf8(request_.output_folder) / output);
  }

  Words cuda_flags() {
    DeviceRequest device = request_.device;
    const bool is_chosen = !device.architecture.empty() || !device.codes.empty() ||
                           !flag_value(request_.general, "--cuda-gpu-arch").empty() ||
                           !flag_value(request_.general, "--offload-arch").empty();
    if (!is_chosen) device.architecture = toolkit_.major_version() >= 13 ? "sm_75" : "sm_52";
    Words flags = {"--no-cuda-include-ptx=all"};
    append(flags, architecture_flags(toolkit_, device));
    append(flags, kernel_flags(device, clang_));
    return flags;
  }

  void compile(const std::string& source, const Words& stage, const std::string& output) {
    const std::string language = language_of(source);
    const bool is_cuda = language == "cuda";
    Words command;
    if (!request_.standard.empty() && language != "c")
      command.push_back("-std=" + request_.standard);
    if (is_cuda) append(command, cuda_flags());
    if (language == "c") append(command, old_c_flags());
    // Unoptimised, GCC 12 lets a function end without its `return`, where clang would trap.
    if (language == "c++") command.emplace_back("-fno-strict-return");
    append(command, source_flags(request_, is_cuda));
    append(command, toolkit_flags(toolkit_, clang_, is_cuda));
    if (is_cuda) {
      complete_cuda_command(toolkit_, clang_, command);
      add_respelled_files(session_, clang_, toolkit_, source, command);
    } else {
      add_nvcc_macros(toolkit_, clang_, command);
    }
    command.insert(command.begin(), clang_.program);
    append(command, stage);
    append(command, {"-x", language, source});
    if (!output.empty()) append(command, {"-o", output});
    if (is_cuda && makes_relocatable_object(command)) {
      compile_relocatable(session_, clang_, command, source, output);
    } else {
      run_with_remedies(session_, clang_.program, source, command);
    }
  }

  // Through a file, since clang may be run twice and PTX is corrected.
  void write_text(const std::string& source, const Words& stage, const std::string& output) {
    const Path named = path_from_utf8(output);
    const bool is_stream = names_stream(output);
    const Path file = is_stream ? session_.temporary("output") : named;
    compile(source, stage, path_to_utf8(file));
    if (session_.is_dry) return;
    if (request_.goal == Goal::ptx) correct_ptx(file, clang_.rewrites);
    if (names_standard_output(output)) {
      std::fputs(read_file(file).c_str(), stdout);
    } else if (is_stream) {
      write_file(named, read_file(file));
    }
  }

  void translate(const std::string& source) {
    const std::string stem = path_to_utf8(path_from_utf8(source).stem());
    const Goal goal = request_.goal;
    if (goal == Goal::object) {
      compile(source, {"-c"}, output_or(stem + conventions().object_suffix));
    } else if (goal == Goal::dependencies || goal == Goal::preprocessed) {
      Words stage = {"--cuda-host-only", request_.goal_flag};
      if (goal == Goal::dependencies && !request_.output_folder.empty()) {
        const Path object = path_from_utf8(request_.output_folder) / path_from_utf8(stem + ".o");
        append(stage, {"-MT", path_to_utf8(object)});
      }
      // With -MD, clang would name that file and its target after our temporary one.
      const auto asks = [&](const char* flag) {
        return std::ranges::any_of(request_.compile,
                                   [&](const std::string& word) { return word.starts_with(flag); });
      };
      if ((asks("-MD") || asks("-MMD")) && names_stream(request_.output)) {
        if (!asks("-MF")) append(stage, {"-MF", stem + ".d"});
        if (!asks("-MT")) append(stage, {"-MT", stem + ".o"});
      }
      write_text(source, stage, request_.output);
    } else if (language_of(source) != "cuda") {
      throw InputError(request_.goal_flag + " needs a CUDA source, not " + source);
    } else if (goal == Goal::ptx) {
      write_text(source, {"--cuda-device-only", "-S"}, output_or(stem + ".ptx"));
    } else if (goal == Goal::cubin) {
      compile(source, {"--cuda-device-only", "-c"}, output_or(stem + ".cubin"));
    } else {
      const Path object = session_.temporary("fatbin.o");
      compile(source, {"-c"}, path_to_utf8(object));
      if (session_.is_dry) return;
      const std::string bytes = read_file(object);
      const std::string_view found = first_fatbin(bytes);
      if (found.empty())
        throw InputError(source + " has no kernel or device variable for a fatbin");
      write_file(path_from_utf8(output_or(stem + ".fatbin")), found);
    }
  }

  void translate_each() {
    Words sources = request_.inputs;
    std::erase_if(sources, [&](const std::string& input) { return language_of(input).empty(); });
    if (sources.empty())
      throw InputError(request_.goal_flag + " needs a .cu, .cpp or .c file, or -x");
    if (sources.size() > 1 && !request_.output.empty()) {
      throw InputError("-o names one file, but " + request_.goal_flag + " has several sources");
    }
    for (const std::string& source : sources) translate(source);
  }

  // The inputs, with an object in the place of each source.
  Words compile_all() {
    Words inputs = request_.inputs;
    int count = 0;
    for (std::string& input : inputs) {
      if (language_of(input).empty()) continue;
      const std::string name =
          std::to_string(++count) + '-' + path_to_utf8(path_from_utf8(input).stem());
      const std::string object =
          path_to_utf8(session_.temporary(name + conventions().object_suffix));
      compile(input, {"-c"}, object);
      input = object;
    }
    return inputs;
  }

  void archive(const Words& inputs) {
    const std::string library = output_or(clang_.targets_windows() ? "a.lib" : "a.a");
    if (!session_.is_dry) std::filesystem::remove(path_from_utf8(library));
    Words command = {request_.archiver, "qcs"};
    append(command, request_.archive);
    command.push_back(library);
    std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(command), is_object_file);
    session_.run(command);
  }

  Words with_link_flags(const Words& inputs) const {
    Words arguments = request_.link;
    append(arguments, inputs);
    for (const std::string& folder : toolkit_.library_folders()) arguments.push_back("-L" + folder);
    return arguments;
  }

  Words runtime_libraries() const {
    if (request_.is_partial_link) return {};
    Words libraries;
    if (clang_.targets_mingw()) {
      Words folders;
      for (const std::string& flag : request_.link) {
        if (flag.starts_with("-L")) folders.push_back(flag.substr(2));
      }
      if (request_.runtime != "none") libraries = {path_to_utf8(toolkit_.windows_runtime(folders))};
      append(libraries, {"-static", "-pthread"});
      return libraries;
    }
    if (request_.has_device_runtime) libraries.emplace_back("-lcudadevrt");
    if (request_.runtime == "static") libraries.emplace_back("-lcudart_static");
    if (request_.runtime == "shared") libraries.emplace_back("-lcudart");
    if (!clang_.targets_windows()) append(libraries, {"-lrt", "-lpthread", "-ldl"});
    return libraries;
  }

  void link(Words inputs) {
    if (request_.links_device_code) {
      const DeviceLink device_link(with_link_flags(inputs));
      if (device_link.is_needed()) {
        const Path object = session_.temporary("device_link.o");
        device_link.write(session_, toolkit_, clang_, request_.nvlink, object);
        inputs.insert(inputs.begin(), path_to_utf8(object));
      }
    }
    // The runtime has other names with MinGW, and the static one must not get before the shared.
    std::erase_if(inputs, [&](const std::string& input) {
      if (input.ends_with("cudart_static") || input.ends_with("libcudart_static.a")) {
        return request_.runtime == "shared";
      }
      return clang_.targets_mingw() && is_one_of(input, {"-lcudart", "-Wl,-lcudart"});
    });
    const std::string program = output_or(clang_.targets_windows() ? "a.exe" : "a.out");
    Words command = {clang_.program, "-Qunused-arguments", "-o", program};
    // nvcc drops unused inline functions, so that <mpi.h>, for one, needs no -lmpi_cxx.
    if (!clang_.targets_windows() && !request_.is_partial_link) {
      command.emplace_back("-Wl,--gc-sections");
    }
    append(command, request_.general);
    append(command, request_.host);
    // With nvcc, the order of libraries does not matter.
    if (!clang_.targets_windows()) command.emplace_back("-Wl,--start-group");
    append(command, with_link_flags(inputs));
    append(command, runtime_libraries());
    if (!clang_.targets_windows()) command.emplace_back("-Wl,--end-group");
    run_with_remedies(session_, clang_.program, "", command);

    if (request_.goal != Goal::run) return;
    command = {path_to_utf8(std::filesystem::absolute(path_from_utf8(program)))};
    append(command, request_.run);
    session_.run(command);
  }

  Session& session_;
  const Toolkit& toolkit_;
  const Clang& clang_;
  const Request& request_;
};

}  // namespace

Request read_nvcc_request(const Words& words) {
  Words all = split_quoted(environment_variable("NVCC_PREPEND_FLAGS"));
  append(all, words);
  append(all, split_quoted(environment_variable("NVCC_APPEND_FLAGS")));
  return read_request(parse_arguments(all, Dialect::nvcc), Dialect::nvcc);
}

void run_nvcc_request(Session& session, const Toolkit& toolkit, const Clang& clang,
                      const Request& request) {
  session.shows_steps = request.is_verbose;
  session.is_dry = request.is_dry;
  NvccCommand(session, toolkit, clang, request).run();
}

}  // namespace samebrot::clang_nvcc
