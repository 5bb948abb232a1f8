// The output of --json, from a flat list, so that the JSON library is compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace samebrot::cli {

using JsonList = std::vector<std::string>;
using JsonValue = std::variant<std::nullptr_t, bool, std::uint64_t, double, std::string, JsonList>;

/// Each value with its JSON pointer, such as "/seconds/total" or "/gpus/0/name", in order.
using JsonFields = std::vector<std::pair<std::string, JsonValue>>;

/// Adds `more` as the members of the object at `pointer`.
void add_fields(JsonFields& fields, const std::string& pointer, const JsonFields& more);

/// Null in place of empty text.
JsonValue text_or_null(const std::string& text);

/// One object, and a newline.
std::string to_json(const JsonFields& fields);

}  // namespace samebrot::cli
