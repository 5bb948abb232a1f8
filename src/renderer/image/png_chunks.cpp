// PngChunks: the calls to libpng, and the bridge from its longjmp to exceptions.
#include "image/png_chunks.hpp"

#include <png.h>

#include <csetjmp>
#include <new>
#include <utility>

#include "image/png_texts.hpp"
#include "samebrot/error.hpp"

namespace samebrot {

PngChunks::PngChunks(ByteSink sink) : sink_(std::move(sink)) {
  const auto on_error = [](png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  };
  const auto on_write = [](png_structp png, png_bytep data, std::size_t size) {
    auto& self = *static_cast<PngChunks*>(png_get_io_ptr(png));
    try {
      if (!self.failure_) self.sink_({data, size});
    } catch (...) {
      self.failure_ = std::current_exception();
    }
  };
  png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, &libpng_message_, on_error,
                                 [](png_structp, png_const_charp) {});
  info_ = png_create_info_struct(png_);
  if (info_ == nullptr) {
    png_destroy_write_struct(&png_, nullptr);
    throw std::bad_alloc();
  }
  png_set_write_fn(png_, this, on_write, [](png_structp) {});
}

PngChunks::~PngChunks() { png_destroy_write_struct(&png_, &info_); }

/// `calls` must hold no object with a destructor, since libpng may jump out of it.
template <typename Calls>
void PngChunks::call_libpng(Calls calls) {
  // NOLINTNEXTLINE(cert-err52-cpp,modernize-avoid-setjmp-longjmp): libpng's way to report errors.
  if (setjmp(png_jmpbuf(png_)) != 0) throw MachineError("cannot write a PNG: " + libpng_message_);
  calls();
  if (failure_) std::rethrow_exception(failure_);
}

void PngChunks::write_header(const PngDescription& description) {
  std::string keyword(scene_keyword);
  std::string text = description.scene_text;
  png_text chunk{};
  chunk.compression = PNG_ITXT_COMPRESSION_NONE;
  chunk.key = keyword.data();
  chunk.text = text.data();
  call_libpng([&] {
    png_set_IHDR(png_, info_, description.width, description.height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
    if (!text.empty()) png_set_text(png_, info_, &chunk, 1);
    png_write_info(png_, info_);
  });
}

void PngChunks::write_chunk(const char* name, ByteSpan data) {
  call_libpng([&] {
    png_write_chunk(png_, reinterpret_cast<png_const_bytep>(name), data.data(), data.size());
  });
}

void PngChunks::write_data(ByteSpan data) { write_chunk("IDAT", data); }

void PngChunks::write_end() { write_chunk("IEND", {}); }

}  // namespace samebrot
