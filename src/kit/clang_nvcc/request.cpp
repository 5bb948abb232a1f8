#include "request.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace samebrot::clang_nvcc {
namespace {

const std::string& choice(const Argument& argument,
                          std::initializer_list<std::string_view> choices) {
  if (is_one_of(argument.value, choices)) return argument.value;
  std::string list;
  for (const std::string_view allowed : choices) list.append(list.empty() ? "" : ", ") += allowed;
  throw InputError("--" + std::string(argument.option->name) + " takes " + list + ", not '" +
                   argument.value + "'");
}

bool truth(const Argument& argument) {
  return is_one_of(choice(argument, {"true", "false", "1", "0"}), {"true", "1"});
}

// nvcc cuts these at commas, and the shell that it starts cuts them at spaces.
Words passed_on(const Argument& argument) { return split_quoted(argument.value, ", \t"); }

void add_each(Words& flags, const std::string& name, const Words& values) {
  for (const std::string& value : values) append(flags, {name, value});
}

// -DA,B defines two macros. Any other comma belongs to the value.
Words macro_definitions(const std::string& list) {
  Words macros(1);
  const bool is_plain = list.find_first_of("\"'({<") == std::string::npos;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const auto next = static_cast<unsigned char>(list[i + 1]);
    if (list[i] == '\\' && next == ',') {
      macros.back() += list[++i];
    } else if (list[i] == ',' && is_plain && (std::isalpha(next) != 0 || next == '_')) {
      macros.emplace_back();
    } else {
      macros.back() += list[i];
    }
  }
  return macros;
}

// Visual C++'s options that decide what is built. Its others concern only cl.exe.
std::string from_visual_cpp(const std::string& option) {
  const std::string name = option.substr(1);
  if (starts_with_any(name, {"D", "U", "I"}) || name == "O2") return '-' + name;
  if (name.starts_with("std:")) return "-std=" + name.substr(4);
  if (name.starts_with("FI")) return "-include" + name.substr(2);
  if (name.starts_with("openmp")) return "-fopenmp";
  if (name == "Ox") return "-O2";
  if (name == "O1") return "-Os";
  if (name == "fp:fast") return "-ffast-math";
  if (is_one_of(name, {"fp:precise", "fp:strict"})) return "-ffp-contract=off";
  if (name == "arch:AVX2") return "-mavx2";
  if (name == "MD") return "-fms-runtime-lib=dll";
  if (name == "MDd") return "-fms-runtime-lib=dll_dbg";
  if (name == "MT") return "-fms-runtime-lib=static";
  if (name == "MTd") return "-fms-runtime-lib=static_dbg";
  return "";
}

// nvcc's host compiler also preprocesses the device code, so most of its options go to both passes.
// Those that steer code generation must not reach a kernel.
void read_host_options(Request& request, const Words& options) {
  for (std::size_t i = 0; i < options.size(); ++i) {
    std::string option = options[i];
    const bool is_value =
        i > 0 && is_one_of(options[i - 1], {"-include", "-isystem", "-I", "-L", "-B"});
    if (option.starts_with('/') && !is_value && !std::filesystem::exists(path_from_utf8(option))) {
      option = from_visual_cpp(option);
    }
    if (starts_with_any(option, {"-O",
                                 "-g",
                                 "-pg",
                                 "-ffp-",
                                 "-ffast-math",
                                 "-fno-fast-math",
                                 "-funsafe-math",
                                 "-ffinite-math",
                                 "-fassociative-math",
                                 "-freciprocal-math",
                                 "-fno-signed-zeros",
                                 "-frounding-math",
                                 "-ftree-",
                                 "-fno-tree-",
                                 "-flto",
                                 "-fsanitize",
                                 "-fstack-protector",
                                 "-fprofile-",
                                 "-ftest-coverage",
                                 "--coverage"})) {
      request.host.push_back(option);
    } else if (!option.empty()) {
      request.general.push_back(option);
    }
  }
}

