#include "driver.hpp"

#include <algorithm>
#include <array>

void* driver_function(const char* name, int release) {
  static const auto look_up = [] {
    void* found = nullptr;
#if CUDART_VERSION >= 12050
    OK(cudaGetDriverEntryPointByVersion("cuGetProcAddress", &found, 12000, cudaEnableDefault));
#else
    OK(cudaGetDriverEntryPoint("cuGetProcAddress", &found, cudaEnableDefault));
#endif
    return reinterpret_cast<decltype(&cuGetProcAddress)>(found);
  }();
  void* function = nullptr;
  look_up(name, &function, release, 0, nullptr);
  REQUIRE_MESSAGE(function != nullptr, std::string(name));
  return function;
}

std::string text_of(CUresult result) {
  const char* name = "";
  CU(cuGetErrorName)(result, &name);
  return name;
}

std::string module_with(const std::string& body, const std::string& declarations) {
  return ".version 8.4\n.target sm_90a\n.address_size 64\n" + declarations + R"(
.visible .entry k(.param .u64 a, .param .u64 b, .param .u64 c) {
  .reg .b64 %a, %b, %c, %t, %d<8>;
  .reg .b32 %r<16>;
  .reg .f32 %f<16>;
  .reg .b16 %h<8>;
  .reg .pred %p<2>;
  .shared .align 1024 .b8 room[17408];
  ld.param.u64 %a, [a];
  ld.param.u64 %b, [b];
  ld.param.u64 %c, [c];
  mov.u32 %r0, %tid.x;
  cvt.u64.u32 %t, %r0;
)" + body +
         "\n  ret;\n}\n";
}

void run_ptx(const std::string& body, unsigned threads, std::uint64_t a, std::uint64_t b,
             std::uint64_t c) {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  INFO(body);
  DONE(CU(cuModuleLoadData)(&module, module_with(body).c_str()));
  DONE(CU(cuModuleGetFunction)(&kernel, module, "k"));
  std::array<void*, 3> arguments{&a, &b, &c};
  DONE(CU(cuLaunchKernel)(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments.data(), nullptr));
  OK(cudaDeviceSynchronize());
  DONE(CU(cuModuleUnload)(module));
}

std::vector<std::uint32_t> Dice::words(std::size_t count) {
  std::vector<std::uint32_t> all(count);
  std::ranges::generate(all, [&] { return static_cast<std::uint32_t>(engine_()); });
  return all;
}

CUdeviceptr upload(const std::vector<std::uint32_t>& words) {
  CUdeviceptr address = 0;
  DONE(CU(cuMemAlloc)(&address, words.size() * 4));
  DONE(CU(cuMemcpyHtoD)(address, words.data(), words.size() * 4));
  return address;
}

std::string digest_of(CUdeviceptr address, std::size_t bytes) {
  std::vector<unsigned char> copy(bytes);
  DONE(CU(cuMemcpyDtoH)(copy.data(), address, bytes));
  std::uint64_t digest = 0xCBF29CE484222325;
  for (const unsigned char byte : copy) digest = (digest ^ byte) * 0x100000001B3;
  return fmt::format("{:016x}", digest);
}
