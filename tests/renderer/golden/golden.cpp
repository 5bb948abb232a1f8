#include "golden.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "image/compare.hpp"
#include "image/digest.hpp"
#include "support/output_file.hpp"
#include "support/png_files.hpp"

namespace samebrot::test {
namespace {

namespace fs = std::filesystem;

fs::path golden_folder() {
  const char* const named = std::getenv("SAMEBROT_GOLDEN_DIR");
  return named != nullptr ? named : SAMEBROT_GOLDEN_SOURCE;
}

std::string digest_of(const std::vector<std::uint64_t>& counts) {
  Digest digest;
  digest.update(std::span(counts));
  return digest.hex();
}

void save(const fs::path& file, const Scene& scene, const Picture& picture) {
  write_png(file, {scene.width, scene.height, to_toml(scene)}, picture.rgb);
}

}  // namespace

std::vector<Golden> Golden::all() {
  std::vector<Golden> goldens;
  for (const auto& entry : fs::directory_iterator(golden_folder() / "scenes")) {
    goldens.emplace_back(entry.path().stem().string());
  }
  std::sort(goldens.begin(), goldens.end(),
            [](const Golden& a, const Golden& b) { return a.name() < b.name(); });
  return goldens;
}

Scene Golden::scene() const {
  return load_scene(golden_folder() / "scenes" / (name_ + ".toml")).scene;
}

fs::path Golden::expected(const char* extension) const {
  return golden_folder() / "expected" / (name_ + extension);
}

bool Golden::has_counts(const std::vector<std::uint64_t>& counts) const {
  std::string digest;
  std::ifstream(expected(".counts")) >> digest;
  return digest == digest_of(counts);
}

std::string Golden::mismatch(const Picture& picture, const std::string& variant) const {
  const bool same_counts = has_counts(picture.counts);
  if (same_counts && picture.rgb == read_png(expected(".png")).rgb) return {};

  const fs::path folder = fs::absolute("golden-failures");
  fs::create_directories(folder);
  const fs::path actual = folder / (name_ + "." + variant + ".png");
  save(actual, scene(), picture);
  OutputFile difference(folder / (name_ + "." + variant + ".diff.png"));
  const auto comparison = compare_images(expected(".png"), actual, difference.sink());
  difference.commit();
  return std::to_string(comparison.differing_pixels) + " pixels differ, and the counts " +
         (same_counts ? "agree" : "differ") + ": see " + actual.string();
}

void Golden::renew(const Picture& picture) const {
  save(expected(".png"), scene(), picture);
  std::ofstream(expected(".counts"), std::ios::binary) << digest_of(picture.counts) << '\n';
}

}  // namespace samebrot::test
