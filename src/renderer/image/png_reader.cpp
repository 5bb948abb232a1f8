// Reads any PNG through libpng, a row at a time.
#include "image/png_reader.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstddef>
#include <fstream>
#include <new>
#include <stdexcept>
#include <system_error>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

constexpr std::uint32_t max_side = 1'000'000;
constexpr int interlace_passes = 7;

bool take_signature(std::istream& stream) {
  std::array<char, 8> start{};
  return stream.read(start.data(), start.size()) &&
         std::string_view(start.data(), start.size()) == "\x89PNG\r\n\x1A\n";
}

/// The pixels that one pass of an interlaced file holds.
struct InterlacePass {
  std::uint32_t first_column, column_step, first_row, row_step;

  explicit InterlacePass(int pass)
      : first_column(PNG_PASS_START_COL(pass)),
        column_step(PNG_PASS_COL_OFFSET(pass)),
        first_row(PNG_PASS_START_ROW(pass)),
        row_step(PNG_PASS_ROW_OFFSET(pass)) {}

  [[nodiscard]] std::uint32_t rows_in(const PngHeader& image) const {
    if (first_column >= image.width || first_row >= image.height) return 0;
    return (image.height - first_row + row_step - 1) / row_step;
  }
};

/// The rows that a file stores before `pass`; with interlace_passes, all of them.
std::uint32_t stored_rows(const PngHeader& image, int pass = interlace_passes) {
  if (!image.interlaced) return image.height;
  std::uint32_t rows = 0;
  for (int earlier = 0; earlier < pass; ++earlier) rows += InterlacePass(earlier).rows_in(image);
  return rows;
}

struct LibpngState {
  png_structp png = nullptr;
  png_infop info = nullptr;

  LibpngState() = default;
  LibpngState(const LibpngState&) = delete;
  LibpngState& operator=(const LibpngState&) = delete;
  ~LibpngState() { png_destroy_read_struct(&png, &info, nullptr); }
};

}  // namespace

/// One walk through a file, whose rows come as they are stored: pass by pass, if it is interlaced.
class PngDecoder {
 public:
  enum class Texts : std::uint8_t { skip, keep };

  PngDecoder(const std::filesystem::path& file, Texts texts)
      : name_(path_to_utf8(file)), stream_(open_for_reading(file)) {
    if (!take_signature(stream_)) throw InputError(fmt::format("{} is not a PNG", name_));
    state_.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    state_.info = png_create_info_struct(state_.png);
    if (state_.info == nullptr) throw std::bad_alloc();
    call_libpng([&](png_structp png, png_infop info) {
      png_set_read_fn(png, this, on_read);
      png_set_sig_bytes(png, 8);
      png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
      png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      // A written scene can be a little longer than the file that it came from.
      png_set_chunk_malloc_max(png, 2 * max_text_file_bytes);
      if (texts == Texts::keep) {
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                    reinterpret_cast<png_const_bytep>("tEXt\0zTXt\0iTXt"), 3);
      }
      png_read_info(png, info);
      header_ = {png_get_image_width(png, info), png_get_image_height(png, info),
                 png_get_interlace_type(png, info) != PNG_INTERLACE_NONE,
                 png_get_bit_depth(png, info) <= 8 &&
                     (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) == 0 &&
                     png_get_valid(png, info, PNG_INFO_tRNS) == 0};
    });
    if (std::max(header_.width, header_.height) > max_side) {
      throw InputError(fmt::format("{} is {}x{}, over the limit of {} pixels a side", name_,
                                   header_.width, header_.height, max_side));
    }
  }

  [[nodiscard]] const PngHeader& header() const { return header_; }

  /// Returns the bytes in a whole row.
  std::size_t convert_to(PixelFormat format) {
    call_libpng([&](png_structp png, png_infop info) {
      png_set_expand(png);
      png_set_gray_to_rgb(png);
      if (format == PixelFormat::rgb8) {
        png_set_scale_16(png);
        png_set_strip_alpha(png);
      } else {
        png_set_expand_16(png);
        png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
      }
      png_read_update_info(png, info);
    });
    return png_get_rowbytes(state_.png, state_.info);
  }

  /// `row` has room for a whole row, whatever the pass.
  void read_row(std::uint8_t* row) {
    call_libpng([&](png_structp png, png_infop) { png_read_row(png, row, nullptr); });
  }

  void skip_rows(std::uint32_t count) {
    for (std::uint32_t row = 0; row < count; ++row) read_row(nullptr);
  }

  void read_end() { call_libpng(png_read_end); }

  /// Looks among the chunks read so far.
  [[nodiscard]] std::optional<std::string> text(std::string_view keyword) const {
    png_textp texts = nullptr;
    const int count = png_get_text(state_.png, state_.info, &texts, nullptr);
    for (const png_text& chunk : std::span(texts, static_cast<std::size_t>(count))) {
      if (lowercase(chunk.key) == lowercase(keyword)) return chunk.text;
    }
    return std::nullopt;
  }

 private:
  /// libpng reports errors by longjmp, so `calls` must own nothing that has a destructor.
  template <class Calls>
  void call_libpng(const Calls& calls) {
    if (setjmp(png_jmpbuf(state_.png)) != 0) {
      throw InputError(fmt::format("{} is a damaged PNG: {}", name_, message_.data()));
    }
    calls(state_.png, state_.info);
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& kept = static_cast<PngDecoder*>(png_get_error_ptr(png))->message_;
    kept[std::string_view(message).copy(kept.data(), kept.size() - 1)] = '\0';
    png_longjmp(png, 1);
  }

  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    std::ifstream& stream = static_cast<PngDecoder*>(png_get_io_ptr(png))->stream_;
    if (!stream.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count))) {
      png_error(png, "it ends too soon");
    }
  }

  std::string name_;
  std::ifstream stream_;
  std::array<char, 200> message_{};
  LibpngState state_;
  PngHeader header_;
};

