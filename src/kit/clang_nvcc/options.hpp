// Every option of `nvcc --help`, and what becomes of it.
#pragma once

#include <span>
#include <string_view>

namespace samebrot::clang_nvcc {

enum class Form {
  flag,
  value,   ///< -name value, or -name=value
  joined,  ///< those, or -Nvalue
};

enum class Treatment {
  translated,  ///< by request.cpp
  renamed,     ///< `text` is clang's name for it, which the value follows directly
  ignored,     ///< it changes no result
  refused,     ///< `text` says why
};

struct Option {
  std::string_view name;        ///< after "--"
  std::string_view short_name;  ///< after "-"
  Form form;
  Treatment treatment;
  std::string_view text = {};
};

std::span<const Option> nvcc_options();

}  // namespace samebrot::clang_nvcc
