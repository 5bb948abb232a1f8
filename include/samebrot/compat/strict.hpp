/* samebrot::portable puts this before every source file, to refuse flags that change results.
   It holds only preprocessor lines, so that it suits C, even C90, and precompiled headers. */
#pragma once

/* nvcc defines no macro for --use_fast_math, so SamebrotPortable.cmake reads the target's flags. */
#if (defined(SAMEBROT_HAS_FAST_MATH_FLAG) && SAMEBROT_HAS_FAST_MATH_FLAG) ||                \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(__FAST_MATH__) ||    \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST) || \
    defined(_M_FP_CONTRACT)
#error \
    "samebrot::portable refuses fast-math: it lets each compiler round in its own way, so builds \
would disagree. Remove the flag (--use_fast_math, -ffast-math, -Ofast, /fp:fast, --ftz=true, \
--fmad=true, -ffp-contract=fast or the like) from this target, or move the code that needs it to a \
target that does not link samebrot::portable."
#endif

#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2
#error \
    "samebrot::portable refuses x87 arithmetic: it keeps 80 bits for as long as a value stays in \
a register. Compile with -msse2 -mfpmath=sse."
#endif

/* Before Visual Studio 2022, /fp:precise allowed contraction. */
#if defined(_MSC_VER) && _MSC_VER < 1930 && !defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma fp_contract(off)
#endif
