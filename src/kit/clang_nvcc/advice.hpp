// Knows clang's complaints about code that nvcc builds, and what overcomes each.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

enum class Remedy { none, deferred_errors, plugin, template_keyword, operand_comma };

bool calls_for(Remedy remedy, std::string_view errors);

/// After `command` has failed for good: names the smallest edit that both compilers take.
void advise(const Clang& clang, const Words& command, std::string_view errors);

}  // namespace samebrot::clang_nvcc
