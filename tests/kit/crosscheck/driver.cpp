// Built twice, with IS_B as 0 and as 1: a program that has the driver and no runtime. The first
// argument picks how its result reaches the host, which does not print it.
#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <string>

namespace {

constexpr std::size_t bytes = 128;
volatile unsigned used;

void check(CUresult result) {
  if (result != CUDA_SUCCESS) std::abort();
}

// In B, `differ` gives thread 5 another value.
const std::string ptx = std::string(R"(
.version 8.0
.target sm_75
.address_size 64
.visible .global .u32 table[32];
.visible .global .attribute(.managed) .u32 both[32];
.visible .entry differ(.param .u32 limit, .param .u64 values) {
  .reg .b32 t, most, value;
  .reg .b64 at;
  .reg .pred is_chosen;
  mov.u32 t, %tid.x;
  ld.param.u32 most, [limit];
  ld.param.u64 at, [values];
  mad.wide.u32 at, t, 4, at;
  setp.eq.u32 is_chosen, t, most;
  selp.u32 value, )") + (IS_B ? "2" : "1") +
                        R"(, 1, is_chosen;
  st.global.u32 [at], value;
  ret;
}
.visible .entry differ_in_variables() {
  st.global.u32 [table], )" +
                        (IS_B ? "2" : "1") + R"(;
  st.global.u32 [both], )" +
                        (IS_B ? "2" : "1") + R"(;
  ret;
})";

CUdeviceptr mapped_memory() {
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  constexpr std::size_t page = 2 << 20;
  CUdeviceptr first = 0;
  CUmemGenericAllocationHandle memory = 0;
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check(cuMemAddressReserve(&first, page, 0, 0, 0));
  check(cuMemCreate(&memory, page, &kind, 0));
  check(cuMemMap(first, page, 0, memory, 0));
  check(cuMemSetAccess(first, page, &access, 1));
  check(cuMemsetD8(first, 0, bytes));
  return first;
}

void look_up_late(CUmodule module, bool is_managed) {
  CUfunction kernel = nullptr;
  CUdeviceptr variable = 0;
  unsigned value = 0;
  check(cuModuleGetFunction(&kernel, module, "differ_in_variables"));
  check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  check(cuCtxSynchronize());
  check(cuModuleGetGlobal(&variable, nullptr, module, is_managed ? "both" : "table"));
  if (!is_managed) check(cuMemcpyDtoH(&value, variable, sizeof value));
  used = is_managed ? *std::bit_cast<unsigned*>(variable) : value;
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::string way = arguments[1];
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  check(cuModuleLoadData(&module, ptx.c_str()));
  check(cuModuleGetFunction(&kernel, module, "differ"));
  if (way.starts_with("late-")) {
    look_up_late(module, way == "late-managed");
    return 0;
  }

  struct {
    unsigned limit;
    CUdeviceptr values;
  } given{99, 0};
  unsigned* pinned = nullptr;
  check(cuMemAlloc(&given.values, bytes));
  if (way == "variable") check(cuModuleGetGlobal(&given.values, nullptr, module, "table"));
  if (way == "managed") {
    check(cuModuleGetGlobal(&given.values, nullptr, module, "both"));
    pinned = std::bit_cast<unsigned*>(given.values);
  }
  if (way == "virtual") given.values = mapped_memory();
  if (way == "pinned") {
    check(cuMemAllocHost(reinterpret_cast<void**>(&pinned), bytes));
    check(cuMemHostGetDevicePointer(&given.values, pinned, 0));
  }

  auto* launch = &cuLaunchKernel;
  if (way == "looked-up")
    check(cuGetProcAddress("cuLaunchKernel", reinterpret_cast<void**>(&launch), 12000, 0, nullptr));
  std::size_t size = sizeof given;
  std::array<void*, 2> each{&given.limit, &given.values};
  std::array<void*, 5> packed{CU_LAUNCH_PARAM_BUFFER_POINTER, &given, CU_LAUNCH_PARAM_BUFFER_SIZE,
                              &size, CU_LAUNCH_PARAM_END};
  for (const unsigned limit : {99, way == "same" ? 98 : 5}) {
    given.limit = limit;
    check(launch(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, way == "packed" ? nullptr : each.data(),
                 way == "packed" ? packed.data() : nullptr));
  }

  std::array<unsigned, bytes / 4> copy{};
  CUDA_MEMCPY2D rows{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  rows.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  rows.srcDevice = given.values;
  rows.dstMemoryType = CU_MEMORYTYPE_HOST;
  rows.dstHost = copy.data();
  rows.srcPitch = rows.dstPitch = rows.WidthInBytes = 16;
  rows.Height = 2;
  auto* copy_back = &cuMemcpyDtoH;
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (way == "dlsym")
    copy_back = reinterpret_cast<decltype(copy_back)>(dlsym(driver, "cuMemcpyDtoH_v2"));
  if (way == "dlsym-and-look-up") {
    const auto look_up =
        reinterpret_cast<decltype(&cuGetProcAddress)>(dlsym(driver, "cuGetProcAddress_v2"));
    check(look_up("cuMemcpyDtoH", reinterpret_cast<void**>(&copy_back), 12000, 0, nullptr));
  }
  check(pinned != nullptr ? cuStreamSynchronize(nullptr)
        : way == "rows"   ? cuMemcpy2DUnaligned(&rows)
                          : copy_back(copy.data(), given.values, bytes));
  if (pinned != nullptr) used = pinned[5];
  check(cuDevicePrimaryCtxRelease(0));
}
