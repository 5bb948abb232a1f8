// What must hold for any bytes that reach the parsers.
#pragma once

#include <string_view>

namespace samebrot::test {

/// Reads `bytes` as a scene and as a palette. Each must give a one-line InputError, or a scene that
/// survives being written and read again; anything else throws another exception.
void check_any_input(std::string_view bytes);

}  // namespace samebrot::test
