// PngWriter: cuts the rows into strips of a fixed size, compresses those on a pool of threads, and
// joins them in order into one zlib stream.
#include "image/png_writer.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "image/digest.hpp"
#include "image/png_chunks.hpp"
#include "image/strip_compressor.hpp"

namespace samebrot {
namespace {

/// A strip is as many whole rows as fit here, and at least one. This decides the file's bytes.
constexpr std::size_t strip_bytes = std::size_t{256} << 10;
/// The rows that may wait to be compressed: more than a 4K image.
constexpr std::size_t queue_bytes = std::size_t{48} << 20;

}  // namespace

class PngWriter::State {
  struct Strip {
    /// The row above the strip, then its own.
    Bytes rows;
    CompressedStrip compressed;
    bool ready = false;
  };

 public:
  State(ByteSink sink, const PngDescription& description, unsigned threads)
      : row_bytes_(std::size_t{3} * description.width),
        bytes_left_(std::uint64_t{row_bytes_} * description.height),
        chunks_(std::move(sink)) {
    chunks_.write_header(description);
    constexpr std::array<std::uint8_t, 2> zlib_header{0x78, 0x5e};
    chunks_.write_data(zlib_header);

    strip_size_ = (1 + std::max<std::size_t>(1, strip_bytes / row_bytes_)) * row_bytes_;
    queue_limit_ = queue_bytes / (strip_size_ - row_bytes_);
    thread_limit_ = std::clamp<std::size_t>(
        threads != 0 ? threads : std::thread::hardware_concurrency(), 1, queue_limit_);
    filling_.rows.reserve(strip_size_);
    filling_.rows.resize(row_bytes_);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    work_queued_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void write(ByteSpan rgb) {
    if (rgb.size() > bytes_left_) throw std::logic_error("more rows than the PNG is high");
    while (!rgb.empty()) {
      Bytes& rows = filling_.rows;
      const ByteSpan part = rgb.first(std::min(rgb.size(), strip_size_ - rows.size()));
      rows.insert(rows.end(), part.begin(), part.end());
      rgb = rgb.subspan(part.size());
      bytes_left_ -= part.size();
      if (rows.size() == strip_size_ || bytes_left_ == 0) queue_strip();
    }
  }

  std::string finish() {
    if (bytes_left_ != 0) throw std::logic_error("fewer rows than the PNG is high");
    std::unique_lock lock(mutex_);
    wait_for_fewer_than(1, lock);
    // An empty final block, then the checksum with its high byte first.
    std::array<std::uint8_t, 6> trailer{0x03, 0x00};
    for (std::size_t i = 0; i < 4; ++i) trailer[5 - i] = static_cast<std::uint8_t>(adler_ >> 8 * i);
    chunks_.write_data(trailer);
    chunks_.write_end();
    return digest_.hex();
  }

 private:
  void wait_for_fewer_than(std::size_t strips, std::unique_lock<std::mutex>& lock) {
    strip_written_.wait(lock, [&] { return failure_ || queue_.size() < strips; });
    if (failure_) std::rethrow_exception(failure_);
  }

  void queue_strip() {
    Strip next;
    std::unique_lock lock(mutex_);
    wait_for_fewer_than(queue_limit_, lock);
    if (!spare_.empty()) {
      next = std::move(spare_.back());
      spare_.pop_back();
    }
    lock.unlock();
    const ByteSpan last_row = ByteSpan(filling_.rows).last(row_bytes_);
    next.ready = false;
    next.rows.reserve(strip_size_);
    next.rows.assign(last_row.begin(), last_row.end());

    lock.lock();
    queue_.push_back(std::exchange(filling_, std::move(next)));
    ++unclaimed_;
    lock.unlock();
    work_queued_.notify_one();
    if (threads_.size() < thread_limit_) threads_.emplace_back([this] { work(); });
  }

  void work() {
    try {
      StripCompressor compressor(row_bytes_);
      while (Strip* strip = claim_strip()) {
        strip->compressed = compressor.compress(strip->rows);
        write_ready_strips(*strip);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      strip_written_.notify_one();
    }
  }

  Strip* claim_strip() {
    std::unique_lock lock(mutex_);
    work_queued_.wait(lock, [&] { return stopping_ || unclaimed_ != 0; });
    return stopping_ ? nullptr : &queue_[queue_.size() - unclaimed_--];
  }

  /// Whichever thread completes the oldest strip writes it, and those that are ready behind it.
  void write_ready_strips(Strip& completed) {
    std::unique_lock lock(mutex_);
    completed.ready = true;
    if (&completed != &queue_.front()) return;
    while (!stopping_ && !queue_.empty() && queue_.front().ready) {
      Strip& strip = queue_.front();
      lock.unlock();
      digest_.update(ByteSpan(strip.rows).subspan(row_bytes_));
      adler_ = adler32_combine(adler_, strip.compressed.adler,
                               static_cast<z_off_t>(strip.compressed.filtered_size));
      chunks_.write_data(strip.compressed.deflated);
      lock.lock();
      spare_.push_back(std::move(strip));
      queue_.pop_front();
      strip_written_.notify_one();
    }
  }

  // The caller's thread alone changes these.
  std::size_t row_bytes_;
  std::uint64_t bytes_left_;
  std::size_t strip_size_ = 0;
  std::size_t queue_limit_ = 0;
  std::size_t thread_limit_ = 0;
  Strip filling_;
  std::vector<std::thread> threads_;

  // These belong to the thread that is writing the oldest strip.
  PngChunks chunks_;
  Digest digest_;
  uLong adler_ = 1;

  std::mutex mutex_;
  std::condition_variable work_queued_;
  std::condition_variable strip_written_;
  /// Oldest first. A deque keeps its elements in place, so threads work on them without the lock.
  std::deque<Strip> queue_;
  /// How many strips at the back of the queue no thread has taken.
  std::size_t unclaimed_ = 0;
  /// Written strips, kept for their buffers.
  std::vector<Strip> spare_;
  std::exception_ptr failure_;
  bool stopping_ = false;
};

PngWriter::PngWriter(ByteSink sink, const PngDescription& description, unsigned threads)
    : state_(std::make_unique<State>(std::move(sink), description, threads)) {}
PngWriter::PngWriter(PngWriter&&) noexcept = default;
PngWriter& PngWriter::operator=(PngWriter&&) noexcept = default;
PngWriter::~PngWriter() = default;

void PngWriter::write(ByteSpan rgb) { state_->write(rgb); }

std::string PngWriter::finish() { return state_->finish(); }

}  // namespace samebrot
