// What a command line asks for, with nvcc's defaults for the rest.
#pragma once

#include "arguments.hpp"

namespace samebrot::clang_nvcc {

enum class Goal {
  program,
  run,
  library,
  device_link,
  object,
  ptx,
  cubin,
  fatbin,
  preprocessed,
  dependencies,
  help,
  version,
  architecture_list,
};

/// What concerns kernels alone.
struct DeviceRequest {
  std::string architecture;  ///< -arch
  Words codes;               ///< -code, and the codes of each -gencode
  bool is_relocatable = false;
  bool is_debug = false;
  bool optimises_debug = false;
  bool has_line_tables = false;
  bool is_fast_math = false;
  bool flushes_subnormals = false;
  bool has_precise_division = true;
  bool has_precise_sqrt = true;
  bool contracts = true;
  Words ptxas;
};

struct Request {
  Goal goal = Goal::program;
  std::string goal_flag;  ///< -M, -MM or the option that asked for a list
  std::string output;
  std::string output_folder;
  std::string language;  ///< -x
  std::string standard;
  std::string compiler;  ///< -ccbin
  std::string archiver = "ar";
  std::string runtime = "static";
  bool has_device_runtime = true;
  bool links_device_code = true;
  bool is_partial_link = false;
  bool is_verbose = false;
  bool is_dry = false;
  bool keeps_files = false;
  DeviceRequest device;

  // The rest is in clang's spelling.
  Words compile;  ///< for every pass over a source
  Words host;     ///< for host code alone
  Words link;     ///< for the link alone
  Words general;  ///< clang's own options, and the host compiler's: for compiling and linking
  Words inputs;   ///< files and -l options, in their order
  Words nvlink;
  Words archive;
  Words run;
};

/// In clang's dialect, only nvcc's options are read.
Request read_request(const std::vector<Argument>& arguments, Dialect dialect);

}  // namespace samebrot::clang_nvcc
