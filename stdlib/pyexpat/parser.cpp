#include "parser.h"

#include <algorithm>
#include <climits>

#include "pycore/codecs.h"

namespace pycore::expat {
namespace {

Raised raise_parse_error(Thread& thread, Parser& self, XML_Error code) {
    XML_Size line = XML_GetCurrentLineNumber(self.handle);
    XML_Size column = XML_GetCurrentColumnNumber(self.handle);
    Ref<Str> message = TRY(format_str(thread, "{}: line {}, column {}", XML_ErrorString(code), line, column));
    Owned error = TRY(call(thread, *thread.state<State>().error, message));
    TRY(set_attr(thread, error, "code", Value::small_int(code)));
    TRY(set_attr(thread, error, "offset", make_int(thread, column)));
    TRY(set_attr(thread, error, "lineno", make_int(thread, line)));
    return thread.raise_exception(TRY(to_exception(thread, error)));
}

Result<void> feed(Thread& thread, Parser& self, std::string_view bytes, bool is_final) {
    constexpr size_t largest_piece = 1 << 20;
    if (self.is_parsing)
        return thread.raise(Exc::RuntimeError, "cannot call Parse() from within a handler");
    do {
        std::string_view piece = bytes.substr(0, largest_piece);
        bytes.remove_prefix(piece.size());
        self.is_parsing = true;
        XML_Status status =
            XML_Parse(self.handle, piece.data(), static_cast<int>(piece.size()), is_final && bytes.empty());
        self.is_parsing = false;
        if (thread.exception)
            return Raised{};
        if (status == XML_STATUS_ERROR)
            return raise_parse_error(thread, self, XML_GetErrorCode(self.handle));
    } while (!bytes.empty());
    return {};
}

Result<int> parse(Thread& thread, Parser& self, Value data, bool is_final) {
    Owned bytes = data;
    if (data.is<Str>() && !data.is<Bytes>()) {
        bytes = TRY(encode(thread, data.as<Str>()));
        XML_SetEncoding(self.handle, "utf-8");
    }
    TRY(feed(thread, self, TRY(Buffer::of(thread, bytes)).view(), is_final));
    TRY(self.flush_text(thread));
    return XML_STATUS_OK;
}

Result<int> parse_file(Thread& thread, Parser& self, Value file) {
    constexpr int piece_size = 2048;
    Owned read = TRY(find_attr(thread, file, "read"));
    if (!read)
        return thread.raise(Exc::TypeError, "argument must have 'read' attribute");
    for (bool is_final = false; !is_final;) {
        Owned piece = TRY(call(thread, read, Value::small_int(piece_size)));
        if (!piece.is<Bytes>() && !piece.is<ByteArray>())
            return thread.raise(Exc::TypeError, "read() did not return a bytes object (type={})", TypeName{piece});
        Buffer bytes = TRY(Buffer::of(thread, piece));
        is_final = bytes.size == 0;
        TRY(feed(thread, self, bytes.view(), is_final));
    }
    TRY(self.flush_text(thread));
    return XML_STATUS_OK;
}

Result<void> set_base(Thread& thread, Parser& self, const std::string& base) {
    return XML_SetBase(self.handle, base.c_str()) ? Result<void>{} : thread.raise(Exc::MemoryError);
}

Ref<Str> get_base(Thread& thread, Parser& self) {
    const char* base = XML_GetBase(self.handle);
    return base ? Str::from(thread, base) : nullptr;
}

Result<Ref<Bytes>> get_input_context(Thread& thread, Parser& self) {
    int offset = 0, size = 0;
    const char* input = self.is_parsing ? XML_GetInputContext(self.handle, &offset, &size) : nullptr;
    return input ? Bytes::from(thread, {input + offset, input + size}) : Ref<Bytes>{};
}

Result<Ref<Parser>> create_entity_parser(Thread& thread, Parser& self, std::optional<std::string> context,
                                         std::optional<std::string> encoding) {
    Ref<Parser> child =
        TRY(Parser::adopt(thread, XML_ExternalEntityParserCreate(self.handle, context ? context->c_str() : nullptr,
                                                                 encoding ? encoding->c_str() : nullptr)));
    child->parent = self;
    child->handlers = self.handlers;
    child->names = self.names;
    child->text_limit = self.text_limit;
    child->gathers_text = self.gathers_text;
    child->orders_attributes = self.orders_attributes;
    child->omits_default_attributes = self.omits_default_attributes;
    child->reports_prefixes = self.reports_prefixes;
    child->defers_reparsing = self.defers_reparsing;
    return child;
}

int set_parameter_entity_parsing(Thread&, Parser& self, int choice) {
    return XML_SetParamEntityParsing(self.handle, static_cast<XML_ParamEntityParsing>(std::clamp(choice, 0, 2)));
}

Result<void> use_foreign_dtd(Thread& thread, Parser& self, bool uses) {
    XML_Error code = XML_UseForeignDTD(self.handle, uses);
    return code == XML_ERROR_NONE ? Result<void>{} : raise_parse_error(thread, self, code);
}

void set_reparse_deferral(Thread&, Parser& self, bool defers) {
    self.defers_reparsing =
        XML_SetReparseDeferralEnabled && XML_SetReparseDeferralEnabled(self.handle, defers) && defers;
}
bool get_reparse_deferral(Thread&, Parser& self) { return self.defers_reparsing; }

constexpr MethodDef methods[] = {
    method<"Parse(self, data, isfinal=False, /)", parse>("Parses the next part of the document."),
    method<"ParseFile(self, file, /)", parse_file>("Parses all that a binary file holds."),
    method<"SetBase(self, base, /)", set_base>("Sets the URL that relative ones are resolved against."),
    method<"GetBase(self, /)", get_base>("Gives the URL that relative ones are resolved against."),
    method<"GetInputContext(self, /)", get_input_context>("Gives the input from the current event on."),
    method<"ExternalEntityParserCreate(self, context, encoding=<unset>, /)", create_entity_parser>(
        "Makes a parser for an external entity."),
    method<"SetParamEntityParsing(self, flag, /)", set_parameter_entity_parsing>(
        "Says when to parse parameter entities."),
    method<"UseForeignDTD(self, flag=True, /)", use_foreign_dtd>(
        "Asks for an external DTD even if the document names none."),
    method<"SetReparseDeferralEnabled(self, flag, /)", set_reparse_deferral>(
        "Says whether a long, incomplete token waits for much more input."),
    method<"GetReparseDeferralEnabled(self, /)", get_reparse_deferral>(
        "Whether a long, incomplete token waits for much more input."),
};

Result<void> check_not_deleted(Thread& thread, Value value) {
    return value ? Result<void>{} : thread.raise(Exc::RuntimeError, "Cannot delete attribute");
}

template <Event Which>
Value get_handler(Thread&, Parser& self) {
    return self.handlers[Which];
}
template <Event Which>
Result<void> set_handler(Thread& thread, Parser& self, Value function) {
    TRY(check_not_deleted(thread, function));
    if (Which == Event::CharacterData)
        TRY(self.flush_text(thread));
    self.set_handler(Which, function);
    return {};
}

template <bool Parser::* Switch>
bool get_switch(Thread&, Parser& self) {
    return self.*Switch;
}
template <bool Parser::* Switch>
Result<void> set_switch(Thread& thread, Parser& self, Value value) {
    TRY(check_not_deleted(thread, value));
    self.*Switch = TRY(is_true(thread, value));
    if (Switch == &Parser::reports_prefixes)
        XML_SetReturnNSTriplet(self.handle, self.reports_prefixes);
    return self.gathers_text ? Result<void>{} : self.flush_text(thread);
}
template <bool Parser::* Switch>
consteval PropertyDef switch_property(const char* name) {
    return property<get_switch<Switch>, set_switch<Switch>>(name);
}

int get_text_limit(Thread&, Parser& self) { return self.text_limit; }
Result<void> set_text_limit(Thread& thread, Parser& self, Value value) {
    TRY(check_not_deleted(thread, value));
    if (!is_int(value))
        return thread.raise(Exc::TypeError, "buffer_size must be an integer");
    Index limit = TRY(to_index(thread, value));
    if (limit <= 0)
        return thread.raise(Exc::ValueError, "buffer_size must be greater than zero");
    if (limit > INT_MAX)
        return thread.raise(Exc::ValueError, "buffer_size must not be greater than {}", INT_MAX);
    if (limit != self.text_limit)
        TRY(self.flush_text(thread));
    self.text_limit = static_cast<int>(limit);
    self.gathers_text = true;
    return {};
}
size_t text_size(Thread&, Parser& self) { return self.text.size(); }

template <auto Query>
int64_t ask(Thread&, Parser& self) {
    return static_cast<int64_t>(Query(self.handle));
}

constexpr PropertyDef properties[] = {
#define HANDLER(name) property<get_handler<Event::name>, set_handler<Event::name>>(#name "Handler"),
    PYCORE_EXPAT_EVENTS(HANDLER)
        property<get_handler<Event::DefaultExpand>, set_handler<Event::DefaultExpand>>("DefaultHandlerExpand"),
    switch_property<&Parser::gathers_text>("buffer_text"),
    switch_property<&Parser::orders_attributes>("ordered_attributes"),
    switch_property<&Parser::omits_default_attributes>("specified_attributes"),
    switch_property<&Parser::reports_prefixes>("namespace_prefixes"),
    property<get_text_limit, set_text_limit>("buffer_size"),
    property<text_size>("buffer_used"),
    field<&Parser::names>("intern"),
    property<ask<XML_GetErrorCode>>("ErrorCode"),
    property<ask<XML_GetCurrentLineNumber>>("ErrorLineNumber"),
    property<ask<XML_GetCurrentColumnNumber>>("ErrorColumnNumber"),
    property<ask<XML_GetCurrentByteIndex>>("ErrorByteIndex"),
    property<ask<XML_GetCurrentLineNumber>>("CurrentLineNumber"),
    property<ask<XML_GetCurrentColumnNumber>>("CurrentColumnNumber"),
    property<ask<XML_GetCurrentByteIndex>>("CurrentByteIndex"),
};

}  // namespace

constinit const TypeSpec Parser::spec{.name = "pyexpat.xmlparser",
                                      .doc = "An XML parser.",
                                      .layout = &layout_of<Parser>,
                                      .methods = methods,
                                      .properties = properties};

Result<Ref<Parser>> Parser::adopt(Thread& thread, XML_Parser handle) {
    if (!handle)
        return thread.raise(Exc::MemoryError);
    Ref<Parser> self = make<Parser>(thread);
    self->handle = handle;
    self->defers_reparsing = XML_SetReparseDeferralEnabled != nullptr;
    self->start_events();
    return self;
}

Parser::~Parser() { XML_ParserFree(handle); }

void Parser::trace(Tracer& tracer) {
    for (Owned& handler : handlers.entries)
        tracer(handler);
    tracer(names);
    if (!tracer.clearing)
        tracer(parent);
}

}  // namespace pycore::expat
