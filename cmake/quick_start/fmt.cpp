// fmt often comes without an archive, but its headers hold all of its code. Whatever this file
// fails to supply still comes from the shared library.

#include <fmt/format-inl.h>

template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(locale_ref);
template char fmt::detail::decimal_point_impl<char>(locale_ref);
