// An Expat parser, whose events call Python functions.
#pragma once

#include <array>

#include "../shared/expat_support.h"

namespace pycore::expat {

// Each has an attribute NAMEHandler, but for DefaultHandlerExpand.
// clang-format off
#define PYCORE_EXPAT_EVENTS(X) \
    X(StartElement) \
    X(EndElement) \
    X(ProcessingInstruction) \
    X(CharacterData) \
    X(UnparsedEntityDecl) \
    X(NotationDecl) \
    X(StartNamespaceDecl) \
    X(EndNamespaceDecl) \
    X(Comment) \
    X(StartCdataSection) \
    X(EndCdataSection) \
    X(Default) \
    X(NotStandalone) \
    X(ExternalEntityRef) \
    X(StartDoctypeDecl) \
    X(EndDoctypeDecl) \
    X(EntityDecl) \
    X(XmlDecl) \
    X(ElementDecl) \
    X(AttlistDecl) \
    X(SkippedEntity)
// clang-format on

enum class Event : uint8_t {
#define PYCORE_ENUMERATOR(name) name,
    PYCORE_EXPAT_EVENTS(PYCORE_ENUMERATOR)
#undef PYCORE_ENUMERATOR
        DefaultExpand,
    Count,
};

struct Parser : Object {
    static const TypeSpec spec;

    // Takes over `handle`, which is null if Expat ran out of memory.
    static Result<Ref<Parser>> adopt(Thread& thread, XML_Parser handle);
    ~Parser();
    void trace(Tracer& tracer);

    // events.cpp
    void set_handler(Event event, Value function);
    void start_events();
    Result<void> flush_text(Thread& thread);

    XML_Parser handle = nullptr;
    Ref<Parser> parent;  // That of an external entity uses its parent's memory.
    EnumArray<Event, Owned> handlers;
    Ref<Dict> names;   // Null if names are not shared.
    std::string text;  // Character data that is being gathered.
    int text_limit = 8192;
    bool gathers_text = false;
    bool orders_attributes = false;
    bool omits_default_attributes = false;
    bool reports_prefixes = false;
    bool is_parsing = false;
    bool defers_reparsing = false;
};

struct State {
    Ref<Type> error;
};

}  // namespace pycore::expat
