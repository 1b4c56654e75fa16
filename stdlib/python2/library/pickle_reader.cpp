// cPickle's Unpickler, load() and loads().
#include <bit>
#include <cstring>

#include "file.h"
#include "pickling.h"
#include "pycore/codecs.h"

namespace pycore::python2::pickling {
namespace {

struct Unpickler : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(file, memo, persistent_load, global_finder); }

    Owned file;  // Empty for loads().
    Ref<Dict> memo;
    Owned persistent_load;
    Owned global_finder;
};

class Reader {
public:
    Reader(Thread& thread, Unpickler& unpickler, std::string_view input = {})
        : thread_{thread}, unpickler_{unpickler}, input_{input} {}

    Result<Owned> load() {
        for (Opcode opcode; (opcode = static_cast<Opcode>(TRY(number<uint8_t>()))) != Stop;) {
            if (Owned made = TRY(step(opcode)))
                stack_.push_back(std::move(made));
            TRY(thread_.poll());
        }
        return pop();
    }

private:
    Raised refuse(const char* message) { return thread_.raise(*thread_.state<Errors>().unpickling, message); }

    // What these two give stays valid until the next is called. A count of -1 asks for a line.
    Result<std::string_view> from_file(Index count) {
        if (File* file = unpickler_.file.as_if<File>())
            chunk_ = TRY(count < 0 ? file->read_line(thread_) : file->read(thread_, count));
        else if (count < 0)
            chunk_ = TRY(call_method(thread_, unpickler_.file, thread_.name<"readline">()));
        else
            chunk_ = TRY(call_method(thread_, unpickler_.file, thread_.name<"read">(), make_int(thread_, count)));
        if (!chunk_.is<Str>())
            return thread_.raise(Exc::TypeError, "expected string or Unicode object, {} found", TypeName{chunk_});
        chunk_ = TRY(narrowed(thread_, chunk_));
        return chunk_.as<Str>().bytes();
    }

    Result<std::string_view> take(Index count) {
        if (count < 0)
            return refuse("pickle has a negative byte count");
        if (unpickler_.file)
            input_ = TRY(from_file(count));
        if (std::ssize(input_) < count)
            return thread_.raise(Exc::EOFError);
        return std::exchange(input_, input_.substr(count)).substr(0, count);
    }

    Result<std::string_view> line() {
        if (unpickler_.file)
            input_ = TRY(from_file(-1));
        size_t end = input_.find('\n');
        if (end == std::string_view::npos)
            return refuse("pickle data was truncated");
        return std::exchange(input_, input_.substr(end + 1)).substr(0, end);
    }

    template <class Number>
    Result<Number> number() {
        Number value;
        std::memcpy(&value, TRY(take(sizeof value)).data(), sizeof value);
        return value;
    }
    Result<Ref<Str>> text_line() { return bytes_to_str(thread_, TRY(line())); }
    Result<Owned> line_as(Type& type, Value base = {}) {
        Ref<Str> text = TRY(text_line());
        return base ? call(thread_, type, text, base) : call(thread_, type, text);
    }

    size_t floor() const { return marks_.empty() ? 0 : marks_.back(); }
    Result<Owned> top() { return stack_.size() > floor() ? Result<Owned>{stack_.back()} : refuse("bad pickle data"); }
    Result<Owned> pop() {
        Owned value = TRY(top());
        stack_.pop_back();
        return value;
    }
    Result<Ref<Tuple>> pop_last(size_t count) {
        if (stack_.size() < floor() + count)
            return refuse("unpickling stack underflow");
        Ref<Tuple> items = TRY(Tuple::from(thread_, borrow(stack_.data() + stack_.size() - count, count)));
        stack_.resize(stack_.size() - count);
        return items;
    }
    Result<Ref<Tuple>> pop_marked() {
        if (marks_.empty())
            return refuse("could not find MARK");
        Ref<Tuple> items = TRY(pop_last(stack_.size() - marks_.back()));
        marks_.pop_back();
        return items;
    }

    Result<Owned> load_int() {
        std::string_view digits = TRY(line());
        if (digits == "00" || digits == "01")
            return Value::boolean(digits == "01");
        if (Owned value = TRY(int_from_text(thread_, digits, 10)))
            return value;
        return thread_.raise(Exc::ValueError, "could not convert string to int");
    }

