// What pyexpat and _elementtree both need of Expat.
#pragma once

#include <expat.h>

#include <numeric>

#include "pycore/api.h"
#include "pycore/codecs.h"

// Expat 2.6 added it, and some distributions have added it to earlier versions.
extern "C" [[gnu::weak]] XML_Bool XML_SetReparseDeferralEnabled(XML_Parser, XML_Bool);

namespace pycore::expat {

inline Result<void> describe_encoding(Thread& thread, const XML_Char* name, XML_Encoding& encoding) {
    char every_byte[256];
    std::iota(every_byte, std::end(every_byte), 0);
    Ref<Str> table = TRY(decode(thread, {every_byte, sizeof(every_byte)}, name, "replace"));
    if (table->length() != sizeof(every_byte))
        return thread.raise(Exc::ValueError, "multi-byte encodings are not supported");
    encoding = {};
    for (Index byte = 0; byte < table->length(); ++byte)
        encoding.map[byte] = (*table)[byte] == 0xfffd ? -1 : static_cast<int>((*table)[byte]);
    return {};
}

inline int on_unknown_encoding(void*, const XML_Char* name, XML_Encoding* encoding) {
    Thread& thread = Thread::current();
    return !thread.exception && describe_encoding(thread, name, *encoding).ok();
}

}  // namespace pycore::expat
