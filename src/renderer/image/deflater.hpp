// zlib's raw deflate, with one setting, on one piece of data after another.
#pragma once

#include <memory>

#include "support/byte_sink.hpp"

struct z_stream_s;

namespace samebrot {

class Deflater {
 public:
  Deflater(int level, int strategy);

  /// Replaces `output` with blocks that owe nothing to earlier calls. None is final and the last
  /// ends on a byte boundary, so outputs can be concatenated. `input` is under 2 GiB.
  void compress(ByteSpan input, Bytes& output);

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };
  std::unique_ptr<z_stream_s, End> stream_;
};

}  // namespace samebrot