bool is_png(const std::filesystem::path& file) {
  // Looking into a pipe would take bytes from its real reader.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false;
  std::ifstream stream(file, std::ios::binary);
  return take_signature(stream);
}

PngHeader read_png_header(const std::filesystem::path& file) {
  return PngDecoder(file, PngDecoder::Texts::skip).header();
}

std::optional<std::string> read_png_text(const std::filesystem::path& file,
                                         std::string_view keyword) {
  constexpr std::uint64_t poster_pixels = std::uint64_t{1} << 28U;
  PngDecoder decoder(file, PngDecoder::Texts::keep);
  const PngHeader& header = decoder.header();
  if (std::uint64_t{header.width} * header.height <= poster_pixels || !decoder.text(keyword)) {
    decoder.skip_rows(stored_rows(header));
    decoder.read_end();
  }
  return decoder.text(keyword);
}

PngReader::PngReader(const std::filesystem::path& file, PixelFormat format) {
  const auto add_decoder = [&]() -> PngDecoder& {
    return *decoders_.emplace_back(std::make_unique<PngDecoder>(file, PngDecoder::Texts::skip));
  };
  header_ = add_decoder().header();
  row_.resize(decoders_.front()->convert_to(format));
  if (!header_.interlaced) return;

  // A row is spread over passes that lie far apart in the file. Reading it in several places at
  // once inflates it twice over, but needs no room for the picture.
  pass_row_.resize(row_.size());
  passes_.push_back(0);
  for (int pass = 1; pass < interlace_passes; ++pass) {
    if (InterlacePass(pass).rows_in(header_) == 0) continue;
    PngDecoder& decoder = add_decoder();
    if (decoder.convert_to(format) != row_.size()) {
      throw InputError(fmt::format("{} changed while it was being read", path_to_utf8(file)));
    }
    decoder.skip_rows(stored_rows(header_, pass));
    passes_.push_back(pass);
  }
}

PngReader::PngReader(PngReader&&) noexcept = default;
PngReader& PngReader::operator=(PngReader&&) noexcept = default;
PngReader::~PngReader() = default;

std::span<const std::uint8_t> PngReader::next_row() {
  if (rows_read_ == header_.height) throw std::logic_error("read past a PNG's last row");
  if (header_.interlaced) {
    gather_interlaced_row();
  } else {
    decoders_.front()->read_row(row_.data());
  }
  if (++rows_read_ == header_.height) decoders_.back()->read_end();
  return row_;
}

void PngReader::gather_interlaced_row() {
  const std::size_t pixel_bytes = row_.size() / header_.width;
  for (std::size_t index = 0; index < passes_.size(); ++index) {
    const InterlacePass pass(passes_[index]);
    if (rows_read_ % pass.row_step != pass.first_row) continue;
    decoders_[index]->read_row(pass_row_.data());
    const std::uint8_t* pixel = pass_row_.data();
    for (std::size_t x = pass.first_column; x < header_.width; x += pass.column_step) {
      std::copy_n(pixel, pixel_bytes, &row_[x * pixel_bytes]);
      pixel += pixel_bytes;
    }
  }
}

}  // namespace samebrot
