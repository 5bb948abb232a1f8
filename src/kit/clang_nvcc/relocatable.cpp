#include "relocatable.hpp"

#include "object_code.hpp"
#include "stand_ins.hpp"

namespace samebrot::clang_nvcc {
namespace {

// clang generates no code for a linkage block until it has read all of it.
std::string in_one_block(std::string_view source) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  return "#ifdef __CUDA_ARCH__\nextern \"C++\" {\n#endif\n#line 1\n" + std::string(source) +
         "\n\n#ifdef __CUDA_ARCH__\n}\n#endif\n";
}

// clang lists what the host takes from other files. The functions in that list are kernels.
std::string with_kernels_declared(std::string ptx) {
  const std::size_t list = ptx.find('{', ptx.find(" __clang_gpu_used_external["));
  if (list == ptx.npos) return ptx;
  constexpr std::string_view function = ".extern .func ";
  for (const std::string& name : split(ptx.substr(list, ptx.find('}', list) - list), "{, ")) {
    const std::string declaration = std::string(function) + name;
    for (std::size_t at = 0; (at = ptx.find(declaration, at)) != ptx.npos; ++at) {
      if (ptx.find_first_of("(\r\n", at) == at + declaration.size())
        ptx.replace(at, function.size(), ".extern .entry ");
    }
  }
  return ptx;
}

}  // namespace

Words relocatable_flags(const Toolkit& toolkit, const Words& command) {
  std::string ptxas = flag_value(command, "--ptxas-path");
  if (ptxas.empty()) ptxas = toolkit.program("ptxas");
  return {"--start-no-unused-arguments", "--ptxas-path=" + path_to_utf8(own_program()),
          "-Xcuda-ptxas", as_ptxas + ('=' + ptxas), "--end-no-unused-arguments"};
}

void assemble_relocatable(const Session& session, Words arguments) {
  Words command = {flag_value(arguments, as_ptxas)};
  std::erase_if(arguments, [](const std::string& word) { return word.starts_with(as_ptxas); });
  for (const std::string& word : arguments) {
    if (word.starts_with('-') || !word.ends_with(".s")) continue;
    write_file(path_from_utf8(word), with_kernels_declared(read_file(path_from_utf8(word))));
  }
  append(command, arguments);
  session.run(command);
}

void mend_relocatable(Session& session, const Clang& clang, Words command,
                      const std::string& source, const Path& object) {
  if (clang.needs(Rewrite::static_variable) && may_miss_a_static_variable(read_file(object))) {
    stand_in(session, source, in_one_block(text_for(source, command)), command);
    command.emplace_back("-w");
    session.run(command);
  }
  if (clang.needs(Rewrite::module_name)) name_module_uniquely(object);
}

}  // namespace samebrot::clang_nvcc
