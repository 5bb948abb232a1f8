// cuBLAS, on small whole numbers, whose sums are exact in any order.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <map>
#include <sstream>

#include "driver.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace {

using Word = std::uintptr_t;

void* routine(const std::string& name) {
#ifdef _WIN32
  static const HMODULE library =
      LoadLibraryA(fmt::format("cublas64_{}.dll", CUDA_VERSION / 1000).c_str());
  if (library != nullptr) return std::bit_cast<void*>(GetProcAddress(library, name.c_str()));
#else
  static void* const library =
      dlopen(fmt::format("libcublas.so.{}", CUDA_VERSION / 1000).c_str(), RTLD_LAZY);
  if (library != nullptr) return dlsym(library, name.c_str());
#endif
  fmt::print("Skipped: cuBLAS is not installed\n");
  std::exit(77);  // NOLINT(concurrency-mt-unsafe)
}

// Each argument is an integer or a pointer, so one signature passes them whatever their number.
int call(const std::string& name, std::vector<Word> words) {
  void* const function = routine("cublas" + name);
  REQUIRE_MESSAGE(function != nullptr, name);
  words.resize(24);
  return [&]<std::size_t... index>(std::index_sequence<index...>) {
    return reinterpret_cast<int (*)(decltype(static_cast<Word>(index))...)>(function)(
        words[index]...);
  }(std::make_index_sequence<24>());
}

/// A routine's arguments are numbers and these words. A, B and C are arrays, T is one whose
/// diagonal is 1 and -1, and As, Bs, Cs and Ts list their halves. R is a result on the host, and P
/// has pivots.
template <class Real>
void ask(const std::string& name, const std::string& arguments, std::size_t parts,
         bool has_device_scalars = false) {
  constexpr std::size_t count = 128;
  const std::size_t each = count * parts;
  Dice dice(12);
  std::vector<Real> values(4 * each + 4);
  for (Real& value : values) value = static_cast<Real>(dice.between(-2, 2));
  for (std::size_t index = 0; index < count; ++index) {
    if (index % 64 % 9 != 0) continue;
    values[3 * each + (index + 1) * parts - 1] = 0;
    values[3 * each + index * parts] = index % 2 == 0 ? 1 : -1;
  }
  std::ranges::copy(std::array<Real, 4>{2, -1, -3, 1}, values.end() - 4);
  const std::size_t bytes = values.size() * sizeof(Real);
  const CUdeviceptr first = address_of(on_device(bytes / 4));
  DONE(CU(cuMemcpyHtoD)(first, values.data(), bytes));
  std::array<Real, 2> result{}, zero{};
  const Word scalars =
      (has_device_scalars ? first : address_of(values.data())) + 4 * each * sizeof(Real);
  std::map<std::string, Word> named{{"alpha", scalars},
                                    {"beta", scalars + 2 * sizeof(Real)},
                                    {"zero", address_of(zero.data())},
                                    {"R", address_of(result.data())}};
  for (Word start = first; const std::string letter : {"A", "B", "C", "T"}) {
    const std::array<Word, 2> halves{start, start + each * sizeof(Real) / 2};
    named[letter] = std::exchange(start, start + each * sizeof(Real));
    DONE(CU(cuMemcpyHtoD)(named[letter + "s"] = address_of(on_device()), halves.data(),
                          sizeof halves));
  }

  const std::array pivots{3, 2, 4, 4, 1, 4, 3, 4};
  DONE(CU(cuMemcpyHtoD)(named["P"] = address_of(on_device()), pivots.data(), sizeof pivots));

  Word handle = 0;
  REQUIRE(call("Create_v2", {address_of(&handle)}) == 0);
  REQUIRE(call("SetPointerMode_v2", {handle, has_device_scalars ? 1U : 0U}) == 0);
  std::vector<Word> words{handle};
  std::istringstream text(arguments);
  for (std::string word; text >> word;)
    words.push_back(named.contains(word) ? named[word] : static_cast<Word>(std::stoll(word)));
  const int status = call(name, words);
  DONE(CU(cuMemcpyDtoH)(values.data(), first, bytes));
  REQUIRE(call("Destroy_v2", {handle}) == 0);
  // The sign of a zero depends on the order.
  for (Real& value : values) value += 0;
  DONE(CU(cuMemcpyHtoD)(first, values.data(), bytes));
  answer(name + " " + arguments,
         fmt::format("{} {} {} {}", status, digest_of(first, bytes), result[0] + 0, result[1] + 0));
}

