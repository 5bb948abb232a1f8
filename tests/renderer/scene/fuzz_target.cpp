// What must hold for any bytes that reach the parsers, and libFuzzer's entry point.
#include "fuzz_target.hpp"

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "samebrot/error.hpp"
#include "samebrot/scene.hpp"
#include "scene/palette.hpp"
#include "support/text.hpp"

namespace samebrot::test {
namespace {

template <class Read>
void check_reader(const Read& read) {
  Scene scene;
  try {
    read(scene);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find('\n') == std::string_view::npos) return;
    throw std::logic_error(std::string("a message of several lines: ") + error.what());
  }
  if (parse_scene(to_toml(scene), "written").scene != scene) {
    throw std::logic_error("the scene changed when written and read");
  }
}

/// Such a scene could make the fuzzer open files outside its own folder.
bool may_name_a_path(std::string_view bytes) {
  const std::string text = lowercase(normalize_text(bytes));
  return text.find("palette") != std::string::npos &&
         text.find_first_of("/\\") != std::string::npos;
}

}  // namespace

void check_any_input(std::string_view bytes) {
  check_reader([&](Scene& scene) { scene.palette = parse_fractint_map(bytes, "input"); });
  if (may_name_a_path(bytes)) return;
  check_reader([&](Scene& scene) { scene = parse_scene(bytes, "input").scene; });
}

}  // namespace samebrot::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  samebrot::test::check_any_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
