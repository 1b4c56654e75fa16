// Expat's callbacks. Once one has raised, the parser is stopped and the rest do nothing.

#include "parser.h"
#include "pycore/codecs.h"
#include "pycore/semantics.h"

namespace pycore::expat {
namespace {

using Chars = const XML_Char*;

// Of the dialect's type for text. Expat has checked the bytes, so only memory can run out.
Owned document_text(Thread& thread, std::string_view utf8) {
    if (!semantics(thread).wide_str)
        return Str::from(thread, utf8);
    Result<Ref<Str>> text = decode_utf8(thread, utf8);
    if (text.failed() || (text = as_wide_str(thread, text.value())).failed())
        thread.exception = nullptr;
    return text.value().or_none();
}

// One callback's view of its parser.
class Delivery {
public:
    explicit Delivery(void* parser) : thread{Thread::current()}, self{*static_cast<Parser*>(parser)} {}

    Owned text(Chars characters) { return characters ? document_text(thread, characters) : Owned{None}; }
    Owned text(Chars characters, int size) {
        return characters ? document_text(thread, {characters, static_cast<size_t>(size)}) : Owned{None};
    }
    Result<Owned> name(Chars characters) {
        Owned fresh = text(characters);
        if (!self.names || fresh.is_none())
            return fresh;
        return self.names->set_default(thread, fresh, fresh);
    }

    // `arguments` gives a Result of a tuple. Gives the handler's result, or empty if there is none.
    template <class Arguments>
    Owned send(Event event, Arguments arguments) {
        return guard([&]() -> Result<Owned> {
            if (self.handlers[event])
                TRY(self.flush_text(thread));
            Owned handler = self.handlers[event];
            if (!handler)
                return Owned{};
            Ref<Tuple> values = TRY(arguments());
            return call_with(thread, handler, values->values());
        });
    }

    template <class Action>
    Owned guard(Action action) {
        if (thread.exception)
            return {};
        Result<Owned> outcome = thread.check_stack().ok() ? action() : Raised{};
        if (outcome.failed())
            XML_StopParser(self.handle, XML_FALSE);
        return std::move(outcome).take();
    }

    int status_of(Value answer) {
        Owned status =
            answer ? guard([&]() -> Result<Owned> { return Value::boolean(TRY(to_index(thread, answer)) != 0); })
                   : Owned{};
        return status == True;
    }