/// X in the name stands for each of the letters.
void ask_each(const std::string& letters, const std::string& name, const std::string& arguments,
              bool has_device_scalars = false) {
  for (const char letter : letters) {
    std::string own = name;
    std::ranges::replace(own, 'X', letter);
    const std::string_view singles = "SsCc", reals = "SsDd";
    (singles.find(letter) != singles.npos ? ask<float>
                                          : ask<double>)(own, arguments,
                                                         reals.find(letter) != reals.npos ? 1 : 2,
                                                         has_device_scalars);
  }
}

TEST_SUITE("blas") {
  TOPIC("routines of vectors") {
    ask_each("SDCZ", "Xaxpy_v2", "9 alpha A 2 B -3");
    ask_each("S", "Xaxpy_v2_64", "9 alpha A 1 B 1", true);
    ask_each("SZ", "Xscal_v2", "9 alpha A 2");
    ask_each("S", "Xscal_v2", "9 alpha A -1");
    ask_each("Z", "Xdscal_v2", "9 alpha A 2");
    ask_each("SZ", "Xcopy_v2", "9 A -1 B 2");
    ask_each("DC", "Xswap_v2", "9 A 1 B 2");
    ask_each("SD", "Xdot_v2", "30 A 1 B 2 R");
    ask_each("S", "Xdot_v2", "30 A 1 B 2 C", true);
    ask_each("CZ", "Xdotu_v2", "30 A 1 B 2 R");
    ask_each("CZ", "Xdotc_v2", "30 A 1 B 2 R");
    ask_each("SD", "Xasum_v2", "30 A 3 R");
    ask_each("C", "Scasum_v2", "30 A 3 R");
    ask_each("D", "Xnrm2_v2", "4 T 9 R");
    ask_each("sdcz", "IXamax_v2", "30 A 3 R");
    ask_each("sz", "IXamin_v2", "30 A 3 R");
    ask_each("SD", "Xrot_v2", "9 A 1 B 1 alpha beta");
    ask_each("S", "DotEx", "30 A 0 1 B 0 1 R 0 0");
    ask_each("S", "AxpyEx", "9 alpha 0 A 0 1 B 0 1 0");
  }

  TOPIC("routines of a matrix and vectors") {
    for (const std::string turn : {"0", "1", "2"}) {
      ask_each("SZ", "Xgemv_v2", turn + " 5 7 alpha A 8 B 2 beta C -1");
      ask_each("DC", "Xtrmv_v2", "0 " + turn + " 0 6 A 8 B 1");
      ask_each("DC", "Xtrsv_v2", "1 " + turn + " 0 6 T 8 B 2");
    }
    ask_each("S", "XgemvStridedBatched", "1 5 7 alpha A 8 64 B 1 8 beta C 1 8 2");
    ask_each("D", "XgemvBatched", "0 5 7 alpha As 8 Bs 1 beta Cs 1 2");
    for (const std::string half : {"0", "1"}) {
      ask_each("SZ", "Xsymv_v2", half + " 6 alpha A 8 B 1 beta C 1");
      ask_each("C", "Xhemv_v2", half + " 6 alpha A 8 B 1 beta C 1");
      ask_each("D", "Xsyr_v2", half + " 6 alpha B 1 A 8");
      ask_each("Z", "Xher_v2", half + " 6 alpha B 1 A 8");
      ask_each("S", "Xsyr2_v2", half + " 6 alpha B 1 C 2 A 8");
      ask_each("C", "Xher2_v2", half + " 6 alpha B 1 C 2 A 8");
    }
    ask_each("SD", "Xger_v2", "5 7 alpha B 1 C 2 A 8");
    ask_each("C", "Xgeru_v2", "5 7 alpha B 1 C 2 A 8");
    ask_each("Z", "Xgerc_v2", "5 7 alpha B 1 C 2 A 8");
  }

  TOPIC("routines of matrices") {
    for (const std::string turns : {"0 0", "0 1", "1 2", "2 0"}) {
      ask_each("SDCZ", "Xgemm_v2", turns + " 5 6 7 alpha A 8 B 9 beta C 6");
      ask_each("SZ", "Xgeam", turns + " 5 6 alpha A 8 beta B 9 C 6");
    }
    ask_each("S", "Xgemm_v2", "0 0 5 6 7 alpha A 8 B 9 beta C 6", true);
    ask_each("S", "Xgemm_v2", "0 0 5 6 0 alpha A 8 B 9 beta C 6");
    ask_each("S", "Xgemm_v2", "0 0 5 6 7 alpha A 4 B 9 beta C 6");
    ask_each("S", "Xgemm_v2", "0 0 -1 6 7 alpha A 8 B 9 beta C 6");
    ask_each("S", "Xgemm_v2", "7 0 5 6 7 alpha A 8 B 9 beta C 6");
    ask_each("SZ", "XgemmBatched", "1 0 5 6 7 alpha As 8 Bs 8 zero Cs 8 2");
    ask_each("DC", "XgemmStridedBatched", "0 1 5 6 7 alpha A 8 64 B 8 0 beta C 8 50 2");
    // The same bytes as floats, as halves and as bfloat16.
    for (const std::string type : {"0", "2", "14"}) {
      ask_each("S", "GemmEx",
               fmt::format("1 0 5 6 7 alpha A {0} 8 B {0} 8 beta C 0 8 68 -1", type));
      ask_each("S", "GemmStridedBatchedEx",
               fmt::format("1 0 5 6 7 alpha A {0} 8 64 B {0} 8 64 zero C {0} 8 64 2 68 -1", type));
    }
    ask_each("S", "GemmBatchedEx", "1 0 5 6 7 alpha As 0 8 Bs 0 8 beta Cs 0 8 2 77 99");
    ask_each("S", "GemmEx", "1 0 5 6 7 alpha A 0 8 B 2 8 beta C 0 8 68 -1");
    for (const std::string side_and_half : {"0 0", "0 1", "1 0", "1 1"}) {
      ask_each("SZ", "Xsymm_v2", side_and_half + " 5 6 alpha A 8 B 8 beta C 8");
      ask_each("C", "Xhemm_v2", side_and_half + " 5 6 alpha A 8 B 8 beta C 8");
      ask_each("SZ", "Xsyrk_v2", side_and_half + " 5 6 alpha A 8 beta C 8");
      ask_each("D", "Xsyr2k_v2", side_and_half + " 5 6 alpha A 8 B 8 beta C 8");
      for (const std::string turn_and_unit : {" 0 0", " 1 1", " 2 0"}) {
        ask_each("SZ", "Xtrsm_v2", side_and_half + turn_and_unit + " 5 6 alpha T 8 B 8");
        ask_each("C", "Xtrmm_v2", side_and_half + turn_and_unit + " 5 6 alpha A 8 B 8 C 8");
      }
    }
    ask_each("CZ", "Xherk_v2", "0 2 5 6 alpha A 8 beta C 8");
    ask_each("CZ", "Xher2k_v2", "1 0 5 6 alpha A 8 B 8 beta C 8");
    ask_each("S", "XtrsmBatched", "1 1 0 0 5 6 alpha Ts 8 Bs 8 2");
    ask_each("SZ", "Xdgmm", "0 5 6 A 8 B 2 C 8");
    ask_each("D", "Xdgmm", "1 5 6 A 8 B 1 C 8");
    ask_each("SZ", "Xsyrkx", "0 1 5 6 alpha A 8 A 8 beta C 8");
    ask_each("C", "Xherkx", "1 0 5 6 zero A 8 B 8 beta C 8");
    ask_each("S", "Xgeam", "1 0 5 5 alpha C 6 beta B 9 C 6");
    ask_each("S", "Xgeam", "0 0 5 5 alpha A 6 beta C 6 C 6");
    ask_each("S", "GemmEx", "1 0 4 4 4 zero A 3 5 B 3 8 zero C 10 8 72 -1");
    ask_each("S", "GemmEx", "1 0 5 6 7 alpha A 0 8 B 0 8 beta C 0 8 999 -1");
  }

  TOPIC("linear systems") {
    for (const std::string pivots : {"0", "P"}) {
      for (const std::string turn : {"0", "1", "2"})
        ask_each("SZ", "XgetrsBatched", fmt::format("{} 4 3 Ts 8 {} Bs 8 R 2", turn, pivots));
      ask_each("DC", "XgetriBatched", "4 Ts 8 " + pivots + " Cs 8 B 2");
    }
    ask_each("D", "XmatinvBatched", "1 Ts 8 Cs 8 B 2");
  }
}

}  // namespace
