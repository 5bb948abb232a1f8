// Takes a scene's bands in order, from whoever renders them, and makes its PNG and counts files.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "image/png_writer.hpp"
#include "samebrot/output.hpp"
#include "support/output_file.hpp"

namespace samebrot {

/// What a scene's PNG says of itself. Throws InputError if the scene is not valid.
PngDescription describe_png(const Scene& scene);

class ImageWriter {
 public:
  ImageWriter(const Scene& scene, const OutputPaths& paths, unsigned threads);

  void write(const Band& band);
  /// Writes every row of `scene`, as `renderer` makes them.
  RenderReport write_all(const Scene& scene, Renderer& renderer);
  /// Gives the files their names, and returns the image's digest.
  std::string finish();

  /// How long write() and finish() have kept their caller.
  [[nodiscard]] double seconds() const { return waited_.count(); }

 private:
  OutputFile png_file_;
  std::optional<OutputFile> counts_file_;
  PngWriter png_;
  std::chrono::duration<double> waited_{};
};

}  // namespace samebrot
