// PngReader: the order of a PNG's chunks, and the passes of an interlaced frame.
#include "image/png_reader.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace samebrot {
namespace {

constexpr int interlace_passes = 7;

/// The pixels that one pass of an interlaced file holds.
struct InterlacePass {
  std::uint32_t first_column, column_step, first_row, row_step;

  explicit InterlacePass(int pass)
      : first_column(PNG_PASS_START_COL(pass)),
        column_step(PNG_PASS_COL_OFFSET(pass)),
        first_row(PNG_PASS_START_ROW(pass)),
        row_step(PNG_PASS_ROW_OFFSET(pass)) {}

  [[nodiscard]] std::uint32_t rows_in(FrameSize frame) const {
    if (first_column >= frame.width || first_row >= frame.height) return 0;
    return (frame.height - first_row + row_step - 1) / row_step;
  }
};

/// Skips the rows that are stored before `pass`; with interlace_passes, all of them.
void skip_to_pass(PngDecoder& decoder, int pass) {
  std::uint32_t rows = decoder.interlaced() ? 0 : decoder.size().height;
  for (int earlier = 0; decoder.interlaced() && earlier < pass; ++earlier) {
    rows += InterlacePass(earlier).rows_in(decoder.size());
  }
  for (; rows != 0; --rows) decoder.read_row(nullptr);
}

std::string read_short_chunk(PngCursor& cursor) {
  if (cursor.left() > 1U << 16U) cursor.refuse("a chunk " + cursor.type() + " is too long");
  return std::string(cursor.read(cursor.left()));
}

}  // namespace

bool is_png(InputFile& file) { return file.view(0, png_signature.size()) == png_signature; }

bool is_png(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false;
  InputFile input(file);
  return is_png(input);
}

PngNotes read_png_notes(InputFile file) {
  constexpr std::uint64_t poster_pixels = std::uint64_t{1} << 28U;
  PngReader reader(std::move(file), PngReader::Texts::keep);
  const bool poster = std::uint64_t{reader.size().width} * reader.size().height > poster_pixels;
  if (poster && reader.notes().texts.find(scene_keyword)) return reader.notes();
  do {
    reader.skip_rows();
  } while (reader.next_frame());
  return reader.notes();
}

PngReader::PngReader(InputFile file, Texts texts)
    : file_(std::move(file)), cursor_(file_), texts_(texts), notes_{{}, PngTexts(file_.name())} {
  if (cursor_.type() != "IHDR") cursor_.refuse("it has no header");
  layout_.ihdr = read_short_chunk(cursor_);
  notes_.size.width = from_big_endian(layout_.ihdr);
  if (layout_.ihdr.size() > 4) notes_.size.height = from_big_endian(layout_.ihdr.substr(4));
  for (cursor_.next_chunk(); cursor_.type() != "IDAT"; cursor_.next_chunk()) {
    if (cursor_.type() == "IEND") cursor_.refuse("it has no pixels");
    if (cursor_.type() == "acTL") animated_ = true;
    if (cursor_.type() == "PLTE") layout_.plte = read_short_chunk(cursor_);
    if (cursor_.type() == "tRNS") layout_.trns = read_short_chunk(cursor_);
    note_chunk();
  }
  start_frame();
}

/// For the chunks that may come before or after the first frame.
void PngReader::note_chunk() {
  const std::string& type = cursor_.type();
  const bool critical = type.front() <= 'Z';
  if (critical && type != "PLTE" && type != "IDAT") cursor_.refuse("an unexpected chunk " + type);
  if (type == "fcTL") read_placement();
  if (texts_ == Texts::keep) notes_.texts.collect(cursor_);
}

