// The driver's contexts, memory, modules and launches.
#include <array>
#include <thread>

#include "driver.hpp"

namespace {

// CUDA 13 has given the plain name to a form with more parameters.
CUresult create_context(CUcontext* context, unsigned flags = 0, CUdevice device = 0) {
  return reinterpret_cast<CUresult (*)(CUcontext*, unsigned, CUdevice)>(
      driver_function("cuCtxCreate", 11000))(context, flags, device);
}

CUcontext current() {
  CUcontext context = nullptr;
  DONE(CU(cuCtxGetCurrent)(&context));
  return context;
}

CUresult context_of(const void* memory, CUcontext* context) {
  return CU(cuPointerGetAttribute)(static_cast<void*>(context), CU_POINTER_ATTRIBUTE_CONTEXT,
                                   address_of(memory));
}

std::uint32_t word_at(CUdeviceptr address) {
  std::uint32_t word = 0;
  DONE(CU(cuMemcpyDtoH)(&word, address, sizeof word));
  return word;
}

const std::string adds_to_total = R"(
  ld.global.u32 %r1, [total];
  cvt.u32.u64 %r2, %b;
  add.u32 %r1, %r1, %r2;
  st.global.u32 [total], %r1;
  st.global.u32 [%a], %r1;)";
const std::string total = ".visible .global .u32 total = 100;\n";

TOPIC("the driver's errors") {
  const char* text = nullptr;
  for (const int code : {0, 1, 2, 3, 201, 209, 218, 400, 500, 700, 719, 801, 999}) {
    CU(cuGetErrorString)(CUresult(code), &text);
    answer(text_of(CUresult(code)), text);
  }
  ASK_FOR(text == nullptr, CU(cuGetErrorName)(CUresult(9), &text));
  ASK(CU(cuInit)(1));
  CUdevice device = 0;
  ASK(CU(cuDeviceGet)(&device, 99));
  void* function = &device;
  CUdriverProcAddressQueryResult outcome{};
  ASK_FOR(function == nullptr, CU(cuGetProcAddress)("cuNothing", &function, 12000, 0, &outcome));
  ASK(int{outcome});
  ASK(CU(cuGetProcAddress)("cuInit", &function, 99000, 0, &outcome));
  CUdeviceptr address = 0;
  ASK(CU(cuMemAlloc)(&address, 0));
  ASK(CU(cuMemAlloc)(&address, std::size_t{1} << 50));
  ASK(CU(cuMemFree)(0));
  ASK(CU(cuMemFree)(4096));
  ASK(cudaGetLastError());
}

TOPIC("a stack of contexts") {
  CUcontext primary = nullptr, own = nullptr, popped = nullptr;
  DONE(CU(cuDevicePrimaryCtxRetain)(&primary, 0));
  ASK(current() == primary);
  ASK(create_context(&own, 0, 99));
  ASK_FOR(current() == own, create_context(&own, CU_CTX_SCHED_YIELD));
  unsigned flags = 0;
  ASK_FOR(flags, CU(cuCtxGetFlags)(&flags));
  int* const values = on_device();
  CUcontext owner = nullptr;
  ASK_FOR(owner == own, context_of(values, &owner));
  CUstream stream = new_stream();
  ASK_FOR(owner == own, CU(cuStreamGetCtx)(stream, &owner));
  ASK_FOR(popped == own && current() == primary, CU(cuCtxPopCurrent)(&popped));
  ASK(CU(cuMemsetD32)(address_of(values), 7, 1));
  ASK(CU(cuEventRecord)(new_event(), stream));
  ASK_FOR(current() == nullptr, CU(cuCtxPopCurrent)(&popped));
  CUdeviceptr address = 0;
  ASK(CU(cuMemAlloc)(&address, 4));
  ASK(CU(cuCtxPopCurrent)(&popped));
  ASK_FOR(current() == primary, cudaFree(nullptr));
  std::thread([&] {
    ASK(current() == nullptr);
    ASK(CU(cuMemAlloc)(&address, 4));
    ASK_FOR(current() == own, CU(cuCtxSetCurrent)(own));
  }).join();
  ASK(CU(cuCtxPushCurrent)(own));
  ASK_FOR(current() == primary, CU(cuCtxDestroy)(own));
  ASK(context_of(values, &owner));
  ASK(CU(cuCtxDestroy)(primary));
  ASK(CU(cuDevicePrimaryCtxRelease)(0));
  int is_active = 0;
  ASK_FOR(is_active, CU(cuDevicePrimaryCtxGetState)(0, &flags, &is_active));
}

