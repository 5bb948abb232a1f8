#include "base/whole_file.hpp"

#include <fstream>

#include "base/strings.hpp"
#include "samebrot/error.hpp"

namespace samebrot {

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  std::string bytes(error ? 0 : size, '\0');
  std::ifstream file(path, std::ios::binary);
  return file.read(bytes.data(), static_cast<std::streamsize>(bytes.size())) ? bytes : "";
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) throw MachineError("cannot write " + path_to_utf8(path));
}

}  // namespace samebrot
