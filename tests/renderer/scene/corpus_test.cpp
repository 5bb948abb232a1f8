// Replays the fuzzer's seeds and findings in every build, with seeded changes to each.
#include <random>

#include "fuzz_target.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace samebrot::test {
namespace {

TEST_CASE("the corpus, and small changes to it, give a scene or a clear error") {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(path_from_utf8(SAMEBROT_CORPUS))) {
    ++files;
    const std::string original = read_small_file(entry.path());
    std::mt19937 random(1);
    for (int trial = 0; trial < 50; ++trial) {
      std::string bytes = original;
      for (int change = 0; change < trial % 4; ++change) {
        const std::size_t from = random() % bytes.size();
        bytes[random() % bytes.size()] = original[from];
      }
      CAPTURE(bytes);
      CHECK_NOTHROW(check_any_input(bytes));
    }
  }
  CHECK(files >= 5);
}

}  // namespace
}  // namespace samebrot::test
