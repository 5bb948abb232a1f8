// PTX narrows a call down to a few functions, and the source line says which.
#include "audit/call_names.hpp"

#include <map>

#include "audit/source_calls.hpp"
#include "audit/words.hpp"

namespace samebrot::audit {

std::set<std::string> calls_among(std::string_view names, std::string_view source_line) {
  constexpr std::size_t longest_line = 4096;
  std::set<std::string> calls;
  const std::vector<std::string_view> candidates = split(names, ' ');
  for_each_call(source_line.substr(0, longest_line), [&](const SourceCall& call) {
    for (const std::string_view name : candidates) {
      if (name == call.name || name == std::string(call.name) + 'f') calls.emplace(call.name);
    }
  });
  return calls;
}

std::string_view functions_behind(ptx::Op op) {
  // With fast-math, the plain names become the intrinsics.
  static const std::map<ptx::Op, std::string_view> functions{
      {ptx::Op::sin, "__sinf __sincosf __tanf sinf sincosf tanf hsin h2sin"},
      {ptx::Op::cos, "__cosf __sincosf cosf sincosf hcos h2cos"},
      {ptx::Op::tanh, "__tanhf tanhf htanh h2tanh htanh_approx h2tanh_approx"},
      {ptx::Op::ex2,
       "__expf __exp10f __powf expf exp2f exp10f powf cbrtf rcbrtf hexp h2exp hexp2 h2exp2 "
       "hexp10 h2exp10"},
      {ptx::Op::lg2,
       "__logf __log2f __log10f logf log2f log10f hlog h2log hlog2 h2log2 hlog10 h2log10"},
      {ptx::Op::sqrt, "sqrtf hsqrt h2sqrt"},
      {ptx::Op::rsqrt, "rsqrtf hypotf norm3df norm4df normf hrsqrt h2rsqrt"},
      {ptx::Op::rcp, "hrcp h2rcp __hdiv __h2div"},
      {ptx::Op::div, "__fdividef fdividef"}};
  const auto entry = functions.find(op);
  return entry == functions.end() ? std::string_view() : entry->second;
}

}  // namespace samebrot::audit
