// Reads any PNG in one pass, so that it may come from a pipe.
//
//   InputFile file(path);
//   if (is_png(file)) scene_text = read_png_notes(std::move(file)).texts.find(scene_keyword);
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/frame_reader.hpp"
#include "image/input_file.hpp"
#include "image/png_cursor.hpp"
#include "image/png_decoder.hpp"
#include "image/png_texts.hpp"
#include "samebrot/error.hpp"

namespace samebrot {

/// What load_scene() throws for a sound PNG that is only a picture.
class PngWithoutScene : public InputError {
 public:
  using InputError::InputError;
};

/// Takes nothing from the file, which can still be read from its start.
bool is_png(InputFile& file);
/// False for a pipe, since a look would take bytes from its real reader.
bool is_png(const std::filesystem::path& file);

/// All that a scene is made from. `info` has these from the PngReader that gave it the pixels.
struct PngNotes {
  FrameSize size;
  PngTexts texts;
};

/// Checks the whole file, unless it has over 2^28 pixels and its scene comes before them.
PngNotes read_png_notes(InputFile file);

/// How a frame of an animation joins those before it.
struct FramePlacement {
  /// What becomes of the frame's rectangle before the next frame.
  enum class Disposal : std::uint8_t { leave, clear, restore };

  FrameSize size;
  std::uint32_t x = 0, y = 0;
  Disposal disposal = Disposal::leave;
  /// Whether it is laid over what is there, or replaces it.
  bool blends = false;
};

/// Gives frames as they are stored: after the first, each may be a patch. Memory does not grow with
/// the height, except that an interlaced frame from a pipe is held, still compressed.
class PngReader final : public FrameReader {
 public:
  enum class Texts : std::uint8_t { skip, keep };

  explicit PngReader(InputFile file, Texts texts = Texts::skip);

  [[nodiscard]] FrameSize size() const override { return size_; }
  Row next_row() override;
  bool next_frame() override;
  [[nodiscard]] bool may_have_several_frames() const override { return animated_; }

  /// Like next_row() for every row of the frame, but quicker.
  void skip_rows();

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  /// Empty for a picture that is no part of an animation.
  [[nodiscard]] const std::optional<FramePlacement>& placement() const { return placement_; }
  /// The texts are whole once next_frame() has returned false.
  [[nodiscard]] const PngNotes& notes() const { return notes_; }

 private:
  void note_chunk();
  void read_placement();
  void start_frame();
  void start_other_passes();
  void gather_interlaced_row();

  InputFile file_;
  /// Rests at the start of a frame's data while the decoders read it.
  PngCursor cursor_;
  Texts texts_;
  PngNotes notes_;
  PngLayout layout_;
  bool animated_ = false;
  std::optional<FramePlacement> placement_;

  FrameSize size_;
  PixelFormat format_ = PixelFormat::rgb8;
  /// One decoder; or, for an interlaced file, one that stands at each pass that has pixels.
  std::vector<std::unique_ptr<PngDecoder>> decoders_;
  std::vector<int> passes_;
  Bytes row_, pass_row_;
  std::uint32_t rows_read_ = 0;
};

}  // namespace samebrot
