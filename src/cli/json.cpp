// The command line's one use of nlohmann-json.
#include "cli/json.hpp"

#include <nlohmann/json.hpp>

namespace samebrot::cli {

void add_fields(JsonFields& fields, const std::string& pointer, const JsonFields& more) {
  for (const auto& [name, value] : more) fields.emplace_back(pointer + name, value);
}

JsonValue text_or_null(const std::string& text) {
  return text.empty() ? JsonValue(nullptr) : JsonValue(text);
}

std::string to_json(const JsonFields& fields) {
  using Json = nlohmann::ordered_json;
  Json object = Json::object();
  for (const auto& [pointer, value] : fields) {
    object[Json::json_pointer(pointer)] =
        std::visit([](const auto& held) { return Json(held); }, value);
  }
  // A file's name need not be valid UTF-8.
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace samebrot::cli
