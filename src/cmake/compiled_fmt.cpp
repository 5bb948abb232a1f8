// fmt's non-inline part, compiled once from its headers where the installed library will not do.
// The library's own source file is not installed, so this names the templates that it must hold.
#include <fmt/format-inl.h>

FMT_BEGIN_NAMESPACE
namespace detail {

template decltype(dragonbox::to_decimal(0.0F)) dragonbox::to_decimal(float) noexcept;
template decltype(dragonbox::to_decimal(0.0)) dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
template void buffer<char>::append(const char*, const char*);
#if FMT_VERSION < 100000
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#else
template void vformat_to(buffer<char>&, string_view, typename vformat_args<>::type, locale_ref);
#endif

}  // namespace detail
FMT_END_NAMESPACE
