#include "relocatable.hpp"

#include "object_code.hpp"

namespace samebrot::driver {
namespace {

// clang generates no code for a linkage block until it has read all of it.
std::string in_one_block(std::string_view source) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  return "#ifdef __CUDA_ARCH__\nextern \"C++\" {\n#endif\n#line 1\n" + std::string(source) +
         "\n\n#ifdef __CUDA_ARCH__\n}\n#endif\n";
}

}  // namespace

void mend_relocatable(Session& session, Words command, const std::string& source,
                      const Path& object) {
  if (may_miss_a_static_variable(read_file(object))) {
    const Path copy = session.temporary("one_block.cu");
    write_file(copy, in_one_block(read_file(to_path(source))));
    append(command, {"-w", "-Xclang", "-remap-file", "-Xclang", source + ';' + to_text(copy)});
    session.run(command);
  }
  name_module_uniquely(object);
}

}  // namespace samebrot::driver
