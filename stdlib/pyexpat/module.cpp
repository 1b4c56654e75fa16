#include "parser.h"

namespace pycore::expat {
namespace {

// By code, from 1 on. A library that is too old for one has no message for it.
constexpr std::string_view error_names =
    "NO_MEMORY SYNTAX NO_ELEMENTS INVALID_TOKEN UNCLOSED_TOKEN PARTIAL_CHAR TAG_MISMATCH DUPLICATE_ATTRIBUTE "
    "JUNK_AFTER_DOC_ELEMENT PARAM_ENTITY_REF UNDEFINED_ENTITY RECURSIVE_ENTITY_REF ASYNC_ENTITY BAD_CHAR_REF "
    "BINARY_ENTITY_REF ATTRIBUTE_EXTERNAL_ENTITY_REF MISPLACED_XML_PI UNKNOWN_ENCODING INCORRECT_ENCODING "
    "UNCLOSED_CDATA_SECTION EXTERNAL_ENTITY_HANDLING NOT_STANDALONE UNEXPECTED_STATE ENTITY_DECLARED_IN_PE "
    "FEATURE_REQUIRES_XML_DTD CANT_CHANGE_FEATURE_ONCE_PARSING UNBOUND_PREFIX UNDECLARING_PREFIX INCOMPLETE_PE "
    "XML_DECL TEXT_DECL PUBLICID SUSPENDED NOT_SUSPENDED ABORTED FINISHED SUSPEND_PE RESERVED_PREFIX_XML "
    "RESERVED_PREFIX_XMLNS RESERVED_NAMESPACE_URI INVALID_ARGUMENT NO_BUFFER AMPLIFICATION_LIMIT_BREACH ";

#define NAMED(constant) {#constant, constant}
constexpr Module::IntConstant constants[] = {NAMED(XML_PARAM_ENTITY_PARSING_NEVER),
                                             NAMED(XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE),
                                             NAMED(XML_PARAM_ENTITY_PARSING_ALWAYS)};
constexpr Module::IntConstant model_constants[] = {
    NAMED(XML_CTYPE_EMPTY),  NAMED(XML_CTYPE_ANY),  NAMED(XML_CTYPE_MIXED), NAMED(XML_CTYPE_NAME),
    NAMED(XML_CTYPE_CHOICE), NAMED(XML_CTYPE_SEQ),  NAMED(XML_CQUANT_NONE), NAMED(XML_CQUANT_OPT),
    NAMED(XML_CQUANT_REP),   NAMED(XML_CQUANT_PLUS)};

Result<std::optional<std::string>> optional_text(Thread& thread, Value given, const char* name) {
    if (given.is_none())
        return std::nullopt;
    if (!given.is<Str>())
        return thread.raise(Exc::TypeError, "ParserCreate() argument '{}' must be str or None, not {}", name,
                            TypeName{given});
    return given.as<Str>().utf8();
}

Result<Ref<Parser>> create_parser(Thread& thread, Value given_encoding, Value given_separator, Value names) {
    std::optional encoding = TRY(optional_text(thread, given_encoding, "encoding"));
    std::optional separator = TRY(optional_text(thread, given_separator, "namespace_separator"));
    if (separator && separator->size() > 1)
        return thread.raise(Exc::ValueError, "namespace_separator must be at most one character, omitted, or None");
    if (names && !names.is_none() && !names.is<Dict>())
        return thread.raise(Exc::TypeError, "intern must be a dictionary");
    Ref<Parser> parser = TRY(Parser::adopt(thread, XML_ParserCreate_MM(encoding ? encoding->c_str() : nullptr, nullptr,
                                                                       separator ? separator->c_str() : nullptr)));
    if (!names.is_none())
        parser->names = names ? Ref<Dict>{names.as<Dict>()} : make<Dict>(thread);
    return parser;
}

Ref<Str> error_string(Thread& thread, Index code) {
    constexpr Index highest_code = 63;  // The most that the enumeration can hold.
    const char* message = code >= 0 && code <= highest_code ? XML_ErrorString(static_cast<XML_Error>(code)) : nullptr;
    return message ? Str::from(thread, message) : nullptr;
}

Result<Ref<Module>> add_submodule(Thread& thread, Module& module, const std::string& name) {
    Ref<Str> full_name = Str::from(thread, "pyexpat." + name);
    Ref<Module> submodule = TRY(Module::create(thread, *full_name));
    TRY(loaded_modules(thread).set(thread, full_name, submodule));
    TRY(module.add(thread, name, submodule));
    return submodule;
}

Result<void> add_errors(Thread& thread, Module& errors) {
    Ref<Dict> codes = make<Dict>(thread);
    Ref<Dict> messages = make<Dict>(thread);
    Index code = 1;
    for (std::string_view rest = error_names; !rest.empty(); rest.remove_prefix(rest.find(' ') + 1), ++code) {
        if (Ref<Str> message = error_string(thread, code)) {
            TRY(errors.add(thread, "XML_ERROR_" + std::string{rest.substr(0, rest.find(' '))}, message));
            TRY(codes->set(thread, message, Value::small_int(code)));
            TRY(messages->set(thread, Value::small_int(code), message));
        }
    }
    TRY(errors.add(thread, "codes", codes));
    return errors.add(thread, "messages", messages);
}

Result<void> describe_library(Thread& thread, Module& module) {
    Ref<List> features = make<List>(thread);
    for (const XML_Feature* feature = XML_GetFeatureList(); feature->feature != XML_FEATURE_END; ++feature)
        TRY(features->append(thread, pack(thread, feature->name, feature->value)));
    XML_Expat_Version version = XML_ExpatVersionInfo();
    TRY(module.add(thread, "features", features));
    TRY(module.add(thread, "version_info", pack(thread, version.major, version.minor, version.micro)));
    TRY(module.add(thread, "EXPAT_VERSION", Str::from(thread, XML_ExpatVersion())));
    return module.add(thread, "native_encoding", Str::from(thread, "UTF-8"));
}

Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& error = thread.state<State>().error;
    if (!error)
        error = TRY(make_class(thread, "xml.parsers.expat.ExpatError", thread.type(Exc::Exception)));
    TRY(module.add_type(thread, *error));
    TRY(module.add(thread, "error", error));
    TRY(module.add(thread, "XMLParserType", thread.type<Parser>()));
    TRY(add_errors(thread, *TRY(add_submodule(thread, module, "errors"))));
    TRY(TRY(add_submodule(thread, module, "model"))->add_ints(thread, model_constants));
    TRY(describe_library(thread, module));
    return module.add_ints(thread, constants);
}

constexpr MethodDef functions[] = {
    method<"ParserCreate(encoding=None, namespace_separator=None, intern=<unset>)", create_parser>("Makes a parser."),
    method<"ErrorString(code, /)", error_string>("Explains an error code."),
};

constexpr ModuleSpec module{
    .name = "pyexpat", .doc = "XML parsing with Expat.", .functions = functions, .initialize = initialize};

}  // namespace
}  // namespace pycore::expat

PYCORE_MODULE(pycore::expat::module)
