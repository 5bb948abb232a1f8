// The maths is constexpr wherever the compiler can read a number's bits in a constant expression.
#pragma once

#if defined(__has_builtin)
#if __has_builtin(__builtin_bit_cast)
#define SAMEBROT_MATH_HAS_CONSTEXPR
#endif
#endif
#if defined(SAMEBROT_MATH_HAS_CONSTEXPR)
#define SAMEBROT_MATH_CONSTEXPR constexpr
#define SAMEBROT_MATH_AT_COMPILE_TIME __builtin_is_constant_evaluated()
#else
#define SAMEBROT_MATH_CONSTEXPR
#define SAMEBROT_MATH_AT_COMPILE_TIME false
#endif