bool read_goal(Request& request, const Argument& argument) {
  static constexpr std::pair<std::string_view, Goal> goals[] = {
      {"link", Goal::program},
      {"run", Goal::run},
      {"lib", Goal::library},
      {"dlink", Goal::device_link},
      {"c", Goal::object},
      {"dc", Goal::object},
      {"dw", Goal::object},
      {"ptx", Goal::ptx},
      {"cubin", Goal::cubin},
      {"fatbin", Goal::fatbin},
      {"E", Goal::preprocessed},
      {"M", Goal::dependencies},
      {"MM", Goal::dependencies},
      {"h", Goal::help},
      {"V", Goal::version},
      {"code-ls", Goal::architecture_list},
      {"arch-ls", Goal::architecture_list}};
  const std::string_view name = argument.option->short_name;
  for (const auto& [goal_name, goal] : goals) {
    if (name != goal_name) continue;
    if (is_one_of(name, {"dc", "dw"})) request.device.is_relocatable = name == "dc";
    // Goals are listed from the last stage to the first, and the earliest stop wins.
    if (goal > request.goal) request.goal_flag = '-' + std::string(name);
    request.goal = std::max(request.goal, goal);
    return true;
  }
  return false;
}

// arch=compute_80,code=[sm_80,compute_80]. clang compiles each code from its own PTX.
Words codes_of_specification(const std::string& specification) {
  const std::size_t at = specification.find("code=");
  if (at == std::string::npos) throw InputError("-gencode " + specification + " names no code");
  Words codes = split(specification.substr(at + 5), ",[]\"'\\ ");
  std::erase_if(codes, [](const std::string& code) { return code.starts_with("arch="); });
  for (std::string& code : codes) {
    if (code.starts_with("code=")) code.erase(0, 5);
  }
  return codes;
}

bool read_device_option(DeviceRequest& device, const Argument& argument) {
  const std::string_view name = argument.option->short_name;
  if (name == "arch") {
    device.architecture = argument.value;
  } else if (name == "code") {
    append(device.codes, codes_of_specification("code=" + argument.value));
  } else if (name == "gencode") {
    append(device.codes, codes_of_specification(argument.value));
  } else if (name == "rdc") {
    device.is_relocatable = truth(argument);
  } else if (name == "G") {
    device.is_debug = true;
  } else if (name == "dopt") {
    device.optimises_debug = choice(argument, {"on"}) == "on";
  } else if (name == "lineinfo") {
    device.has_line_tables = true;
  } else if (name == "use_fast_math") {
    device.is_fast_math = true;
  } else if (name == "ftz") {
    device.flushes_subnormals = truth(argument);
  } else if (name == "prec-div") {
    device.has_precise_division = truth(argument);
  } else if (name == "prec-sqrt") {
    device.has_precise_sqrt = truth(argument);
  } else if (name == "fmad") {
    device.contracts = truth(argument);
  } else if (name == "Xptxas") {
    append(device.ptxas, passed_on(argument));
  } else if (name == "maxrregcount") {
    if (argument.value != "0") device.ptxas.push_back("--maxrregcount=" + argument.value);
  } else if (name == "res-usage") {
    device.ptxas.emplace_back("--verbose");
  } else if (name == "device-stack-protector") {
    if (truth(argument)) throw InputError("--device-stack-protector: clang has none for kernels");
  } else {
    return false;
  }
  return true;
}

