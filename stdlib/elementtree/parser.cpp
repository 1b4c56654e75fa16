// XMLParser: Expat's events, passed to a target. A plain TreeBuilder is driven directly.
#include <algorithm>
#include <unordered_map>

#include "../shared/expat_support.h"
#include "elementtree.h"
#include "pycore/constructors.h"
#include "pycore/exception_layouts.h"
#include "pycore/library_calls.h"

namespace pycore::elementtree {
namespace {

enum class Event : uint8_t {
    Start,
    End,
    StartNamespace,
    EndNamespace,
    Comment,
    Instruction,
    Text,
    Doctype,
    Close,
    Count
};
constexpr std::string_view method_names[] = {"start", "end",  "start_ns", "end_ns", "comment",
                                             "pi",    "data", "doctype",  "close"};
constexpr std::string_view event_names[] = {"start", "end", "start-ns", "end-ns", "comment", "pi"};

struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
};

struct Parser : Object {
    static constexpr const TypeSpec& spec = parser_spec;
    void trace(Tracer& tracer) {
        tracer(target, builder, entities, report);
        for (Owned& method : methods.entries)
            tracer(method);
    }

    Handle<XML_ParserStruct, XML_ParserFree> handle;
    Owned target;
    Ref<TreeBuilder> builder;  // The target, if it is a plain one.
    EnumArray<Event, Owned> methods;
    Ref<Dict> entities;
    Owned report;                       // Takes (event, value) for iterparse().
    EnumArray<Event, Ref<Str>> wanted;  // The names of the events to report.
    std::unordered_map<std::string, Ref<Str>, TextHash, std::equal_to<>> names;
    std::string text;  // For the builder. Expat gives it in many pieces.
    bool is_parsing = false;
};

using Chars = const XML_Char*;

// Expat's "uri}name" as "{uri}name".
Str& name_of(Thread& thread, Parser& self, std::string_view spelled) {
    auto known = self.names.find(spelled);
    if (known == self.names.end()) {
        std::string name{spelled};
        known = self.names.emplace(name, Str::from(thread, name.find('}') == name.npos ? name : "{" + name)).first;
    }
    return *known->second;
}

Raised raise_parse_error(Thread& thread, Parser& self, int code, std::string_view message) {
    auto line = XML_GetCurrentLineNumber(self.handle.get());
    auto column = XML_GetCurrentColumnNumber(self.handle.get());
    const Owned text = TRY(format_str(thread, "{}: line {}, column {}", message, line, column));
    Ref<Exception> error = TRY(make_exception(thread, *thread.state<State>().parse_error, borrow(&text, 1)));
    TRY(set_attr(thread, error, "code", Value::small_int(code)));
    TRY(set_attr(thread, error, "position", pack(thread, line, column)));
    return thread.raise_exception(std::move(error));
}

Result<void> flush_text(Thread& thread, Parser& self) {
    if (self.text.empty())
        return {};
    Ref<Str> text = Str::from(thread, self.text);
    self.text.clear();
    return self.builder->add_text(thread, text);
}

// Gives `fallback` if the target has no method for the event.
template <class... Arguments>
Result<Owned> tell_target(Thread& thread, Parser& self, Event event, Value fallback, const Arguments&... arguments) {
    return self.methods[event] ? call(thread, self.methods[event], arguments...) : fallback;
}

Result<void> report(Thread& thread, Parser& self, Event event, Result<Owned> outcome) {
    Owned value = TRY(std::move(outcome));
    if (self.wanted[event])
        TRY(call(thread, Owned{self.report}, pack(thread, self.wanted[event], value)));
    return {};
}

Result<void> on_start(Thread& thread, Parser& self, Chars name, Chars* pairs) {
    Ref<Dict> attributes = *pairs || !self.builder ? make<Dict>(thread) : nullptr;
    for (; *pairs; pairs += 2)
        TRY(attributes->set(thread, name_of(thread, self, pairs[0]), Str::from(thread, pairs[1])));
    Str& tag = name_of(thread, self, name);
    return report(thread, self, Event::Start,
                  self.builder ? self.builder->start(thread, tag, std::move(attributes))
                               : tell_target(thread, self, Event::Start, None, tag, attributes));
}

Result<void> on_end(Thread& thread, Parser& self, Chars name) {
    return report(thread, self, Event::End,
                  self.builder ? self.builder->end(thread)
                               : tell_target(thread, self, Event::End, None, name_of(thread, self, name)));
}

Result<void> on_start_namespace(Thread& thread, Parser& self, Chars prefix, Chars uri) {
    Ref<Tuple> pair = pack(thread, prefix ? prefix : "", uri ? uri : "");
    return report(thread, self, Event::StartNamespace,
                  tell_target(thread, self, Event::StartNamespace, pair, (*pair)[0], (*pair)[1]));
}

Result<void> on_end_namespace(Thread& thread, Parser& self, Chars prefix) {
    return report(thread, self, Event::EndNamespace,
                  tell_target(thread, self, Event::EndNamespace, None, Str::from(thread, prefix ? prefix : "")));
}

Result<void> on_comment(Thread& thread, Parser& self, Chars text) {
    return report(thread, self, Event::Comment,
                  tell_target(thread, self, Event::Comment, None, Str::from(thread, text)));
}

Result<void> on_instruction(Thread& thread, Parser& self, Chars target, Chars data) {
    if (self.builder && !self.builder->inserts_instructions && !self.wanted[Event::Instruction])
        return {};
    return report(
        thread, self, Event::Instruction,
        tell_target(thread, self, Event::Instruction, None, Str::from(thread, target), Str::from(thread, data)));
}

Result<void> on_text(Thread& thread, Parser& self, Chars text, int size) {
    TRY(tell_target(thread, self, Event::Text, None, Str::from(thread, {text, static_cast<size_t>(size)})));
    return {};
}

// Of what Expat has no other handler for, only references to undeclared entities matter.
Result<void> on_other(Thread& thread, Parser& self, Chars text, int size) {
    std::string_view reference{text, static_cast<size_t>(size)};
    if (size < 2 || !reference.starts_with('&'))
        return {};
    Owned replacement = TRY(self.entities->get(thread, Str::from(thread, reference.substr(1, size - 2))));
    if (!replacement) {
        return raise_parse_error(thread, self, XML_ERROR_UNDEFINED_ENTITY,
                                 "undefined entity " + std::string{reference.substr(0, 100)});
    }
    TRY(tell_target(thread, self, Event::Text, None, replacement));
    return {};
}

Result<void> on_doctype(Thread& thread, Parser& self, Chars name, Chars system_id, Chars public_id, int) {
    auto or_none = [&](Chars text) { return text ? Value{name_of(thread, self, text)} : None; };
    if (!self.methods[Event::Doctype] && TRY(find_attr(thread, self, "doctype"))) {
        return warn(
            thread, Exc::RuntimeWarning,
            "The doctype() method of XMLParser is ignored.  Define doctype() method on the TreeBuilder target.");
    }
    TRY(tell_target(thread, self, Event::Doctype, None, or_none(name), or_none(public_id), or_none(system_id)));
    return {};
}

// The function that Expat calls for one of those above.
template <auto Handler, class... Arguments>
void relay(void* parser, Arguments... arguments) {
    Thread& thread = Thread::current();
    auto& self = *static_cast<Parser*>(parser);
    if (!thread.exception && (flush_text(thread, self).failed() || Handler(thread, self, arguments...).failed()))
        XML_StopParser(self.handle.get(), XML_FALSE);
}

void gather_text(void* parser, Chars text, int size) { static_cast<Parser*>(parser)->text.append(text, size); }

Result<void> check_idle(Thread& thread, const Parser& self) {
    return self.is_parsing ? thread.raise(Exc::RuntimeError, "the parser cannot be used from its own target")
                           : Result<void>{};
}

Result<void> check_ready(Thread& thread, const Parser& self) {
    return self.handle ? check_idle(thread, self) : thread.raise(Exc::ValueError, "XMLParser.__init__() wasn't called");
}

Result<void> parser_init(Thread& thread, Parser& self, Value given_target, const std::optional<std::string>& encoding) {
    Owned target = given_target.is_none() ? TRY(call(thread, thread.type<TreeBuilder>())) : Owned{given_target};
    EnumArray<Event, Owned> methods;
    for (size_t position = 0; std::string_view name : method_names)
        methods.entries[position++] = TRY(find_attr(thread, target, name));
    TRY(check_idle(thread, self));
    XML_Parser handle = XML_ParserCreateNS(encoding ? encoding->c_str() : nullptr, '}');
    if (!handle)
        return thread.raise(Exc::MemoryError);
    // The old values go last, since their finalizers may use the parser.
    std::swap(self.methods, methods);
    std::swap(self.target, target);
    bool is_plain = &type_of(thread, self.target) == &thread.type<TreeBuilder>();
    Ref<TreeBuilder> old_builder = std::exchange(self.builder, is_plain ? Ref{self.target.as<TreeBuilder>()} : nullptr);
    Ref<Dict> old_entities = std::exchange(self.entities, make<Dict>(thread));
    self.handle.reset(handle);
    self.text.clear();

    XML_SetUserData(handle, &self);
    XML_SetUnknownEncodingHandler(handle, expat::on_unknown_encoding, nullptr);
    XML_SetElementHandler(handle, relay<on_start>, relay<on_end>);
    XML_SetNamespaceDeclHandler(handle, relay<on_start_namespace>, relay<on_end_namespace>);
    XML_SetCharacterDataHandler(handle, is_plain ? gather_text : static_cast<XML_CharacterDataHandler>(relay<on_text>));
    XML_SetCommentHandler(handle, relay<on_comment>);
    XML_SetProcessingInstructionHandler(handle, relay<on_instruction>);
    XML_SetDefaultHandlerExpand(handle, relay<on_other>);
    XML_SetStartDoctypeDeclHandler(handle, relay<on_doctype>);
    return {};
}

Result<void> parse(Thread& thread, Parser& self, std::string_view data, bool is_last) {
    constexpr size_t largest_piece = 1 << 30;
    TRY(check_ready(thread, self));
    XML_Status status;
    self.is_parsing = true;
    do {
        std::string_view piece = data.substr(0, largest_piece);
        data.remove_prefix(piece.size());
        status = XML_Parse(self.handle.get(), piece.data(), static_cast<int>(piece.size()), is_last);
    } while (status == XML_STATUS_OK && !data.empty());
    self.is_parsing = false;
    if (thread.exception)
        return Raised{};
    if (status == XML_STATUS_OK)
        return flush_text(thread, self);
    XML_Error code = XML_GetErrorCode(self.handle.get());
    return raise_parse_error(thread, self, code, XML_ErrorString(code));
}

Result<void> feed(Thread& thread, Parser& self, Value data) {
    TRY(check_ready(thread, self));
    if (!data.is<Str>())
        return parse(thread, self, TRY(Buffer::of(thread, data)).view(), false);
    XML_SetEncoding(self.handle.get(), "utf-8");
    return parse(thread, self, TRY(to_utf8(thread, data.as<Str>())), false);
}

Result<Owned> close(Thread& thread, Parser& self) {
    TRY(parse(thread, self, "", true));
    Owned method = self.methods[Event::Close];
    return method ? call(thread, method) : None;
}

Result<void> flush(Thread& thread, Parser& self) {
    TRY(check_ready(thread, self));
    if (!XML_SetReparseDeferralEnabled)
        return {};
    XML_SetReparseDeferralEnabled(self.handle.get(), XML_FALSE);
    Result<void> outcome = parse(thread, self, "", false);
    XML_SetReparseDeferralEnabled(self.handle.get(), XML_TRUE);
    return outcome;
}

Result<void> set_events(Thread& thread, Parser& self, Value queue, Value names) {
    TRY(check_ready(thread, self));
    self.report = TRY(get_attr(thread, queue, "append"));
    self.wanted = {};
    if (!names.is_none() && !is_iterable(thread, names))
        return thread.raise(Exc::TypeError, "events must be a sequence");
    for (Ref<Tuple> listed = names.is_none() ? pack(thread, "end") : TRY(Tuple::from_iterable(thread, names));
         Value name : *listed) {
        if (!name.is<Str>())
            return thread.raise(Exc::ValueError, "invalid events sequence");
        const auto* known = std::ranges::find(event_names, name.as<Str>().utf8());
        if (known == std::end(event_names))
            return thread.raise(Exc::ValueError, "unknown event '{}'", name.as<Str>());
        self.wanted.entries[known - event_names] = intern(thread, *known);
    }
    return {};
}

Result<Ref<Str>> get_version(Thread& thread, Value) {
    return format_str(thread, "Expat {}.{}.{}", XML_MAJOR_VERSION, XML_MINOR_VERSION, XML_MICRO_VERSION);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Parser>>("Makes a parser that has no target yet."),
    method<"__init__(self, /, *, target=None, encoding=None)", parser_init>("Starts a document."),
    method<"feed(self, data, /)", feed>("Parses more text or bytes."),
    method<"flush(self, /)", flush>("Parses what Expat has put off."),
    method<"close(self, /)", close>("Ends the document, and gives what the target's close() does."),
    method<"_setevents(self, events_queue, events_to_report=None, /)", set_events>("Has events appended to a queue."),
};
constexpr PropertyDef properties[] = {field<&Parser::entities>("entity"), field<&Parser::target>("target"),
                                      property<get_version>("version")};

}  // namespace

constinit const TypeSpec parser_spec{.name = "xml.etree.ElementTree.XMLParser",
                                     .doc = "Parses XML, and passes what it finds to a target.",
                                     .layout = &layout_of<Parser>,
                                     .flags = Subclassable,
                                     .methods = methods,
                                     .properties = properties};

}  // namespace pycore::elementtree
