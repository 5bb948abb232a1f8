// InputFile: a window that slides along a stream.
#include "image/input_file.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {

InputFile::InputFile(const std::filesystem::path& file)
    : InputFile(std::make_unique<std::ifstream>(open_for_reading(file)), path_to_utf8(file)) {
  std::error_code ignored;
  seekable_ = std::filesystem::is_regular_file(file, ignored);
}

InputFile::InputFile(std::unique_ptr<std::istream> stream, std::string name)
    : stream_(std::move(stream)), name_(std::move(name)) {}

std::string_view InputFile::view(std::uint64_t offset, std::size_t count) {
  if (offset < window_offset_ || offset > window_offset_ + window_.size()) {
    if (!seekable_) throw std::logic_error("a pipe was read out of order");
    stream_->clear();
    stream_->seekg(static_cast<std::streamoff>(offset));
    window_.clear();
    window_offset_ = offset;
  }
  auto start = static_cast<std::size_t>(offset - window_offset_);
  if (!keeps_all_ && window_.size() - start < count) {
    window_.erase(0, std::exchange(start, 0));
    window_offset_ = offset;
  }
  // In steps, so that memory follows what the file holds and not what it claims.
  constexpr std::size_t step = std::size_t{1} << 16U;
  while (window_.size() - start < count && stream_->good()) {
    const std::size_t held = window_.size();
    window_.resize(held + std::min(step, count - (held - start)));
    stream_->read(&window_[held], static_cast<std::streamsize>(window_.size() - held));
    window_.resize(held + static_cast<std::size_t>(stream_->gcount()));
  }
  if (stream_->bad()) throw InputError("cannot read " + name_ + ": input error");
  return std::string_view(window_).substr(start, count);
}

}  // namespace samebrot
