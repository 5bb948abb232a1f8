#include "relocatable.hpp"

#include "base/cxx_tokens.hpp"
#include "object_code.hpp"
#include "stand_ins.hpp"

namespace samebrot::clang_nvcc {
namespace {

// clang generates no code for a linkage block until it has read all of it.
std::string in_one_block(std::string_view source) {
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  return "#ifdef __CUDA_ARCH__\nextern \"C++\" {\n#endif\n#line 1\n" + std::string(source) +
         "\n\n#ifdef __CUDA_ARCH__\n}\n#endif\n";
}

}  // namespace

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
