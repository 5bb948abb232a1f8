// What the programs that calls.py writes have in common. They include it once for each SIDE, the
// host and the device, since clang chooses an overload by the side of the caller.

// Passed for a float or a double, and converted by the call.
enum Whole : int {};
template <class Real>
struct Wrapped {
  Real value;
  SIDE operator Real() const { return value; }
};

// The length of an array.
struct Count : Wrapped<int> {};

// What the pointer arguments point to.
struct Memory {
  float floats[4] = {1.1F, 2.3F, 3.7F, 0};
  double doubles[4] = {1.1, 2.3, 3.7, 0};
  int whole = 0;
};

template <class T>
SIDE T argument(Memory& memory, int step, int place) {
  const double value = (step + 0.37) * (step % 2 == 0 ? 0.031 : 1.31) + place * 0.53;
  if constexpr (std::is_same_v<T, int*>) {
    return &memory.whole;
  } else if constexpr (std::is_convertible_v<float*, T> && std::is_pointer_v<T>) {
    return &memory.floats[place - 1];
  } else if constexpr (std::is_pointer_v<T>) {
    return &memory.doubles[place - 1];
  } else if constexpr (std::is_same_v<T, Count>) {
    return {{step % 3 + 1}};
  } else if constexpr (std::is_class_v<T>) {
    return {static_cast<decltype(T::value)>(value)};
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(step + place);
  } else {
    return static_cast<T>(std::is_integral_v<T> ? step * 3 + place : value);
  }
}

template <class T>
SIDE bool have_same_bytes(const T& a, const T& b) {
  for (unsigned at = 0; at < sizeof(T); ++at) {
    if (reinterpret_cast<const char*>(&a)[at] != reinterpret_cast<const char*>(&b)[at]) return false;
  }
  return true;
}

template <class Function, class... Arguments>
SIDE auto result_of(Arguments... arguments) {
  if constexpr (std::is_void_v<decltype(Function::call(arguments...))>) {
    Function::call(arguments...);
    return 0;
  } else {
    return Function::call(arguments...);
  }
}

// How many of `steps` calls give what the kit's function does, under its own name.
template <class Spelling, class Ours, class... Arguments, int... places>
SIDE int count_matches(int steps, Places<places...>) {
  int matches = 0;
#if defined(__CUDA_ARCH__)
#pragma unroll 1
#endif
  for (int step = 0; step < steps; ++step) {
    Memory written;
    Memory expected;
    const auto result = result_of<Spelling>(argument<Arguments>(written, step, places)...);
    const auto right = result_of<Ours>(argument<Arguments>(expected, step, places)...);
    matches += have_same_bytes(result, right) && have_same_bytes(written.floats, expected.floats) &&
               have_same_bytes(written.doubles, expected.doubles) && written.whole == expected.whole;
  }
  return matches;
}

// `Real` is the type that the call computes in, or void if that is the type of its result.
template <class Spelling, template <class> class Ours, class Real, bool run, class... Arguments,
          class Order, class Result = decltype(Spelling::call(std::declval<Arguments>()...))>
SIDE Outcome attempt(int steps, Order order) {
  if constexpr (run && !std::is_same_v<Result, long double>) {
    using Computed = std::conditional_t<std::is_void_v<Real>, Result, Real>;
    return {type_number<Result>, count_matches<Spelling, Ours<Computed>, Arguments...>(steps, order)};
  } else {
    return {type_number<Result>, not_run};
  }
}

template <class Spelling, template <class> class Ours, class Real, bool run, class... Arguments,
          class Order>
SIDE Outcome attempt(long, Order) {
  return {0, not_run};
}
