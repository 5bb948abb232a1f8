// The calls that C or C++ text makes, as far as its tokens show.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace samebrot::audit {

struct SourceCall {
  std::string_view name;
  /// As the text's line markers say, if it was preprocessed; the file is empty before the first.
  std::string file;
  std::uint64_t line = 1;
};

/// Visits each call of a function that is unqualified, or in std. Declarations, members, comments
/// and strings are passed over.
void for_each_call(std::string_view text, const std::function<void(const SourceCall&)>& visit);

}  // namespace samebrot::audit
