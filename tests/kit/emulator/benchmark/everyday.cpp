// usage: PROGRAM [KERNEL LAUNCHES]
// Prints the seconds of the first launch and of the fastest, and a digest of the result. Without
// arguments, it lists the kernels.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <random>
#include <string_view>

#include "device.hpp"

namespace benchmark {
namespace {

struct Work {
  Extent grid, block;
  /// The last is the result, of so many words.
  std::vector<Argument> arguments;
  std::size_t words;
};

template <class Make>
Buffer filled(std::size_t count, Make make) {
  std::vector<decltype(make())> values(count);
  std::generate(values.begin(), values.end(), make);
  return upload(values.data(), count * sizeof values[0]);
}

unsigned below(unsigned limit) {
  static std::minstd_rand generator;
  return static_cast<unsigned>(generator() % limit);
}

Buffer floats(std::size_t count) {
  return filled(count, [] { return static_cast<float>(below(1 << 20)) / (1 << 20); });
}

Work in_a_line(int n, std::vector<Argument> arguments, std::size_t words) {
  arguments.insert(arguments.begin(), n);
  arguments.emplace_back(filled(words, [] { return 0; }));
  return {{static_cast<unsigned>(n) / 256, 1}, {256, 1}, arguments, words};
}

Work in_a_square(unsigned n, unsigned inputs, unsigned tile = 16, Extent block = {16, 16}) {
  const std::size_t words = std::size_t{n} * n;
  Work work{{n / tile, n / tile}, block, {static_cast<int>(n)}, words};
  for (unsigned buffer = 0; buffer <= inputs; ++buffer) work.arguments.emplace_back(floats(words));
  return work;
}

// Rows have 4 to 28 entries, within 2,048 columns of the diagonal.
Work sparse_rows(unsigned rows) {
  std::vector<unsigned> starts{0}, columns;
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned left = 4 + below(25); left > 0; --left)
      columns.push_back((row + below(2048)) % rows);
    starts.push_back(static_cast<unsigned>(columns.size()));
  }
  return in_a_line(
      static_cast<int>(rows),
      {upload(starts.data(), 4 * starts.size()), upload(columns.data(), 4 * columns.size()),
       floats(columns.size()), floats(rows)},
      rows);
}

constexpr int many = 1 << 23, few = 1 << 12;

const std::pair<std::string, Work (*)()> works[] = {
    {"saxpy", [] { return in_a_line(many, {0.5F, floats(many)}, many); }},
    {"stencil", [] { return in_a_square(2048, 1); }},
    {"product", [] { return in_a_square(400, 2); }},
    {"tiled", [] { return in_a_square(400, 2); }},
    {"transpose", [] { return in_a_square(2048, 1, 32, {32, 8}); }},
    {"reduction", [] { return in_a_line(many, {floats(many)}, many / 256); }},
    {"bodies", [] { return in_a_line(few, {floats(4 * few)}, 3 * few); }},
    {"escape", [] { return in_a_square(1024, 0); }},
    {"sparse", [] { return sparse_rows(1 << 18); }},
    {"histogram", [] { return in_a_line(many, {filled(many, [] { return below(many); })}, 256); }}};

void time(const std::string& kernel, const Work& work, unsigned long launches) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> seconds;
  while (seconds.size() < launches) {
    const Clock::time_point start = Clock::now();
    launch(kernel, work.grid, work.block, work.arguments);
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
  }
  std::string result(4 * work.words, '\0');
  download(std::get<Buffer>(work.arguments.back()), result.data(), result.size());
  std::printf("%f %f %zx\n", seconds.at(0), *std::min_element(seconds.begin(), seconds.end()),
              std::hash<std::string>{}(result));
}

}  // namespace
}  // namespace benchmark

int main(int count, char** words) {
  for (const auto& [kernel, make] : benchmark::works) {
    if (count != 3) {
      std::puts(kernel.c_str());
    } else if (kernel == words[1]) {
      benchmark::time(kernel, make(), std::stoul(words[2]));
    }
  }
}
