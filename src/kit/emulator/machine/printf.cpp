#include "machine/printf.hpp"

#include <bit>
#include <cstdio>

namespace samebrot::machine {
namespace {

template <class Value>
void append(std::string& text, const std::string& conversion, Value value) {
  const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
  if (length <= 0) return;
  const std::size_t start = text.size(), size = static_cast<std::size_t>(length);
  text.resize(start + size);
  std::snprintf(&text[start], size + 1, conversion.c_str(), value);
}

// `shape` is the percent sign with its flags, width and precision.
void convert(std::string& text, const std::string& shape, std::string_view length, char letter,
             const PrintfArguments& arguments) {
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(letter) != letters.npos;
  };
  if (is_one_of("aAeEfFgG")) {
    append(text, shape + letter, std::bit_cast<double>(arguments.next(8)));
  } else if (letter == 's') {
    const Address address = arguments.next(8);
    append(text, shape + letter, address == 0 ? "(null)" : arguments.text_at(address).c_str());
  } else if (letter == 'p') {
    append(text, shape + letter, static_cast<void*>(pointer_to(arguments.next(8))));
  } else if (letter == 'c') {
    append(text, shape + letter, static_cast<int>(arguments.next(4)));
  } else if (length.empty() || length == "h" || length == "hh") {
    append(text, shape + std::string(length) + letter, static_cast<int>(arguments.next(4)));
  } else if (length == "l") {
    // Device code has the host's long, which is short on Windows.
    append(text, shape + 'l' + letter, static_cast<long>(arguments.next(sizeof(long))));
  } else {
    append(text, shape + "ll" + letter, static_cast<long long>(arguments.next(8)));
  }
}

}  // namespace

std::string format_printf(std::string_view format, const PrintfArguments& arguments) {
  std::string text;
  while (true) {
    const std::size_t percent = format.find('%');
    text += format.substr(0, percent);
    if (percent == format.npos) return text;
    format.remove_prefix(percent);
    const std::size_t length = format.find_first_not_of("-+ #0123456789.*", 1);
    const std::size_t letter = format.find_first_not_of("hlzjt", length);
    if (letter == format.npos) return text += format;

    if (format[letter] == '%') {
      text += '%';
    } else if (std::string_view("aAeEfFgGspcdiouxX").find(format[letter]) == format.npos ||
               format.substr(0, length).find(".*") != format.npos) {
      // A GPU takes no precision from the arguments, and prints what it does not know.
      text += format.substr(0, letter + 1);
    } else {
      std::string shape;
      for (const char character : format.substr(0, length)) {
        shape += character != '*' ? std::string(1, character)
                                  : std::to_string(static_cast<int>(arguments.next(4)));
      }
      convert(text, shape, format.substr(length, letter - length), format[letter], arguments);
    }
    format.remove_prefix(letter + 1);
  }
}

}  // namespace samebrot::machine
