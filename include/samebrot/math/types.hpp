// What the maths would take from <cstdint> and <type_traits>. samebrot/cmath.hpp comes before a
// source's own #defines, so it must read no library header that they are meant for.
#pragma once

namespace samebrot::detail {

using Uint8 = unsigned char;
using Uint32 = unsigned;
#if defined(__UINT64_TYPE__)
using Int64 = __INT64_TYPE__;
using Uint64 = __UINT64_TYPE__;
#else
using Int64 = long long;
using Uint64 = unsigned long long;
#endif

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <bool first, class A, class B>
struct Choice {
  using Type = A;
};
template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};
template <bool first, class A, class B>
using Either = typename Choice<first, A, B>::Type;

}  // namespace samebrot::detail
