#include "device_link.hpp"

#include <algorithm>
#include <utility>

#include "object_code.hpp"

namespace samebrot::clang_nvcc {
namespace {

// The file that -l<name> stands for, if it is a static library.
std::string static_library(const std::string& name, const Words& folders) {
  for (const std::string& folder : folders) {
    if (std::filesystem::exists(path_from_utf8(folder) / path_from_utf8("lib" + name + ".so")))
      return "";
    const Words files =
        name.starts_with(':') ? Words{name.substr(1)} : Words{"lib" + name + ".a", name + ".lib"};
    for (const std::string& file : files) {
      const Path path = path_from_utf8(folder) / path_from_utf8(file);
      if (std::filesystem::exists(path)) return path_to_utf8(path);
    }
  }
  return "";
}

Words linked_files(const Words& arguments) {
  Words words;
  for (const std::string& word : with_response_files(arguments)) {
    append(words, word.starts_with("-Wl,") ? split(word, ",") : Words{word});
  }
  Words folders;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (is_one_of(words[i], {"-L", "-l", "-o"}) && i + 1 < words.size()) {
      words[i] += std::exchange(words[i + 1], "");
    }
    if (words[i].starts_with("-L")) folders.push_back(words[i].substr(2));
  }
  Words files;
  for (const std::string& word : words) {
    const std::string file =
        word.starts_with("-l") ? static_library(word.substr(2), folders) : word;
    const std::string name = path_to_utf8(path_from_utf8(file).filename());
    const bool is_runtime = starts_with_any(name, {"libcudadevrt.", "cudadevrt.", "libcudart"});
    const bool is_archive =
        !file.starts_with('-') && (file.ends_with(".a") || file.ends_with(".lib"));
    if ((is_object_file(file) || is_archive) && !is_runtime && !has_word(files, file)) {
      files.push_back(file);
    }
  }
  return files;
}

// nvlink does not read MinGW-w64's objects. This returns their fatbins as files, and writes the
// list of modules that nvlink would have written.
Words unpack_modules(Session& session, const Words& files, Words done, const Path& registration) {
  Words unpacked;
  std::string list;
  for (const std::string& file : files) {
    const std::string bytes = read_file(path_from_utf8(file));
    for (const std::string_view object : members(bytes)) {
      const Words modules = named_modules(object);
      const std::string_view code = first_fatbin(object);
      if (modules.size() != 1 || code.empty() || has_word(done, modules.front())) continue;
      done.push_back(modules.front());
      list += "DEFINE_REGISTER_FUNC(_" + modules.front() + ")\n";
      unpacked.push_back(path_to_utf8(session.temporary(modules.front() + ".fatbin")));
      write_file(path_from_utf8(unpacked.back()), code);
    }
  }
  write_file(registration,
             "#define NUM_PRELINKED_OBJECTS " + std::to_string(unpacked.size()) + '\n' + list);
  return unpacked;
}

// What fatbinary writes for link.stub, without the assembler lines that suit only ELF.
std::string fatbin_as_source(const std::string& fatbin) {
  std::string source =
      "alignas(8) __attribute__((section(\".nv_fatb\")))\n"
      "static const unsigned char linked_fatbin[] = {";
  for (const char byte : fatbin) source += std::to_string(static_cast<unsigned char>(byte)) + ',';
  return source +
         "};\nstatic const __fatBinC_Wrapper_t __fatDeviceText = {FATBINC_MAGIC,\n"
         "FATBINC_LINK_VERSION, (const unsigned long long*)linked_fatbin, "
         "__cudaPrelinkedFatbins};\n";
}

struct RelocatableFile {
  std::string path;
  Words modules;
  Words architectures;
};

}  // namespace

bool is_object_file(const std::string& word) {
  return !word.starts_with('-') && (word.ends_with(".o") || word.ends_with(".obj"));
}