    Result<Owned> load_string() {
        std::string_view quoted = TRY(line());
        quoted = quoted.substr(0, quoted.find_last_not_of(" \t\r") + 1);
        if (quoted.size() < 2 || (quoted.front() != '\'' && quoted.front() != '"') || quoted.front() != quoted.back())
            return thread_.raise(Exc::ValueError, "insecure string pickle");
        Ref<Str> text = TRY(bytes_to_str(thread_, quoted.substr(1, quoted.size() - 2)));
        return quoted.find('\\') == std::string_view::npos ? Owned{text} : decoded("escape_decode", text);
    }

    Result<Owned> decoded(const char* decoder, Value text) {
        return get_item(thread_, TRY(call(thread_, TRY(import_attr(thread_, "_codecs", decoder)), text)),
                        Value::small_int(0));
    }

    Result<Owned> load_long(Index size) {
        return as_wide_int(thread_, TRY(int_from_bytes(thread_, TRY(take(size)), true, true)));
    }

    Result<Owned> global_named(Value module, Value name) {
        if (unpickler_.global_finder.is_none())
            return refuse("Global and instance pickles are not supported.");
        Owned finder = unpickler_.global_finder;
        return finder ? call(thread_, finder, module, name) : find_global(thread_, module, name);
    }

    Result<Owned> load_global() {
        Ref<Str> module = TRY(text_line());
        return global_named(module, TRY(text_line()));
    }

    Result<Owned> load_extension(int64_t code) {
        Owned registry = TRY(import_attr(thread_, "copy_reg", "_inverted_registry"));
        Owned names = TRY(find_item(thread_, registry, Value::small_int(code)));
        if (!names.is<Tuple>() || names.as<Tuple>().length() != 2)
            return thread_.raise(Exc::ValueError, "unregistered extension code {}", code);
        return global_named(names.as<Tuple>()[0], names.as<Tuple>()[1]);
    }

    // A classic class's __init__ runs only if the class asks for that.
    Result<Owned> instantiate(Value cls, Values arguments) {
        if (is_classic_class(cls) && arguments.empty() &&
            !TRY(find_attr(thread_, cls, thread_.name<"__getinitargs__">())))
            return call(thread_, instance_type(thread_), cls);
        return call_with(thread_, cls, arguments);
    }

    Result<Owned> load_call(bool calls_new) {
        Ref<Tuple> pair = TRY(pop_last(2));
        Value callable = (*pair)[0];
        if (!(*pair)[1].is<Tuple>())
            return calls_new ? refuse("NEWOBJ expected an arg tuple.")
                             : thread_.raise(Exc::TypeError, "argument list must be a tuple");
        if (!calls_new)
            return instantiate(callable, items_of((*pair)[1]));
        if (!callable.is<Type>())
            return refuse("NEWOBJ class argument isn't a type object");
        return call_with_self(thread_, TRY(get_attr(thread_, callable, thread_.name<"__new__">())), callable,
                              items_of((*pair)[1]));
    }

    Result<Owned> load_persistent(Value id) {
        Owned hook = unpickler_.persistent_load;
        if (!hook)
            return refuse(
                "A load persistent id instruction was encountered,\nbut no persistent_load function was specified.");
        if (!hook.is<List>())
            return call(thread_, hook, id);
        TRY(hook.as<List>().append(thread_, id));
        return id;
    }

    Result<Owned> recall(Value key) {
        if (Value known = TRY(unpickler_.memo->get(thread_, key)))
            return known;
        return thread_.raise_exception(
            TRY(to_exception(thread_, TRY(call(thread_, *thread_.state<Errors>().bad_get, key)))));
    }

    Result<void> append_all(const Tuple& items) {
        Owned list = TRY(top());
        if (list.is<List>())
            return list.as<List>().append_all(thread_, items.values());
        for (Value item : items)
            TRY(call_method(thread_, list, thread_.name<"append">(), item));
        return {};
    }

    Result<void> set_all(Value dict, const Tuple& items) {
        if (items.length() % 2 != 0)
            return refuse("odd number of items for SETITEMS");
        for (Index at = 0; at < items.length(); at += 2)
            TRY(set_item(thread_, dict, items[at], items[at + 1]));
        return {};
    }

