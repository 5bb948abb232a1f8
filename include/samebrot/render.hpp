// The renderer: a scene in, bands of rows out.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "samebrot/error.hpp"
#include "samebrot/scene.hpp"

namespace samebrot {

enum class Backend : std::uint8_t { automatic, cuda, cpu };

/// How to do the work. None of this changes a pixel.
struct RenderOptions {
  Backend backend = Backend::automatic;
  /// CPU threads; 0 takes every core.
  unsigned threads = 0;
  /// One of cpu_instruction_sets(); empty takes the widest.
  std::string simd;
  /// Which GPU, modulo the number of GPUs.
  unsigned device = 0;
  /// The most samples in one band, which always holds at least one row; 0 suits the back end.
  std::uint64_t band_samples = 0;
  /// Whether bands carry escape counts.
  bool counts = false;
  /// The number of scenes that will be rendered, over which a GPU can repay its start-up.
  std::uint64_t expected_scenes = 1;
  /// Called on the rendering thread with the finished fraction of the rows asked for.
  std::function<void(double)> progress;
  /// Once this is true, rendering soon throws Cancelled.
  const std::atomic<bool>* cancel = nullptr;
  /// Called in place of progress(0) while the reference orbit is iterated, with its steps so far
  /// and an estimate of the finished fraction.
  std::function<void(std::uint64_t steps, double fraction)> orbit_progress{};
  /// Called on the rendering thread, once in a Renderer's life, when the pixels have made no
  /// progress for ten seconds. A sample on the set's edge runs to the scene's `iterations`.
  std::function<void()> stalled{};
};

/// Pixel rows from the top. A range is cut to the image's height.
struct Rows {
  std::uint32_t first = 0;
  std::uint32_t count = std::numeric_limits<std::uint32_t>::max();
};

/// Whole rows of the image, valid only during the call that receives them.
struct Band {
  Rows rows;
  /// Three bytes a pixel, with no padding.
  std::span<const std::uint8_t> rgb;
  /// rows.count * samples rows of width * samples counts, if they were asked for.
  std::span<const std::uint64_t> counts;
};

using BandSink = std::function<void(const Band&)>;
/// Takes the next counts, row after row of samples, in pieces that may end anywhere.
using CountSink = std::function<void(std::span<const std::uint64_t>)>;

/// What ran, and for how long.
struct RenderReport {
  /// Never `automatic`.
  Backend backend = Backend::cpu;
  Method method = Method::direct;
  /// The GPU's name, or the CPU's instruction set and threads.
  std::string device;
  /// Why `automatic` could not use a GPU that it wanted; otherwise empty.
  std::string fallback_reason;
  std::uint64_t orbit_length = 0;
  double orbit_seconds = 0;
  /// The table of skips and the colour tables.
  double table_seconds = 0;
  /// Waiting for the back end to start, beyond the time that the orbit and tables hid.
  double startup_seconds = 0;
  /// Iteration, colouring, and the copies to and from a GPU.
  double pixel_seconds = 0;
  /// The part of pixel_seconds spent in kernels.
  double kernel_seconds = 0;
  /// The scene's own, or those fitted to its view. A scene that gives them has the same pixels.
  double color_density = 0, color_offset = 0;
  /// The first pixel's colour, if the rows hold nothing that can be told from it at a glance.
  std::optional<Rgb> plain_color{};
};

/// Keeps its back end between calls, its plan while the scene stays the same, and its reference
/// orbit while the centre and `orbit_bits` do. One thread at a time may use it.
class Renderer {
 public:
  explicit Renderer(RenderOptions options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// Hands `rows` of the scene to `sink`, band by band from the top, on the calling thread.
  RenderReport render(const Scene& scene, const BandSink& sink, Rows rows = {});
  /// The same, but counts go to `counts` and not into the bands, which bounds the memory however
  /// many samples one row of pixels has. The options must ask for counts.
  RenderReport render(const Scene& scene, const BandSink& sink, Rows rows, const CountSink& counts);

  /// Says that the scene will be rendered soon. Another thread computes its reference orbit and
  /// its tables. The pixels are the same without it. Past `most_expected` scenes that wait, the
  /// oldest is forgotten.
  void expect(const Scene& scene);
  static constexpr unsigned most_expected = 8;

  [[nodiscard]] const RenderOptions& options() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// What will spoil the picture of a valid scene, and the fix, a line each.
std::vector<std::string> warnings_for(const Scene& scene);

/// The scene with `orbit_bits` and `color_density` given values, where it has none, that serve
/// every zoom up to its own: frames made from it share one orbit and keep their colours.
Scene steady_for_film(Scene deepest);

}  // namespace samebrot