DeviceLink::DeviceLink(const Words& link_arguments) {
  std::vector<RelocatableFile> relocatable;
  for (const std::string& file : linked_files(link_arguments)) {
    const std::string bytes = read_file(path_from_utf8(file));
    // nvlink takes every file, since host references decide which members of a library count.
    if (!bytes.empty()) files_.push_back(file);
    Words modules = named_modules(bytes);
    if (modules.empty()) continue;
    append(linked_, linked_modules(bytes));
    relocatable.push_back({file, std::move(modules), machine_architectures(bytes)});
  }
  std::erase_if(relocatable, [&](const RelocatableFile& file) {
    return std::all_of(file.modules.begin(), file.modules.end(),
                       [&](const std::string& name) { return has_word(linked_, name); });
  });
  if (relocatable.empty()) return;

  // The objects decide, if they have device code: a library may have been built for more.
  const auto is_library = [](const RelocatableFile& file) { return !is_object_file(file.path); };
  if (!std::all_of(relocatable.begin(), relocatable.end(), is_library)) {
    std::erase_if(relocatable, is_library);
  }
  architectures_ = relocatable.front().architectures;
  for (const RelocatableFile& file : relocatable) {
    Words common = architectures_;
    std::erase_if(common,
                  [&](const std::string& name) { return !has_word(file.architectures, name); });
    if (!common.empty()) architectures_ = common;
  }
}

void DeviceLink::write(Session& session, const Toolkit& toolkit, const Clang& clang,
                       const Words& nvlink_options, const Path& object) const {
  Words compile = {clang.program, "--target=" + clang.target, "-w", "-x", "c++", "-c",
                   "-o",          path_to_utf8(object)};
  if (!clang.targets_windows()) compile.emplace_back("-fPIC");
  if (!is_needed()) {
    write_file(session.temporary("empty.cpp"), "");
    compile.push_back(path_to_utf8(session.temporary("empty.cpp")));
    session.run(compile);
    return;
  }

  const Path registration = session.temporary("registration.h");
  const Path fatbin = session.temporary("fatbin.h");
  const Path raw_fatbin = session.temporary("linked.fatbin");
  Words bundle = {toolkit.program("fatbinary"), "-64", "--cmdline=--compile-only", "-link"};
  Words inputs = files_;
  if (clang.targets_mingw()) {
    inputs = unpack_modules(session, files_, linked_, registration);
    bundle.push_back("--create=" + path_to_utf8(raw_fatbin));
    compile.emplace_back("-fms-extensions");
  } else {
    inputs.push_back("--register-link-binaries=" + path_to_utf8(registration));
    bundle.push_back("--embedded-fatbin=" + path_to_utf8(fatbin));
  }
  for (const std::string& architecture : architectures_) {
    const std::string cubin = path_to_utf8(session.temporary(architecture + ".cubin"));
    Words link = {toolkit.program("nvlink"),
                  "-m64",
                  "--arch=sm_" + architecture,
                  "-o",
                  cubin,
                  clang.target.starts_with("aarch64") ? "-cpu-arch=AARCH64" : "-cpu-arch=X86_64"};
    append(link, nvlink_options);
    append(link, inputs);
    for (const std::string& folder : toolkit.library_folders()) link.push_back("-L" + folder);
    link.emplace_back("-lcudadevrt");
    session.run(link);
    bundle.push_back("--image3=kind=elf,sm=" + architecture);
    bundle.back() += ",file=" + cubin;
  }
  session.run(bundle);
  if (clang.targets_mingw()) write_file(fatbin, fatbin_as_source(read_file(raw_fatbin)));

  append(compile, {path_to_utf8(toolkit.root() / "bin/crt/link.stub"),
                   "-I" + path_to_utf8(toolkit.headers()),
                   "-I" + path_to_utf8(fatbin.parent_path()), "-DFATBINFILE=<fatbin.h>",
                   "-DREGISTERLINKBINARYFILE=<registration.h>", "-D__NV_EXTRA_INITIALIZATION=",
                   "-D__NV_EXTRA_FINALIZATION=", "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__"});
  session.run(compile);
}

}  // namespace samebrot::clang_nvcc
