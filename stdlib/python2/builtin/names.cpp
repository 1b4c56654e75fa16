// What 2.7 calls the special methods, native types and modules that the core knows by Python 3's names.
#include "builtin.h"

namespace pycore::python2 {
namespace {

constexpr std::pair<std::string_view, std::string_view> names[] = {
    {"__bool__", "__nonzero__"},
    {"__next__", "next"},
    {"__matmul__", ""},
    {"__rmatmul__", ""},
    {"__imatmul__", ""},
    {"__await__", ""},
    {"__aiter__", ""},
    {"__anext__", ""},
    {"__buffer__", ""},
    {"__release_buffer__", ""},
    {"__class_getitem__", ""},

    {"builtins", "__builtin__"},
    {"copyreg", "copy_reg"},

    {"method", "instancemethod"},
    {"range", "xrange"},
    {"range_iterator", "rangeiterator"},
    {"longrange_iterator", "rangeiterator"},
    {"list_iterator", "listiterator"},
    {"list_reverseiterator", "listreverseiterator"},
    {"tuple_iterator", "tupleiterator"},
    {"set_iterator", "setiterator"},
    {"str_iterator", "iterator"},
    {"str_ascii_iterator", "iterator"},
    {"callable_iterator", "callable-iterator"},
    {"dict_keyiterator", "dictionary-keyiterator"},
    {"dict_valueiterator", "dictionary-valueiterator"},
    {"dict_itemiterator", "dictionary-itemiterator"},
    {"mappingproxy", "dictproxy"},
    {"weakref.ReferenceType", "weakref"},
    {"weakref.ProxyType", "weakproxy"},
    {"weakref.CallableProxyType", "weakcallableproxy"},
};

}  // namespace

std::string_view rename(std::string_view name) {
    for (auto [standard, own] : names) {
        if (name == standard)
            return own;
    }
    return name;
}

}  // namespace pycore::python2
