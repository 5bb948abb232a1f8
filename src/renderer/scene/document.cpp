// A scene file of any format, as a flat list of keys and values.
#include "scene/document.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace samebrot {

const Entry* Document::find(std::string_view key) const {
  const std::string wanted = lowercase(key);
  const Entry* found = nullptr;
  for (const Entry& entry : entries) {
    if (entry.key == wanted) found = &entry;
  }
  return found;
}

void Document::refuse(std::size_t line, std::string_view message) const {
  throw InputError(fmt::format("{}:{}: {}", origin, line, printable(message)));
}

}  // namespace samebrot
