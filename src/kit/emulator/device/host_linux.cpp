// host.hpp for Linux.
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <span>

#include "base/child.hpp"
#include "base/system.hpp"
#include "device/host.hpp"

namespace samebrot::device {
namespace {

/// What the command prints, or nothing if it fails. It gets none of the program's environment,
/// which would have it emulated and traced, and no file is made.
std::string output_of(std::vector<std::string> command, std::string_view input = {}) {
  Invocation invocation(std::move(command));
  invocation.inherits_environment = false;
  const std::optional<Answer> answer = ask(invocation, input);
  return answer && answer->status == 0 ? answer->output : "";
}

/// Where the loader looks for the program's libraries, and so for the toolkit's runtime.
std::vector<std::string> library_folders() {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(program, RTLD_DI_SERINFO, room.data()) != 0) return {};
  std::vector<std::string> folders;
  for (const Dl_serpath& path : std::span(room.front().dls_serpath, sizes.dls_cnt)) {
    folders.emplace_back(path.dls_name);
  }
  return folders;
}

}  // namespace

std::vector<void*> return_addresses(std::size_t most) {
  std::vector<void*> returns(most);
  returns.resize(static_cast<std::size_t>(backtrace(returns.data(), static_cast<int>(most))));
  return returns;
}

std::vector<Frame> callers(const std::vector<void*>& returns) {
  Dl_info ours{};
  dladdr(reinterpret_cast<void*>(&callers), &ours);
  const auto folder_of = [](const Dl_info& library) {
    return std::filesystem::path(library.dli_fname).parent_path();
  };
  std::vector<Frame> frames;
  for (void* after_call : returns) {
    const char* call = static_cast<char*>(after_call) - 1;
    Dl_info info{};
    link_map* module = nullptr;
    if (dladdr1(call, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) continue;
    if (folder_of(info) == folder_of(ours)) {
      frames.clear();  // A sanitizer's backtrace() lies further in.
      continue;
    }
    frames.push_back({*module->l_name == '\0' ? own_program().string() : module->l_name,
                      info.dli_sname == nullptr ? "" : info.dli_sname,
                      reinterpret_cast<std::uintptr_t>(call) - module->l_addr});
  }
  return frames;
}

std::optional<std::string> source_line(const Frame& frame) {
  std::array<char, 20> address{};
  std::snprintf(address.data(), address.size(), "%llx",
                static_cast<unsigned long long>(frame.address));
  const std::string lines = output_of({"addr2line", "-e", frame.module, address.data()});
  const std::string line = lines.substr(0, lines.find('\n'));
  if (line.empty() || line.starts_with('?') || line.ends_with('?')) return std::nullopt;
  return line.substr(0, line.find(" (discriminator"));
}

std::vector<std::filesystem::path> own_toolkits() {
  std::vector<std::filesystem::path> toolkits;
  for (const std::string& folder : library_folders()) {
    if (access((folder + "/libcudart.so").c_str(), F_OK) != 0) continue;
    // The second is for targets/<system>/lib.
    for (const char* up : {"/..", "/../../.."}) toolkits.emplace_back(folder + up);
  }
  return toolkits;
}

std::string run_ptxas(std::vector<std::string> command, std::string_view ptx) {
  command.insert(command.end(), {"/proc/self/fd/0", "-o", "/proc/self/fd/1"});
  return output_of(std::move(command), ptx);
}

std::optional<int> file_holding(unsigned number) {
  const int file = memfd_create("samebrot", MFD_CLOEXEC);
  return write(file, &number, sizeof number) == sizeof number ? std::optional(file) : std::nullopt;
}

std::optional<unsigned> number_in_file(int file) {
  unsigned number = 0;
  if (pread(file, &number, sizeof number, 0) != sizeof number) return std::nullopt;
  return number;
}

void* driver_function(const std::string& name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return driver == nullptr ? nullptr : dlsym(driver, name.c_str());
}

void flush_program_output() {
  // libstdc++'s std::cout has a buffer of its own after sync_with_stdio(false).
  void* cout = dlsym(RTLD_DEFAULT, "_ZSt4cout");
  void* flush = dlsym(RTLD_DEFAULT, "_ZNSo5flushEv");
  const bool constructed = cout != nullptr && *static_cast<void**>(cout) != nullptr;
  if (constructed && flush != nullptr) reinterpret_cast<void* (*)(void*)>(flush)(cout);
  std::fflush(nullptr);
}

std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }

std::optional<std::size_t> thread_count() {
  std::error_code error;
  const std::filesystem::directory_iterator threads("/proc/self/task", error);
  if (error) return std::nullopt;
  return std::distance(begin(threads), end(threads));
}

bool other_threads_were_killed() { return false; }

}  // namespace samebrot::device
