// Fitted limits and colours, judged by the pictures that they give.
#include "find/fit.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "film/shoot.hpp"

namespace samebrot {
namespace {

Scene small_view(const std::string& center, const std::string& zoom) {
  Scene scene;
  set_scene_value(scene, "center", center);
  set_scene_value(scene, "size", "48x27");
  scene.zoom = zoom;
  return scene;
}

/// Of the pixels that escape, sorted.
std::vector<std::uint64_t> counts_of(const Scene& scene) {
  RenderOptions options;
  options.backend = Backend::cpu;
  options.counts = true;
  std::vector<std::uint64_t> counts;
  Renderer(options).render(scene, [&](const Band& band) {
    counts.insert(counts.end(), band.counts.begin(), band.counts.end());
  });
  std::erase(counts, 0);
  std::ranges::sort(counts);
  return counts;
}

/// In cycles of the palette.
double place(const Scene& scene, std::uint64_t count) {
  return std::sqrt(static_cast<double>(count)) * *scene.color_density + scene.color_offset;
}

TEST_CASE("a fitted limit frees nearly every pixel that can escape, and is not vast") {
  for (Scene scene :
       {small_view("-0.75,0", "1.5"), small_view("0,1", "1e5000"),
        small_view("0.2500000015,0", "1e14"), small_view("-1.9999858811403921,0", "1e10"),
        small_view("-0.743643887037151,0.13182590420533", "1e10")}) {
    CAPTURE(scene.zoom);
    scene.iterations = 1;
    fit_picture(scene, {.iterations = true});
    const std::size_t freed = counts_of(scene).size();
    Scene generous = scene;
    generous.iterations *= 20;
    const std::vector<std::uint64_t> all = counts_of(generous);
    REQUIRE(!all.empty());
    CHECK(all.size() - freed <= 2);
    CHECK(scene.iterations <= std::max<std::uint64_t>(1000, 50 * all.back()));
  }
}

TEST_CASE("a view inside the set gets the least limit, and keeps its colours") {
  Scene scene = small_view("-0.1,0.1", "1e30");
  fit_picture(scene, {.iterations = true, .colors = true, .warn = [](const std::string& line) {
                        FAIL_CHECK(line);
                      }});
  CHECK(scene.iterations == 1000);
  CHECK(!scene.color_density);
}

TEST_CASE("a view whose counts are beyond the budget is not passed off as interior") {
  // They are near 1e7.
  Scene scene = small_view("0.2500000000001,0", "1e19");
  std::string warning;
  fit_picture(scene,
              {.iterations = true, .warn = [&](const std::string& line) { warning = line; }});
  CHECK(warning.find("within 2097152: give a higher number") != std::string::npos);
}

TEST_CASE("a fitted film spreads the palette over each frame, and no colour jumps") {
  for (const Scene& last :
       {small_view("0,1", "1e1000"), small_view("-0.743643887037151,0.13182590420533", "1e12")}) {
    CAPTURE(last.zoom);
    // Thirty frames for each doubling.
    Film film = plan_film(last, "1", last.zoom == "1e12" ? 1200 : 100'000);
    fit_film(film, {.colors = true});
    for (std::uint32_t index = film.frames / 10; index + 1 < film.frames;
         index += film.frames / 23) {
      CAPTURE(index);
      const Scene frame = film.frame(index);
      const Scene next = film.frame(index + 1);
      const std::vector<std::uint64_t> counts = counts_of(frame);
      const std::uint64_t high = counts[counts.size() * 7 / 8];
      const double cycles = place(frame, high) - place(frame, counts.front());
      CHECK(cycles > 0.2);
      CHECK(cycles < 2);
      for (const std::uint64_t count : {counts.front(), high}) {
        CHECK(std::abs(std::remainder(place(next, count) - place(frame, count), 1)) < 0.03);
      }
    }
  }
}

TEST_CASE("a zoom has its colours whatever the film's length or direction") {
  const auto fitted = [](const std::string& from, const std::string& to, std::uint32_t frames) {
    Film film = plan_film(small_view("0,1", to), from, frames);
    fit_film(film, {.iterations = true, .colors = true});
    return film;
  };
  const Scene quarter = fitted("1", "1e40", 5).frame(1);
  CHECK(quarter == fitted("1", "1e40", 41).frame(10));
  CHECK(quarter == fitted("1e40", "1", 5).frame(3));
  CHECK(fitted("1", "1e40", 1).frame(0) == fitted("1", "1e40", 5).frame(4));
}

}  // namespace
}  // namespace samebrot