TOPIC("the driver's copies and memsets") {
  Dice dice(1);
  const CUdeviceptr from = upload(dice.words(1024)), to = upload(dice.words(1024));
  ASK(CU(cuMemsetD8)(to + 1, 1, 5));
  ASK(CU(cuMemsetD16)(to + 8, 0x1234, 5));
  ASK(CU(cuMemsetD16)(to + 1, 0x1234, 5));
  ASK(CU(cuMemsetD32)(to + 32, 0x12345678, 5));
  ASK(CU(cuMemsetD32)(to, 0, 1 << 28));
  ASK(CU(cuMemsetD2D16)(to + 64, 32, 0xABCD, 3, 4));
  ASK(CU(cuMemcpyDtoD)(to + 256, from + 3, 41));
  CUDA_MEMCPY2D flat{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  flat.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  flat.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  flat.srcDevice = from;
  flat.dstDevice = to + 512;
  flat.srcPitch = 512;
  flat.dstPitch = 64;
  flat.srcXInBytes = 5;
  flat.dstY = 2;
  flat.WidthInBytes = 20;
  flat.Height = 3;
  ASK(CU(cuMemcpy2DUnaligned)(&flat));
  flat.WidthInBytes = 65;
  ASK(CU(cuMemcpy2D)(&flat));
  ASK(digest_of(to, 4096));
  CUdeviceptr first = 0;
  std::size_t size = 0;
  ASK_FOR(first == to && size == 4096, CU(cuMemGetAddressRange)(&first, &size, to + 100));
  ASK_FOR(size, CU(cuMemAllocPitch)(&first, &size, 100, 3, 4));
  for (const int* memory : {on_device(), pinned(), managed()}) {
    for (const auto attribute :
         {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
          CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_SIZE}) {
      std::uint64_t value = 0;
      ASK_FOR(value, CU(cuPointerGetAttribute)(&value, attribute, address_of(memory)));
    }
  }
  ASK(CU(cuStreamWriteValue32)(nullptr, to, 77, 0));
  ASK_FOR(word_at(to), CU(cuStreamWaitValue32)(nullptr, to, 76, CU_STREAM_WAIT_VALUE_GEQ));
}

TOPIC("virtual memory") {
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  std::size_t page = 0;
  ASK_FOR(page, CU(cuMemGetAllocationGranularity)(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  CUdeviceptr first = 0;
  ASK(CU(cuMemAddressReserve)(&first, 100, 0, 0, 0));
  ASK(CU(cuMemAddressReserve)(&first, 4 * page, 0, 0, 0));
  std::array<CUmemGenericAllocationHandle, 2> parts{};
  ASK(CU(cuMemCreate)(parts.data(), 100, &kind, 0));
  for (auto& part : parts) ASK(CU(cuMemCreate)(&part, page, &kind, 0));
  ASK(CU(cuMemMap)(first, page, 0, parts[0], 0));
  ASK(CU(cuMemMap)(first, page, 0, parts[1], 0));
  ASK(CU(cuMemMap)(first + page, page, 0, parts[1], 0));
  unsigned long long access = 9;
  ASK_FOR(access, CU(cuMemGetAccess)(&access, &kind.location, first));
  ASK(CU(cuMemcpyDtoH)(&access, first, 4));
  const CUmemAccessDesc reading{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READ};
  ASK(CU(cuMemSetAccess)(first, page, &reading, 1));
  ASK(CU(cuMemcpyDtoH)(&access, first, 4));
  const CUmemAccessDesc all{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  ASK(CU(cuMemSetAccess)(first, 3 * page, &all, 1));
  ASK(CU(cuMemSetAccess)(first, 2 * page, &all, 1));
  ASK_FOR(access, CU(cuMemGetAccess)(&access, &kind.location, first + page));
  ASK(CU(cuMemsetD32)(first + page - 8, 5, 4));
  run_ptx("mad.lo.u64 %a, %t, 4, %a; red.global.add.u32 [%a], %r0;", 4, first + page - 8, 0);
  ASK(digest_of(first + page - 8, 16));
  ASK(CU(cuMemAddressFree)(first, 4 * page));
  ASK(CU(cuMemRelease)(parts[0]));
  ASK(word_at(first + page - 4));
  ASK(CU(cuMemUnmap)(first, 2 * page));
  DONE(CU(cuMemMap)(first + 3 * page, page, 0, parts[1], 0));
  DONE(CU(cuMemSetAccess)(first + 3 * page, page, &all, 1));
  ASK(word_at(first + 3 * page + 4));
  ASK(CU(cuMemUnmap)(first + 3 * page, page));
  ASK(CU(cuMemRelease)(parts[1]));
  ASK(CU(cuMemAddressFree)(first, 4 * page));
}

TOPIC("compressible memory") {
  CUmemAllocationProp kind{}, told{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  kind.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  int has_it = 0;
  ASK_FOR(has_it,
          CU(cuDeviceGetAttribute)(&has_it, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0));
  CUmemGenericAllocationHandle memory = 0;
  DONE(CU(cuMemCreate)(&memory, 2 << 20, &kind, 0));
  ASK_FOR(told.allocFlags.compressionType,
          CU(cuMemGetAllocationPropertiesFromHandle)(&told, memory));
  DONE(CU(cuMemRelease)(memory));
}

TOPIC("modules and their launches") {
  CUmodule module = nullptr, other = nullptr;
  ASK(CU(cuModuleLoadData)(&module, "no code"));
  ASK(CU(cuModuleLoadData)(&module, ""));
  ASK(CU(cuModuleLoad)(&module, "no such file"));
  for (CUmodule* each : {&module, &other})
    DONE(CU(cuModuleLoadData)(each, module_with(adds_to_total, total).c_str()));
  CUfunction kernel = nullptr;
  ASK(CU(cuModuleGetFunction)(&kernel, module, "none"));
  DONE(CU(cuModuleGetFunction)(&kernel, module, "k"));
  CUdeviceptr variable = 0;
  std::size_t size = 0;
  ASK(CU(cuModuleGetGlobal)(&variable, &size, module, "none"));
  ASK_FOR(size, CU(cuModuleGetGlobal)(&variable, &size, other, "total"));
  std::array<std::uint64_t, 3> values{address_of(on_device()), 5, 0};
  std::array<void*, 3> arguments{values.data(), &values[1], &values[2]};
  size = sizeof values;
  std::array<void*, 5> packed{CU_LAUNCH_PARAM_BUFFER_POINTER, values.data(),
                              CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  const auto launch = [&](unsigned threads, void** given, void** extra) {
    return CU(cuLaunchKernel)(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, given, extra);
  };
  ASK_FOR(word_at(values[0]), launch(1, arguments.data(), nullptr));
  ASK_FOR(word_at(values[0]), launch(1, nullptr, packed.data()));
  ASK(launch(1, arguments.data(), packed.data()));
  ASK(launch(1, nullptr, nullptr));
  ASK(launch(0, arguments.data(), nullptr));
  ASK(launch(1025, arguments.data(), nullptr));
  ASK(word_at(variable));
  ASK(CU(cuModuleUnload)(module));

  CUlibrary library = nullptr;
  CUkernel shared = nullptr;
  DONE(CU(cuLibraryLoadData)(&library, module_with(adds_to_total, total).c_str(), nullptr, nullptr,
                             0, nullptr, nullptr, 0));
  ASK(CU(cuLibraryGetKernel)(&shared, library, "none"));
  DONE(CU(cuLibraryGetKernel)(&shared, library, "k"));
  kernel = reinterpret_cast<CUfunction>(shared);
  ASK_FOR(word_at(values[0]), launch(1, arguments.data(), nullptr));
  ASK_FOR(word_at(values[0]),
          cudaLaunchKernel(static_cast<void*>(shared), 1, 1, arguments.data(), 0, nullptr));
  CUcontext own = nullptr;
  DONE(create_context(&own));
  values[0] = address_of(on_device());
  ASK_FOR(word_at(values[0]), launch(1, arguments.data(), nullptr));
  DONE(CU(cuCtxDestroy)(own));
  ASK(CU(cuLibraryUnload)(library));
}

// The emulator needs a ptxas for these, and a cross build has none for Windows.
#ifndef _WIN32
TOPIC("the attributes of a loaded kernel") {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  DONE(CU(cuModuleLoadData)(&module, module_with(adds_to_total, total).c_str()));
  DONE(CU(cuModuleGetFunction)(&kernel, module, "k"));
  for (const auto attribute :
       {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CU_FUNC_ATTRIBUTE_PTX_VERSION,
        CU_FUNC_ATTRIBUTE_BINARY_VERSION, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES}) {
    int value = -1;
    ASK_FOR(value, CU(cuFuncGetAttribute)(&value, attribute, kernel));
  }
}
#endif

TOPIC("calls that need no working context") {
  CUcontext primary = current();
  CUstream stream = new_stream();
  CUmemoryPool pool = nullptr;
  CUdeviceptr address = 0;
  DONE(CU(cuDeviceGetDefaultMemPool)(&pool, 0));
  DONE(CU(cuCtxSetCurrent)(nullptr));
  ASK(CU(cuMemAllocFromPoolAsync)(&address, 64, pool, stream));
  ASK(CU(cuMemsetD8Async)(address, 1, 64, stream));
  ASK(CU(cuMemFreeAsync)(address, stream));
  ASK(CU(cuMemAllocAsync)(&address, 64, stream));
  ASK(CU(cuStreamSynchronize)(stream));
  DONE(CU(cuCtxSetCurrent)(primary));
  OK(cudaDeviceReset());
  CUdevice device = -1;
  unsigned number = 0;
  ASK_FOR(device, CU(cuCtxGetDevice)(&device));
  ASK(CU(cuCtxGetFlags)(&number));
  ASK(CU(cuCtxSynchronize)());
  ASK(CU(cuCtxGetApiVersion)(primary, &number));
  ASK(CU(cuMemAlloc)(&address, 64));
}

TOPIC("a host function asks after an event") {
  struct Seen {
    cudaEvent_t event = new_event();
    decltype(&cuEventQuery) query = CU(cuEventQuery);
    CUresult of_driver{};
    cudaError_t of_runtime{};
  } seen;
  OK(cudaEventRecord(seen.event));
  OK(cudaLaunchHostFunc(
      nullptr,
      [](void* given) {
        Seen& own = *static_cast<Seen*>(given);
        own.of_driver = own.query(own.event);
        own.of_runtime = cudaEventQuery(own.event);
      },
      &seen));
  OK(cudaDeviceSynchronize());
  ASK(seen.of_driver);
  ASK(seen.of_runtime);
}

TOPIC("a link of two sources") {
  std::string user = module_with(
      "{ .param .b32 r; call (r), seven, (); ld.param.b32 %r1, [r]; } st.global.u32 [%a], %r1;",
      ".extern .func (.param .b32 r) seven();\n");
  std::string library =
      ".version 8.4\n.target sm_90a\n.address_size 64\n.visible .func (.param .b32 r) seven() { "
      "st.param.b32 [r], 7; ret; }\n";
  CUlinkState link = nullptr;
  DONE(CU(cuLinkCreate)(0, nullptr, nullptr, &link));
  for (std::string* text : {&user, &library})
    ASK(CU(cuLinkAddData)(link, CU_JIT_INPUT_PTX, text->data(), text->size() + 1, "part", 0,
                          nullptr, nullptr));
  void* image = nullptr;
  std::size_t size = 0;
  ASK(CU(cuLinkComplete)(link, &image, &size));
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  DONE(CU(cuModuleLoadData)(&module, image));
  DONE(CU(cuLinkDestroy)(link));
  DONE(CU(cuModuleGetFunction)(&kernel, module, "k"));
  CUdeviceptr result = address_of(on_device());
  std::array<void*, 3> arguments{&result, &result, &result};
  ASK_FOR(word_at(result),
          CU(cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr));
}

TOPIC("options that keep a product and a sum apart") {
  // (1 + 2^-12)^2 - 1, whose last bit only a fused multiply-add keeps.
  std::string text = module_with(
      "cvt.u32.u64 %r1, %b; mov.b32 %f1, %r1; mul.f32 %f2, %f1, %f1;"
      "sub.f32 %f3, %f2, 0f3f800000; st.global.f32 [%a], %f3;");
  CUdeviceptr result = address_of(on_device()), factor = 0x3f800800;
  std::array<void*, 3> arguments{&result, &factor, &factor};
  for (CUjit_option option : {CU_JIT_LOG_VERBOSE, CU_JIT_OPTIMIZATION_LEVEL, CU_JIT_FMA}) {
    for (const std::string taker : {"load", "link", "part"}) {
      if (taker == "part" && option == CU_JIT_FMA) continue;
      void *zero = nullptr, *image = text.data();
      CUlinkState link = nullptr;
      CUmodule module = nullptr;
      CUfunction kernel = nullptr;
      DONE(CU(cuLinkCreate)(taker == "link" ? 1 : 0, &option, &zero, &link));
      DONE(CU(cuLinkAddData)(link, CU_JIT_INPUT_PTX, image, text.size() + 1, "part",
                             taker == "part" ? 1 : 0, &option, &zero));
      if (taker != "load") DONE(CU(cuLinkComplete)(link, &image, nullptr));
      DONE(CU(cuModuleLoadDataEx)(&module, image, taker == "load" ? 1 : 0, &option, &zero));
      DONE(CU(cuModuleGetFunction)(&kernel, module, "k"));
      DONE(CU(cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr));
      answer(fmt::format("{} with option {}", taker, static_cast<int>(option)),
             text_of(word_at(result)));
      DONE(CU(cuLinkDestroy)(link));
    }
  }
}

}  // namespace
