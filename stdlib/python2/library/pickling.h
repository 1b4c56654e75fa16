// cPickle: what its writer and its reader share.
#pragma once

#include "parts.h"

namespace pycore::python2::pickling {

inline constexpr int highest_protocol = 2;

enum Opcode : uint8_t {
    Mark = '(',
    Stop = '.',
    Pop = '0',
    PopMark = '1',
    Duplicate = '2',
    TextFloat = 'F',
    BinaryFloat = 'G',
    TextInt = 'I',
    Int4 = 'J',
    Int1 = 'K',
    TextLong = 'L',
    Int2 = 'M',
    NoneValue = 'N',
    TextPersistent = 'P',
    Persistent = 'Q',
    Reduce = 'R',
    TextString = 'S',
    String4 = 'T',
    String1 = 'U',
    TextUnicode = 'V',
    Unicode4 = 'X',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    MarkedDict = 'd',
    EmptyDict = '}',
    Appends = 'e',
    TextGet = 'g',
    Get1 = 'h',
    TextInstance = 'i',
    Get4 = 'j',
    MarkedList = 'l',
    EmptyList = ']',
    Instance = 'o',
    TextPut = 'p',
    Put1 = 'q',
    Put4 = 'r',
    SetItem = 's',
    MarkedTuple = 't',
    EmptyTuple = ')',
    SetItems = 'u',
    Protocol = 0x80,
    NewObject,
    Extension1,
    Extension2,
    Extension4,
    Tuple1,
    Tuple2,
    Tuple3,
    TrueValue,
    FalseValue,
    Long1,
    Long4,
};

struct Errors {
    Ref<Type> pickling;
    Ref<Type> unpickling;
    Ref<Type> bad_get;
};

Result<void> add_reader(Thread& thread, Module& module);

// The module, imported if need be, and then its attribute.
Result<Owned> find_global(Thread& thread, Value module_name, Value name);

}  // namespace pycore::python2::pickling
