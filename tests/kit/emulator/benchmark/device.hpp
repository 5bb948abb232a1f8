// What the benchmark needs of CUDA or of OpenCL. A failure ends the program.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace benchmark {

using Buffer = void*;
using Argument = std::variant<int, float, Buffer>;
using Extent = std::array<unsigned, 2>;

Buffer upload(const void* bytes, std::size_t size);
void download(Buffer buffer, void* bytes, std::size_t size);
/// Returns once the kernel has ended.
void launch(const std::string& kernel, Extent grid, Extent block,
            const std::vector<Argument>& arguments);

}  // namespace benchmark