    Thread& thread;
    Parser& self;
};

// Sends the values that follow, which may use `to` and TRY.
#define SEND(event, ...) \
    to.send(event, [&]() -> Result<Ref<Tuple>> { return pack(to.thread __VA_OPT__(, ) __VA_ARGS__); })

// For the events whose arguments are all names.
template <Event Which, class... Names>
void on_names(void* parser, Names... names) {
    Delivery to{parser};
    to.send(Which, [&]() -> Result<Ref<Tuple>> {
        Ref<Tuple> values = TRY(Tuple::with_length(to.thread, sizeof...(Names)));
        for (Owned* out = values->items(); Chars name : std::initializer_list<Chars>{names...})
            *out++ = TRY(to.name(name));
        return values;
    });
}

Result<Owned> attributes_of(Delivery& to, Chars* attributes) {
    Owned all = to.self.orders_attributes ? Owned{make<List>(to.thread)} : Owned{make<Dict>(to.thread)};
    int limit = to.self.omits_default_attributes ? XML_GetSpecifiedAttributeCount(to.self.handle) : INT32_MAX;
    for (int position = 0; position < limit && attributes[position]; position += 2) {
        Owned pair[] = {TRY(to.name(attributes[position])), to.text(attributes[position + 1])};
        TRY(all.is<List>() ? all.as<List>().append_all(to.thread, borrow(pair, 2))
                           : all.as<Dict>().set(to.thread, pair[0], pair[1]));
    }
    return all;
}

void on_start_element(void* parser, Chars name, Chars* attributes) {
    Delivery to{parser};
    SEND(Event::StartElement, TRY(to.name(name)), TRY(attributes_of(to, attributes)));
}

void on_character_data(void* parser, Chars characters, int size) {
    Delivery to{parser};
    Parser& self = to.self;
    if (self.gathers_text && size <= self.text_limit) {
        if (self.text.size() + size > static_cast<size_t>(self.text_limit))
            to.guard([&] { return self.flush_text(to.thread).ok() ? Result<Owned>{None} : Raised{}; });
        if (self.handlers[Event::CharacterData])
            self.text.append(characters, size);
        return;
    }
    SEND(Event::CharacterData, to.text(characters, size));
}

template <Event Which>
void on_default(void* parser, Chars characters, int size) {
    Delivery to{parser};
    SEND(Which, to.text(characters, size));
}

void on_instruction(void* parser, Chars target, Chars data) {
    Delivery to{parser};
    SEND(Event::ProcessingInstruction, TRY(to.name(target)), to.text(data));
}

void on_comment(void* parser, Chars data) {
    Delivery to{parser};
    SEND(Event::Comment, to.text(data));
}

int on_not_standalone(void* parser) {
    Delivery to{parser};
    return to.status_of(SEND(Event::NotStandalone));
}

int on_external_entity(XML_Parser handle, Chars context, Chars base, Chars system_id, Chars public_id) {
    Delivery to{XML_GetUserData(handle)};
    return to.status_of(
        SEND(Event::ExternalEntityRef, to.text(context), to.text(base), to.text(system_id), to.text(public_id)));
}

void on_doctype(void* parser, Chars name, Chars system_id, Chars public_id, int has_subset) {
    Delivery to{parser};
    SEND(Event::StartDoctypeDecl, TRY(to.name(name)), TRY(to.name(system_id)), TRY(to.name(public_id)), has_subset);
}

void on_entity(void* parser, Chars name, int is_parameter, Chars value, int size, Chars base, Chars system_id,
               Chars public_id, Chars notation) {
    Delivery to{parser};
    SEND(Event::EntityDecl, TRY(to.name(name)), is_parameter, to.text(value, size), to.text(base), to.text(system_id),
         to.text(public_id), to.text(notation));
}

void on_declaration(void* parser, Chars version, Chars encoding, int standalone) {
    Delivery to{parser};
    SEND(Event::XmlDecl, to.text(version), to.text(encoding), standalone);
}

Result<Ref<Tuple>> describe_model(Delivery& to, const XML_Content& model) {
    TRY(to.thread.check_stack(" in conv_content_model"));
    Ref<Tuple> children = TRY(Tuple::with_length(to.thread, model.numchildren));
    for (unsigned position = 0; position < model.numchildren; ++position)
        children->items()[position] = TRY(describe_model(to, model.children[position]));
    return pack(to.thread, int{model.type}, int{model.quant}, to.text(model.name), children);
}

void on_element_type(void* parser, Chars name, XML_Content* model) {
    Delivery to{parser};
    SEND(Event::ElementDecl, TRY(to.name(name)), TRY(describe_model(to, *model)));
    XML_FreeContentModel(to.self.handle, model);
}

void on_attribute_type(void* parser, Chars element, Chars name, Chars type, Chars fallback, int is_required) {
    Delivery to{parser};
    SEND(Event::AttlistDecl, TRY(to.name(element)), TRY(to.name(name)), to.text(type), to.text(fallback), is_required);
}

void on_skipped_entity(void* parser, Chars name, int is_parameter) {
    Delivery to{parser};
    SEND(Event::SkippedEntity, TRY(to.name(name)), is_parameter);
}

}  // namespace

void Parser::start_events() {
    XML_SetUserData(handle, this);
    XML_SetUnknownEncodingHandler(handle, on_unknown_encoding, nullptr);
}

Result<void> Parser::flush_text(Thread& thread) {
    if (text.empty())
        return {};
    Owned gathered = document_text(thread, text);
    text.clear();
    if (Owned handler = handlers[Event::CharacterData])
        TRY(call(thread, handler, gathered));
    return {};
}

// Expat passes to the default handler whatever has no handler of its own, so it must know which are set.
void Parser::set_handler(Event event, Value function) {
    // Expat may call the handler of character data again without looking whether it is still there.
    bool is_on = !function.is_none() || (event == Event::CharacterData && is_parsing);
    auto install = [&]<class Callback>(void (*setter)(XML_Parser, Callback), std::type_identity_t<Callback> callback) {
        setter(handle, is_on ? callback : nullptr);
    };
    switch (event) {
#define CASE(name, ...)                               \
    case Event::name:                                 \
        install(XML_Set##name##Handler, __VA_ARGS__); \
        break;
        CASE(StartElement, on_start_element)
        CASE(EndElement, on_names<Event::EndElement>)
        CASE(ProcessingInstruction, on_instruction)
        CASE(CharacterData, on_character_data)
        CASE(UnparsedEntityDecl, on_names<Event::UnparsedEntityDecl>)
        CASE(NotationDecl, on_names<Event::NotationDecl>)
        CASE(StartNamespaceDecl, on_names<Event::StartNamespaceDecl>)
        CASE(EndNamespaceDecl, on_names<Event::EndNamespaceDecl>)
        CASE(Comment, on_comment)
        CASE(StartCdataSection, on_names<Event::StartCdataSection>)
        CASE(EndCdataSection, on_names<Event::EndCdataSection>)
        CASE(Default, on_default<Event::Default>)
        CASE(NotStandalone, on_not_standalone)
        CASE(ExternalEntityRef, on_external_entity)
        CASE(StartDoctypeDecl, on_doctype)
        CASE(EndDoctypeDecl, on_names<Event::EndDoctypeDecl>)
        CASE(EntityDecl, on_entity)
        CASE(XmlDecl, on_declaration)
        CASE(ElementDecl, on_element_type)
        CASE(AttlistDecl, on_attribute_type)
        CASE(SkippedEntity, on_skipped_entity)
    default:
        install(XML_SetDefaultHandlerExpand, on_default<Event::DefaultExpand>);
    }
    handlers[event] = function.is_none() ? Value{} : function;
}

}  // namespace pycore::expat
