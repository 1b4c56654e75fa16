// What the two halves of _pickle share.
#pragma once

#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/constructors.h"
#include "pycore/items.h"
#include "pycore/iterating.h"

namespace pycore::pickle {

inline constexpr int highest_protocol = 5;
inline constexpr int default_protocol = 4;

// Lib's pickletools describes each.
enum class Op : uint8_t {
    Mark = '(',
    Stop = '.',
    Pop = '0',
    PopMark = '1',
    Dup = '2',
    Float = 'F',
    Int = 'I',
    BinInt = 'J',
    BinInt1 = 'K',
    Long = 'L',
    BinInt2 = 'M',
    None = 'N',
    PersId = 'P',
    BinPersId = 'Q',
    Reduce = 'R',
    String = 'S',
    BinString = 'T',
    ShortBinString = 'U',
    Unicode = 'V',
    BinUnicode = 'X',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Dict = 'd',
    EmptyDict = '}',
    Appends = 'e',
    Get = 'g',
    BinGet = 'h',
    Inst = 'i',
    LongBinGet = 'j',
    List = 'l',
    EmptyList = ']',
    Obj = 'o',
    Put = 'p',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    EmptyTuple = ')',
    SetItems = 'u',
    BinFloat = 'G',
    // Protocol 2.
    Proto = 0x80,
    NewObj,
    Ext1,
    Ext2,
    Ext4,
    Tuple1,
    Tuple2,
    Tuple3,
    NewTrue,
    NewFalse,
    Long1,
    Long4,
    // Protocol 3.
    BinBytes = 'B',
    ShortBinBytes = 'C',
    // Protocol 4.
    ShortBinUnicode = 0x8c,
    BinUnicode8,
    BinBytes8,
    EmptySet,
    AddItems,
    FrozenSet,
    NewObjEx,
    StackGlobal,
    Memoize,
    Frame,
    // Protocol 5.
    ByteArray8,
    NextBuffer,
    ReadOnlyBuffer,
};

struct PickleState {
    Ref<Type> pickle_error;
    Ref<Type> pickling_error;
    Ref<Type> unpickling_error;
    Owned dispatch_table;  // These four are copyreg's.
    Owned extension_codes;
    Owned extension_names;
    Owned extension_cache;
};

template <class... Parts>
Raised cannot_pickle(Thread& thread, std::string_view format, const Parts&... parts) {
    return thread.raise(*thread.state<PickleState>().pickling_error, format, parts...);
}

template <class... Parts>
Raised cannot_unpickle(Thread& thread, std::string_view format, const Parts&... parts) {
    return thread.raise(*thread.state<PickleState>().unpickling_error, format, parts...);
}

struct PickleBuffer : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer);
    Buffer view;  // It has no owner once released.
};

Result<Owned> make_memoryview(Thread& thread, Value exporter);

// Where a class or function can be found.
struct GlobalName {
    Owned module;
    Owned name;
};

enum class Towards : bool { Python2, Python3 };
Result<GlobalName> translate_name(Thread& thread, GlobalName global, Towards version);
Result<Ref<List>> split_qualified_name(Thread& thread, Value name);
bool is_local(const List& path);
Result<Owned> follow_path(Thread& thread, Value root, const List& path);  // Empty if a part is missing.
Result<Owned> import_named(Thread& thread, Value name);
// Finds the module that holds an object under that name, and checks that it does.
Result<Owned> locate_global(Thread& thread, Value object, Value name);

Result<void> add_pickler(Thread& thread, Module& module);
Result<void> add_unpickler(Thread& thread, Module& module);

}  // namespace pycore::pickle
