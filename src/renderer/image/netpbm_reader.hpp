// Reads PPM, PGM and PBM, binary or plain, with one image in a file or many.
// libnetpbm is not used: it reports a bad file by ending the process or by a global longjmp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "image/frame_reader.hpp"
#include "image/input_file.hpp"

namespace samebrot {

/// Takes nothing from the file, which can still be read from its start.
bool is_netpbm(InputFile& file);

/// Samples are scaled from the file's maximum to the nearest 16-bit value.
class NetpbmReader final : public FrameReader {
 public:
  /// is_netpbm() holds for `file`.
  explicit NetpbmReader(InputFile file);

  [[nodiscard]] FrameSize size() const override { return size_; }
  Row next_row() override;
  bool next_frame() override;
  [[nodiscard]] bool may_have_several_frames() const override { return true; }
  [[nodiscard]] Surplus surplus() const override { return surplus_; }

 private:
  static constexpr int end_of_file = -1;

  int peek();
  int take();
  std::string_view take_bytes(std::size_t count);
  void skip_comment();
  void skip_blanks();
  std::string take_word();
  std::uint32_t header_number(std::string_view what, std::uint32_t most);
  void read_header();
  void read_surplus();
  unsigned plain_sample(std::size_t x);
  [[nodiscard]] unsigned binary_sample(ByteSpan stored, std::size_t index) const;
  [[noreturn]] void refuse_sample(std::string_view word, std::size_t x) const;
  [[noreturn]] void refuse(std::string_view damage) const;

  InputFile file_;
  std::uint64_t offset_ = 0;
  /// What has been fetched from `offset_` on.
  std::string_view ahead_;
  std::size_t character_bytes_ = 1;

  std::uint64_t frame_ = 0;
  bool plain_ = false;
  /// PBM: a bit a pixel, and 1 is black.
  bool bitmap_ = false;
  std::size_t channels_ = 1;
  FrameSize size_;
  unsigned max_sample_ = 1;
  std::uint32_t y_ = 0;
  Bytes row_;
  Surplus surplus_;
};

}  // namespace samebrot