void PngReader::read_placement() {
  const auto number = [&](std::size_t bytes) { return from_big_endian(cursor_.read(bytes)); };
  FramePlacement frame;
  number(4);  // The sequence number.
  frame.size = {number(4), number(4)};
  frame.x = number(4);
  frame.y = number(4);
  number(4);  // The delay.
  const std::uint32_t disposal = number(1);
  const std::uint32_t blending = number(1);
  if (disposal > 2 || blending > 1 ||
      std::uint64_t{frame.x} + frame.size.width > notes_.size.width ||
      std::uint64_t{frame.y} + frame.size.height > notes_.size.height) {
    cursor_.refuse("a frame cannot be placed in the picture");
  }
  frame.disposal = static_cast<FramePlacement::Disposal>(disposal);
  frame.blends = blending == 1;
  placement_ = frame;
}

bool PngReader::next_frame() {
  if (rows_read_ != size_.height) throw std::logic_error("left a PNG's frame before its end");
  cursor_ = decoders_.back()->finish();
  placement_.reset();
  for (; cursor_.type() != "IEND"; cursor_.next_chunk()) {
    if (animated_ && cursor_.type() == "fdAT") {
      if (!placement_) cursor_.refuse("a frame has no header");
      auto* const stored_size = reinterpret_cast<png_bytep>(layout_.ihdr.data());
      png_save_uint_32(stored_size, placement_->size.width);
      png_save_uint_32(stored_size + 4, placement_->size.height);
      start_frame();
      return true;
    }
    note_chunk();
  }
  cursor_.finish_chunk();
  return false;
}

void PngReader::start_frame() {
  file_.allow_going_back(true);
  decoders_.clear();
  passes_.clear();
  PngDecoder& decoder = *decoders_.emplace_back(std::make_unique<PngDecoder>(layout_, cursor_));
  file_.allow_going_back(decoder.interlaced());
  size_ = decoder.size();
  if (std::max(size_.width, size_.height) > max_frame_side) {
    throw InputError(fmt::format("{} is {}x{}, over the limit of {} pixels a side", name(),
                                 size_.width, size_.height, max_frame_side));
  }
  format_ = decoder.start_rows();
  row_.resize(size_.width * bytes_per_pixel(format_));
  rows_read_ = 0;
}

void PngReader::skip_rows() {
  file_.allow_going_back(false);
  skip_to_pass(*decoders_.front(), interlace_passes);
  rows_read_ = size_.height;
}

Row PngReader::next_row() {
  if (rows_read_ == size_.height) throw std::logic_error("read past a PNG's last row");
  if (decoders_.front()->interlaced()) {
    if (rows_read_ == 0) start_other_passes();
    gather_interlaced_row();
  } else {
    decoders_.front()->read_row(row_.data());
  }
  ++rows_read_;
  return {row_, format_};
}

/// A row is spread over passes that lie far apart in the file. Reading it in several places at once
/// inflates it twice over, but needs no room for the picture.
void PngReader::start_other_passes() {
  pass_row_.resize(row_.size());
  passes_.push_back(0);
  for (int pass = 1; pass < interlace_passes; ++pass) {
    if (InterlacePass(pass).rows_in(size_) == 0) continue;
    PngDecoder& decoder = *decoders_.emplace_back(std::make_unique<PngDecoder>(layout_, cursor_));
    decoder.start_rows();
    skip_to_pass(decoder, pass);
    passes_.push_back(pass);
  }
}

void PngReader::gather_interlaced_row() {
  const std::size_t pixel_bytes = bytes_per_pixel(format_);
  for (std::size_t index = 0; index < passes_.size(); ++index) {
    const InterlacePass pass(passes_[index]);
    if (rows_read_ % pass.row_step != pass.first_row) continue;
    decoders_[index]->read_row(pass_row_.data());
    const std::uint8_t* pixel = pass_row_.data();
    for (std::size_t x = pass.first_column; x < size_.width; x += pass.column_step) {
      std::copy_n(pixel, pixel_bytes, &row_[x * pixel_bytes]);
      pixel += pixel_bytes;
    }
  }
}

}  // namespace samebrot