bool read_compile_option(Request& request, const Argument& argument) {
  const std::string name(argument.option->short_name);
  if (name == "D") {
    add_each(request.compile, "-D", macro_definitions(argument.value));
  } else if (is_one_of(name, {"U", "I", "isystem", "include"})) {
    add_each(request.compile, '-' + name, split(argument.value, ",\""));
  } else if (is_one_of(name, {"g", "pg", "O"})) {
    request.host.push_back('-' + name + argument.value);
  } else if (name == "Xcompiler") {
    read_host_options(request, passed_on(argument));
  } else if (name == "x") {
    request.language = choice(argument, {"c", "c++", "cu", "cuda"});
  } else if (name == "std") {
    request.standard = argument.value;
  } else if (name == "stdlib") {
    request.general.push_back("-stdlib=" + choice(argument, {"libc++", "libstdc++"}));
  } else if (name == "m") {
    choice(argument, {"64"});
  } else if (name == "default-stream") {
    if (choice(argument, {"legacy", "null", "per-thread"}) == "per-thread") {
      append(request.compile,
             {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-fgpu-default-stream=per-thread"});
    }
  } else if (name == "Werror") {
    for (const std::string& kind : split(argument.value, ",")) {
      if (kind == "all-warnings") request.compile.emplace_back("-Werror");
      if (is_one_of(kind, {"reorder", "deprecated-declarations"})) {
        request.compile.push_back("-Werror=" + kind);
      }
    }
  } else if (is_one_of(name, {"keep", "save-temps"})) {
    request.keeps_files = true;
  } else {
    return false;
  }
  return true;
}

bool read_link_option(Request& request, const Argument& argument) {
  const std::string name(argument.option->short_name);
  if (is_one_of(name, {"l", "L"})) {
    for (const std::string& value : split(argument.value, ",\"")) {
      (name == "l" ? request.inputs : request.link).push_back(('-' + name).append(value));
    }
  } else if (name == "Xlinker") {
    // These may surround a library, as --whole-archive does.
    for (const std::string& option : passed_on(argument)) request.inputs.push_back("-Wl," + option);
  } else if (is_one_of(name, {"shared", "r"})) {
    request.link.push_back('-' + name);
    request.is_partial_link = request.is_partial_link || name == "r";
  } else if (name == "cudart") {
    request.runtime = choice(argument, {"none", "shared", "static"});
  } else if (name == "cudadevrt") {
    request.has_device_runtime = choice(argument, {"none", "static"}) == "static";
  } else if (name == "nodlink") {
    request.links_device_code = false;
  } else if (name == "Xnvlink") {
    append(request.nvlink, passed_on(argument));
  } else if (name == "Xarchive") {
    append(request.archive, passed_on(argument));
  } else if (name == "arbin") {
    request.archiver = argument.value;
  } else {
    return false;
  }
  return true;
}

bool read_driver_option(Request& request, const Argument& argument) {
  const std::string_view name = argument.option->short_name;
  if (name == "o") {
    request.output = argument.value;
  } else if (name == "odir") {
    request.output_folder = argument.value;
  } else if (name == "ccbin") {
    request.compiler = argument.value;
  } else if (is_one_of(name, {"v", "v2"})) {
    request.is_verbose = true;
  } else if (name == "dryrun") {
    request.is_dry = true;
  } else if (name == "run-args") {
    append(request.run, passed_on(argument));
  } else {
    return false;
  }
  return true;
}

void read_option(Request& request, const Argument& argument) {
  const Option& option = *argument.option;
  if (option.treatment == Treatment::ignored) return;
  if (option.treatment == Treatment::renamed) {
    request.compile.push_back(std::string(option.text) + argument.value);
    return;
  }
  const bool is_read =
      option.treatment == Treatment::translated &&
      (read_goal(request, argument) || read_device_option(request.device, argument) ||
       read_compile_option(request, argument) || read_link_option(request, argument) ||
       read_driver_option(request, argument));
  if (!is_read) {
    throw InputError("--" + std::string(option.name) + " (-" + std::string(option.short_name) +
                     ") is not supported: " + std::string(option.text));
  }
}

}  // namespace

Request read_request(const std::vector<Argument>& arguments, Dialect dialect) {
  Request request;
  // --use_fast_math only changes the defaults of the single switches, wherever it stands.
  for (const Argument& argument : arguments) {
    if (argument.option == nullptr || argument.option->name != "use_fast_math") continue;
    request.device.flushes_subnormals = true;
    request.device.has_precise_division = request.device.has_precise_sqrt = false;
  }
  for (const Argument& argument : arguments) {
    const std::string& word = argument.words.front();
    if (argument.option != nullptr) {
      read_option(request, argument);
    } else if (dialect == Dialect::clang) {
      continue;
    } else if (!word.starts_with('-') || word.starts_with("-Wl,")) {
      request.inputs.push_back(word);
    } else if (argument.words.size() == 1) {
      read_host_options(request, argument.words);
    } else {
      append(request.general, argument.words);
    }
  }
  return request;
}

}  // namespace samebrot::clang_nvcc