    Result<void> build() {
        Owned state = TRY(pop());
        Owned object = TRY(top());
        if (Owned set_state = TRY(find_attr(thread_, object, thread_.name<"__setstate__">()))) {
            TRY(call(thread_, set_state, state));
            return {};
        }
        bool has_slots = state.is<Tuple>() && state.as<Tuple>().length() == 2;
        Values parts = has_slots ? items_of(state) : borrow(&state, 1);
        for (const Value& part : parts) {
            bool is_slots = &part != parts.data();
            if (part.is_none())
                continue;
            if (!part.is<Dict>())
                return refuse(is_slots ? "slot state is not a dictionary" : "state is not a dictionary");
            Owned target = is_slots ? object : TRY(get_attr(thread_, object, thread_.name<"__dict__">()));
            for (size_t at = 0; DictEntry* entry = part.as<Dict>().next(at);) {
                Owned key = entry->key.is_exact<Str>() ? Owned{intern(thread_, entry->key.as<Str>())} : entry->key;
                Owned value = entry->value;
                TRY(is_slots ? set_attr(thread_, target, TRY(str_of(thread_, key))->bytes(), value)
                             : set_item(thread_, target, key, value));
            }
        }
        return {};
    }

    Result<void> remember(Value key) { return unpickler_.memo->set(thread_, key, TRY(top())); }

    // For the opcodes that push nothing.
    Result<void> act(Opcode opcode) {
        switch (opcode) {
        case Mark:
            marks_.push_back(stack_.size());
            return {};
        case Pop:
        case PopMark:
            TRY(opcode == PopMark || (!marks_.empty() && marks_.back() == stack_.size()) ? pop_marked() : pop_last(1));
            return {};
        case Append:
        case Appends:
            return append_all(*TRY(opcode == Append ? pop_last(1) : pop_marked()));
        case SetItem:
        case SetItems: {
            Ref<Tuple> items = TRY(opcode == SetItem ? pop_last(2) : pop_marked());
            return set_all(TRY(top()), *items);
        }
        case Build:
            return build();
        case TextPut:
            return remember(TRY(text_line()));
        case Put1:
            return remember(Value::small_int(TRY(number<uint8_t>())));
        case Put4:
            return remember(Value::small_int(TRY(number<int32_t>())));
        case Protocol:
            if (int version = TRY(number<uint8_t>()); version > highest_protocol)
                return thread_.raise(Exc::ValueError, "unsupported pickle protocol: {}", version);
            return {};
        default:
            if (opcode == 0)
                return thread_.raise(Exc::EOFError);
            return thread_.raise(*thread_.state<Errors>().unpickling, "invalid load key, '{}'.",
                                 *Str::from_code_point(thread_, opcode));
        }
    }

    // Gives what is to be pushed, if anything.
    Result<Owned> step(Opcode opcode) {
        switch (opcode) {
        case NoneValue:
            return None;
        case TrueValue:
        case FalseValue:
            return Value::boolean(opcode == TrueValue);
        case TextInt:
            return load_int();
        case Int1:
            return Value::small_int(TRY(number<uint8_t>()));
        case Int2:
            return Value::small_int(TRY(number<uint16_t>()));
        case Int4:
            return Value::small_int(TRY(number<int32_t>()));
        case TextLong:
            return line_as(long_type(thread_), Value::small_int(0));
        case Long1:
            return load_long(TRY(number<uint8_t>()));
        case Long4:
            return load_long(TRY(number<int32_t>()));
        case TextFloat:
            return line_as(thread_.type(Kind::Float));
        case BinaryFloat:
            return make_float(thread_, std::bit_cast<double>(__builtin_bswap64(TRY(number<uint64_t>()))));
        case TextString:
            return load_string();
        case String1:
            return bytes_to_str(thread_, TRY(take(TRY(number<uint8_t>()))));
        case String4:
            return bytes_to_str(thread_, TRY(take(TRY(number<int32_t>()))));
        case TextUnicode:
            return decoded("raw_unicode_escape_decode", TRY(text_line()));
        case Unicode4:
            return as_wide_str(thread_, TRY(decode_utf8(thread_, TRY(take(TRY(number<int32_t>()))), "surrogatepass")));
        case EmptyTuple:
            return Tuple::empty(thread_);
        case Tuple1:
        case Tuple2:
        case Tuple3:
            return pop_last(opcode - Tuple1 + 1);
        case MarkedTuple:
            return pop_marked();
        case EmptyList:
            return make<List>(thread_);
        case MarkedList:
            return List::from(thread_, TRY(pop_marked())->values());
        case EmptyDict:
        case MarkedDict: {
            Ref<Dict> dict = make<Dict>(thread_);
            if (opcode == MarkedDict)
                TRY(set_all(dict, *TRY(pop_marked())));
            return dict;
        }
        case Duplicate:
            return top();
        case TextGet:
            return recall(TRY(text_line()));
        case Get1:
            return recall(Value::small_int(TRY(number<uint8_t>())));
        case Get4:
            return recall(Value::small_int(TRY(number<int32_t>())));
        case Global:
            return load_global();
        case Extension1:
            return load_extension(TRY(number<uint8_t>()));
        case Extension2:
            return load_extension(TRY(number<uint16_t>()));
        case Extension4:
            return load_extension(TRY(number<int32_t>()));
        case TextInstance: {
            Ref<Tuple> arguments = TRY(pop_marked());
            return instantiate(TRY(load_global()), arguments->values());
        }
        case Instance: {
            Ref<Tuple> parts = TRY(pop_marked());
            return parts->length() == 0 ? refuse("unpickling stack underflow")
                                        : instantiate((*parts)[0], parts->values().subspan(1));
        }
        case Reduce:
        case NewObject:
            return load_call(opcode == NewObject);
        case TextPersistent:
            return load_persistent(TRY(text_line()));
        case Persistent:
            return load_persistent(TRY(pop()));
        default:
            TRY(act(opcode));
            return Owned{};
        }
    }

