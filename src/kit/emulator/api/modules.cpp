// The API for modules, libraries and links.
#include "api/modules.hpp"

#include <algorithm>
#include <filesystem>

#include "api/memory.hpp"
#include "base/strings.hpp"
#include "base/whole_file.hpp"
#include "device/loading.hpp"
#include "device/stop.hpp"
#include "samebrot/error.hpp"

namespace samebrot::device::api {
namespace {

/// Returns those that ptxas would get. The logs stay empty, and the compiler takes no time.
std::string take_jit_options(unsigned count, const int* options, void** values) {
  enum : std::uint8_t {
    registers = 0,
    wall_time = 2,
    log = 3,
    log_size,
    error_log,
    error_log_size,
    level,
    debug = 11
  };
  std::string words;
  for (unsigned index = 0; index < count; ++index) {
    const int option = at(options, count)[index];
    void*& value = at(values, count)[index];
    const auto number = static_cast<unsigned>(address_of(value));
    if (option == registers) words += " --maxrregcount " + std::to_string(number);
    if (option == level) words += " -O " + std::to_string(std::min(number, 3U));
    if (option == debug && number != 0) words += " -g";
    if ((option == log || option == error_log) && value != nullptr)
      *static_cast<char*>(value) = '\0';
    if (option == wall_time || option == log_size || option == error_log_size) value = nullptr;
  }
  return words;
}

std::string file_image(const char* path) {
  const std::filesystem::path file = path_from_utf8(&at(path));
  require(std::filesystem::is_regular_file(file), cudaErrorFileNotFound);
  return read_file(file);
}

std::string memory_image(const void* start) {
  require(start != nullptr);
  return copy_image(start);
}

Loaded& loaded_at(Call& call, Handle module) { return look_up(call.device.loaded, module); }

Context* context_for(Call& call, const Loaded& loaded) {
  return loaded.context != nullptr ? loaded.context : &call.context();
}

void add_to_link(Call& call, Handle handle, const std::string& image, const std::string& options) {
  Link& link = look_up(call.device.links, handle);
  if (image.starts_with("!<arch>") ||
      (image.starts_with("\177ELF") && !fatbin::find_all(std::as_bytes(std::span(image))).empty()))
    refuse("the host's objects and libraries in a link");
  const std::string all_options = link.options + options;
  const CardCode code = choose_loaded_code(image, all_options);
  if (code.missing_ptx) refuse("machine code without its PTX in a link");
  require(!code.foreign, cudaErrorNoKernelImageForDevice);
  require(std::ranges::count(code.ptx, 0U, &fatbin::Image::architecture) == 0, cudaErrorInvalidPtx);
  for (std::size_t index = 0; index < code.ptx.size(); ++index) {
    link.text.append(link_seam).append(code.ptxas_options[index]).append("\n");
    link.text.append(fatbin::ptx_text(code.ptx[index]));
  }
}

}  // namespace

// The program gets the driver's error for what cannot be read, and the user is told why.
Handle load_image(Call& call, std::string image, const std::string& options, Context* context) {
  const bool is_ptx = image.find(".version") != image.npos && image.find('\0') >= image.size() - 1;
  const auto module = std::make_shared<Module>(call.device.memory, std::move(image), options);
  try {
    const CardCode& code = module->code();
    if (code.foreign) module->explain_absence("the loaded code");
    if (code.ptx.empty() && !code.cubin && !code.missing_ptx)
      throw InputError("the image holds no code");
    module->program(context);
  } catch (const InputError& error) {
    print_notice(std::string(call.caller.name) + " fails: " + error.what());
    throw Failure{is_ptx ? cudaErrorInvalidPtx : cudaErrorInvalidKernelImage};
  }
  const Handle handle = call.device.new_handle();
  call.device.modules.push_back(module);
  call.device.loaded[handle] = {module, context};
  return handle;
}

const void* kernel_handle(Device& device, Handle module, const std::string& symbol) {
  Loaded& loaded = look_up(device.loaded, module);
  if (std::ranges::count(loaded.module->program(loaded.context)->kernel_symbols(), symbol) == 0) {
    loaded.module->explain_absence(symbol);
    throw Failure{cudaErrorSymbolNotFound};
  }
  const auto [name, is_new] = loaded.kernels.insert(symbol);
  if (is_new) device.functions.emplace(&*name, Symbol{loaded.module, symbol, loaded.context});
  return &*name;
}

void cuModuleLoadDataEx(Call& call, Handle* module, const void* image, unsigned count,
                        const int* options, void** values) {
  Handle& made = at(module);
  made = load_image(call, memory_image(image), take_jit_options(count, options, values),
                    &call.context());
}

void cuModuleLoadData(Call& call, Handle* module, const void* image) {
  cuModuleLoadDataEx(call, module, image, 0, nullptr, nullptr);
}

void cuModuleLoad(Call& call, Handle* module, const char* path) {
  Handle& made = at(module);
  made = load_image(call, file_image(path), "", &call.context());
}

void cudaLibraryLoadData(Call& call, Handle* library, const void* image, const int* options,
                         void** values, unsigned count) {
  Handle& made = at(library);
  made = load_image(call, memory_image(image), take_jit_options(count, options, values), nullptr);
}

void cudaLibraryLoadFromFile(Call& call, Handle* library, const char* path, const int* options,
                             void** values, unsigned count) {
  Handle& made = at(library);
  made = load_image(call, file_image(path), take_jit_options(count, options, values), nullptr);
}

void cudaLibraryUnload(Call& call, Handle library) {
  const std::shared_ptr<Module> module = loaded_at(call, library).module;
  call.device.queue.wait_until_idle();
  call.device.print_pending();
  call.device.announce([](Listener& listener) { listener.unloading(); });
  call.device.unload(*module);
}

void cudaLibraryGetKernel(Call& call, const void** kernel, Handle library, const char* name) {
  at(kernel) = kernel_handle(call.device, library, &at(name));
}

void cudaLibraryGetKernelCount(Call& call, unsigned* count, Handle library) {
  const Loaded& loaded = loaded_at(call, library);
  at(count) =
      static_cast<unsigned>(loaded.module->program(loaded.context)->kernel_symbols().size());
}

void cudaLibraryEnumerateKernels(Call& call, const void** kernels, unsigned count, Handle library) {
  const Loaded& loaded = loaded_at(call, library);
  const std::vector<std::string>& symbols =
      loaded.module->program(loaded.context)->kernel_symbols();
  for (std::size_t index = 0; index < std::min<std::size_t>(count, symbols.size()); ++index)
    at(kernels, count)[index] = kernel_handle(call.device, library, symbols[index]);
}

// `variant` says that it must be managed.
void cudaLibraryGetGlobal(Call& call, void** pointer, std::size_t* size, Handle library,
                          const char* name) {
  const Loaded& loaded = loaded_at(call, library);
  require(pointer != nullptr || size != nullptr);
  const auto variable = loaded.module->variable(context_for(call, loaded), &at(name));
  if (!variable || (call.caller.variant != 0 && variable->kind != MemoryKind::managed))
    throw Failure{cudaErrorSymbolNotFound};
  give(pointer, machine::pointer_to(variable->address));
  give(size, variable->size);
}

// A library serves as its own module in every context, and a kernel as its own function.
void cuLibraryGetModule(Call& call, Handle* module, Handle library) {
  context_for(call, loaded_at(call, library));
  at(module) = library;
}

void cuKernelGetFunction(Call& call, const void** function, const void* kernel) {
  at(function) = find_function(call.device, call.context(), kernel).host_function;
}

void cuFuncGetModule(Call& call, Handle* module, const void* function) {
  const std::shared_ptr<Module>& its = look_up(call.device.functions, function).module;
  auto& loaded = call.device.loaded;
  const auto known =
      std::ranges::find(loaded, its, [](const auto& entry) { return entry.second.module; });
  at(module) = known != loaded.end()
                   ? known->first
                   : loaded.emplace(call.device.new_handle(), Loaded{its}).first->first;
}

void cuFuncIsLoaded(Call& call, int* state, const void* function) {
  look_up(call.device.functions, function);
  at(state) = 1;
}

void cuFuncLoad(Call& call, const void* function) {
  find_function(call.device, call.context(), function);
}

void cuModuleGetLoadingMode(Query& /*query*/, int* mode) {
  constexpr int lazy = 2;
  at(mode) = lazy;
}

void cuLinkCreate_v2(Call& call, unsigned count, const int* options, void** values, Handle* link) {
  call.device.links[at(link) = call.device.new_handle()].options =
      take_jit_options(count, options, values);
}

void cuLinkAddData_v2(Call& call, Handle link, int /*type*/, const char* image, std::size_t size,
                      const char* /*name*/, unsigned count, const int* options, void** values) {
  add_to_link(call, link, {&at(image), size}, take_jit_options(count, options, values));
}

void cuLinkAddFile_v2(Call& call, Handle link, int /*type*/, const char* path, unsigned count,
                      const int* options, void** values) {
  add_to_link(call, link, file_image(path), take_jit_options(count, options, values));
}

void cuLinkComplete(Call& call, Handle link, void** image, std::size_t* size) {
  std::string& text = look_up(call.device.links, link).text;
  at(image) = text.data();
  give(size, text.size() + 1);
}

void cuLinkDestroy(Call& call, Handle link) {
  require(call.device.links.erase(link) != 0, cudaErrorInvalidResourceHandle);
}

}  // namespace samebrot::device::api