    Thread& thread_;
    Unpickler& unpickler_;
    std::string_view input_;
    Owned chunk_;
    std::vector<Owned> stack_;
    std::vector<size_t> marks_;
};

Result<Ref<Unpickler>> make_unpickler(Thread& thread, Value file) {
    if (file && (!TRY(find_attr(thread, file, "read")) || !TRY(find_attr(thread, file, "readline"))))
        return thread.raise(Exc::TypeError, "argument must have 'read' and 'readline' attributes");
    Ref<Unpickler> unpickler = make<Unpickler>(thread);
    unpickler->file = file;
    unpickler->memo = make<Dict>(thread);
    return unpickler;
}

Result<Owned> unpickler_load(Thread& thread, Unpickler& self) { return Reader{thread, self}.load(); }

Result<void> set_memo(Thread& thread, Unpickler& self, Value memo) {
    if (!memo.is<Dict>())
        return thread.raise(Exc::TypeError, "memo must be a dictionary");
    self.memo = memo.as<Dict>();
    return {};
}

constexpr MethodDef methods[] = {
    method<"load(self, /)", unpickler_load>("Reads the next pickle, and gives its object.")};
constexpr PropertyDef properties[] = {
    writable_field<&Unpickler::persistent_load>("persistent_load"),
    writable_field<&Unpickler::global_finder>("find_global"),
    property<[](Thread&, Unpickler& self) { return self.memo; }, set_memo>("memo"),
};
constinit const TypeSpec Unpickler::spec{.name = "cPickle.Unpickler",
                                         .doc = "Reads pickles.",
                                         .layout = &layout_of<Unpickler>,
                                         .methods = methods,
                                         .properties = properties};

Result<Owned> load(Thread& thread, Value file) { return unpickler_load(thread, *TRY(make_unpickler(thread, file))); }

Result<Owned> loads(Thread& thread, Value pickle) {
    if (!is_str(pickle))
        return thread.raise(Exc::TypeError, "loads() argument 1 must be string, not {}", TypeName{pickle});
    return Reader{thread, *TRY(make_unpickler(thread, {})), pickle.as<Str>().bytes()}.load();
}

constexpr MethodDef functions[] = {
    method<"Unpickler(file, /)", make_unpickler>("Gives an object that reads pickles from a file."),
    method<"load(file, /)", load>("Reads a pickle from a file, and gives its object."),
    method<"loads(string, /)", loads>("Gives the object of a pickle."),
};

}  // namespace

Result<Owned> find_global(Thread& thread, Value module_name, Value name) {
    return import_attr(thread, TRY(str_of(thread, module_name))->bytes(), TRY(str_of(thread, name))->bytes());
}

Result<void> add_reader(Thread& thread, Module& module) { return add_functions(thread, module, functions); }

}  // namespace pycore::python2::pickling
