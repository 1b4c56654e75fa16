// cPickle's Pickler, dump() and dumps(), and the module itself.
#include <bit>

#include "pickling.h"
#include "pycore/codecs.h"

namespace pycore::python2 {
namespace pickling {
namespace {

constexpr size_t batch_size = 1000;

struct Pickler : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(write, chunks, memo, persistent_id, instance_persistent_id); }

    Owned write;
    Ref<List> chunks;  // What a pickler with no file has written.
    Ref<Dict> memo;    // From an object's id to its number and itself.
    Owned persistent_id;
    Owned instance_persistent_id;
    Owned fast = Value::small_int(0);  // If true, nothing is remembered.
    int protocol = 0;
};

class Writer {
public:
    Writer(Thread& thread, Pickler& pickler) : thread_{thread}, pickler_{pickler}, output_{thread} {}

    Result<Ref<Str>> pickle(Value value) {
        is_fast_ = TRY(is_true(thread_, pickler_.fast.or_none()));
        if (pickler_.protocol >= 2)
            TRY(put(Protocol, static_cast<uint8_t>(pickler_.protocol)));
        TRY(save(value));
        TRY(put(Stop));
        return bytes_to_str(thread_, output_.view());
    }

private:
    bool is_binary() const { return pickler_.protocol > 0; }
    Type& error() const { return *thread_.state<Errors>().pickling; }

    Result<void> put(Opcode opcode) { return output_.append(static_cast<char>(opcode)); }
    template <class Number>
    Result<void> put(Opcode opcode, Number number) {
        TRY(put(opcode));
        return output_.append(std::string_view{reinterpret_cast<const char*>(&number), sizeof number});
    }
    Result<void> put_line(std::string_view text) {
        TRY(output_.append(text));
        return output_.append('\n');
    }
    Result<void> put_text(Opcode opcode, std::string_view text) {
        TRY(put(opcode));
        return put_line(text);
    }
    Result<void> put_sized(Opcode short_form, Opcode long_form, std::string_view bytes) {
        if (bytes.size() > INT32_MAX)
            return thread_.raise(Exc::OverflowError, "cannot pickle more than 2 GiB in one piece");
        TRY(bytes.size() < 256 && short_form != long_form ? put(short_form, static_cast<uint8_t>(bytes.size()))
                                                          : put(long_form, static_cast<int32_t>(bytes.size())));
        return output_.append(bytes);
    }
    Result<void> put_number(Opcode text_form, Opcode short_form, Opcode long_form, Index number) {
        if (!is_binary())
            return put_text(text_form, std::to_string(number));
        return number < 256 ? put(short_form, static_cast<uint8_t>(number))
                            : put(long_form, static_cast<int32_t>(number));
    }

    static Value key_of(Value value) { return Value::small_int(static_cast<int64_t>(value.bits())); }
    Result<bool> is_remembered(Value value) {
        return static_cast<bool>(TRY(pickler_.memo->get(thread_, key_of(value))));
    }

    Result<void> remember(Value value) {
        if (is_fast_)
            return {};
        Index number = pickler_.memo->length() + 1;
        TRY(pickler_.memo->set(thread_, key_of(value), pack(thread_, number, value)));
        return put_number(TextPut, Put1, Put4, number);
    }

    Result<void> recall(Value value) {
        Owned entry = TRY(get_item(thread_, pickler_.memo, key_of(value)));
        return put_number(TextGet, Get1, Get4,
                          TRY(to_index(thread_, TRY(get_item(thread_, entry, Value::small_int(0))))));
    }

    Result<void> save_int(int64_t number) {
        if (!is_binary() || number != static_cast<int32_t>(number))
            return put_text(TextInt, std::to_string(number));
        if (number >= 0 && number < 0x10000)
            return number < 0x100 ? put(Int1, static_cast<uint8_t>(number)) : put(Int2, static_cast<uint16_t>(number));
        return put(Int4, static_cast<int32_t>(number));
    }

    Result<void> save_long(Value number) {
        if (pickler_.protocol < 2)
            return put_text(TextLong, TRY(repr_of(thread_, number))->bytes());
        std::string bytes(int_sign(number) == 0 ? 0 : int_bit_length(number) / 8 + 1, '\0');
        TRY(int_to_bytes(thread_, number, bytes, true, true));
        if (bytes.size() > 1 && bytes.back() == '\xff' && (bytes[bytes.size() - 2] & 0x80))
            bytes.pop_back();
        return put_sized(Long1, Long4, bytes);
    }

    Result<void> save_float(double number) {
        if (is_binary())
            return put(BinaryFloat, __builtin_bswap64(std::bit_cast<uint64_t>(number)));
        return put_text(TextFloat, TRY(format(thread_, make_float(thread_, number), thread_.name<".17g">()))->bytes());
    }

    Result<void> save_string(const Str& text) {
        if (is_str(text))
            return is_binary() ? put_sized(String1, String4, text.bytes())
                               : put_text(TextString, TRY(repr_of(thread_, text))->bytes());
        if (is_binary())
            return put_sized(Unicode4, Unicode4, TRY(encode(thread_, text, "utf-8", "surrogatepass"))->view());
        TRY(put(TextUnicode));
        for (Index position = 0; position < text.length(); ++position) {
            CodePoint character = text[position];
            char escape[16];
            if (character < 256 &&
                std::string_view{"\\\n\r\0\x1a", 5}.find(static_cast<char>(character)) == std::string_view::npos) {
                TRY(output_.append(static_cast<char>(character)));
            } else {
                std::snprintf(escape, sizeof escape, character > 0xffff ? "\\U%08x" : "\\u%04x", unsigned{character});
                TRY(output_.append(escape));
            }
        }
        return output_.append('\n');
    }

    Result<void> save_tuple(const Tuple& tuple, bool is_shared) {
        Index size = tuple.length();
        if (size == 0 && is_binary())
            return put(EmptyTuple);
        bool is_marked = size > 3 || pickler_.protocol < 2;
        if (is_marked)
            TRY(put(Mark));
        for (Value item : tuple)
            TRY(save(item, !item.is_object() || item.object().refcount > 1));
        if (size > 0 && TRY(is_remembered(tuple))) {
            // It contains itself, and so has been made on the way.
            for (Index count = is_marked && is_binary() ? 1 : size + is_marked; count > 0; --count)
                TRY(put(is_marked && is_binary() ? PopMark : Pop));
            return recall(tuple);
        }
        TRY(put(is_marked ? MarkedTuple : static_cast<Opcode>(Tuple1 + size - 1)));
        return size > 0 && is_shared ? remember(tuple) : Result<void>{};
    }

    Result<void> save_member(Value member, bool is_pair) {
        if (!is_pair)
            return save(member);
        if (!member.is<Tuple>() || member.as<Tuple>().length() != 2)
            return thread_.raise(Exc::TypeError, "dict items iterator must return 2-tuples");
        TRY(save(member.as<Tuple>()[0]));
        return save(member.as<Tuple>()[1]);
    }

    Result<void> save_members(Value iterable, bool are_pairs) {
        Owned iterator = TRY(get_iterator(thread_, iterable));
        for (size_t limit = is_binary() ? batch_size : 1;;) {
            std::vector<Owned> batch;
            while (Owned member = batch.size() < limit ? TRY(next_item(thread_, iterator)) : Owned{})
                batch.push_back(std::move(member));
            if (batch.empty())
                return {};
            if (batch.size() > 1)
                TRY(put(Mark));
            for (const Owned& member : batch)
                TRY(save_member(member, are_pairs));
            TRY(put(batch.size() > 1 ? (are_pairs ? SetItems : Appends) : (are_pairs ? SetItem : Append)));
            TRY(thread_.poll());
        }
    }

    Result<void> save_container(Value container, bool is_shared) {
        bool is_dict = container.is<Dict>();
        if (!is_binary())
            TRY(put(Mark));
        TRY(put(is_binary() ? (is_dict ? EmptyDict : EmptyList) : (is_dict ? MarkedDict : MarkedList)));
        if (is_shared || TRY(length(thread_, container)) > 0)
            TRY(remember(container));
        return save_members(is_dict ? TRY(call_method(thread_, container, "iteritems")) : Owned{container}, is_dict);
    }

    Result<Owned> module_of(Value object, Value name) {
        if (Owned module = TRY(find_attr(thread_, object, thread_.name<"__module__">())); module && !module.is_none())
            return module;
        Ref<Dict> modules = TRY(loaded_modules(thread_).copy(thread_));
        for (size_t at = 0; DictEntry* entry = modules->next(at);) {
            bool is_main = entry->key.is<Str>() && entry->key.as<Str>().equals("__main__");
            if (!is_main && name.is<Str>() &&
                TRY(find_attr(thread_, entry->value, *intern(thread_, name.as<Str>()))) == object)
                return entry->key;
        }
        return thread_.name<"__main__">();
    }

    Result<void> put_names(Opcode opcode, Value module, Value name) {
        TRY(put_text(opcode, TRY(str_of(thread_, module))->bytes()));
        return put_line(TRY(str_of(thread_, name))->bytes());
    }

    Result<void> save_global(Value object, Value given_name = {}) {
        Owned name = given_name ? Owned{given_name} : TRY(get_attr(thread_, object, thread_.name<"__name__">()));
        Owned module = TRY(module_of(object, name));
        Result<Owned> found = find_global(thread_, module, name);
        if (found.failed() && thread_.exception_is(Exc::ImportError))
            return thread_.raise(error(), "Can't pickle {}: import of module {} failed", StrOf{object}, StrOf{module});
        if (found.failed() || found.value() != object)
            return thread_.raise(error(),
                                 found.failed() ? "Can't pickle {}: attribute lookup {}.{} failed"
                                                : "Can't pickle {}: it's not the same object as {}.{}",
                                 StrOf{object}, StrOf{module}, StrOf{name});
        if (pickler_.protocol >= 2) {
            Owned registry = TRY(import_attr(thread_, "copy_reg", "_extension_registry"));
            if (Owned listed = TRY(find_item(thread_, registry, pack(thread_, module, name)))) {
                auto code = TRY(convert<int32_t>(thread_, listed, {}));
                return code < 0x100     ? put(Extension1, static_cast<uint8_t>(code))
                       : code < 0x10000 ? put(Extension2, static_cast<uint16_t>(code))
                                        : put(Extension4, code);
            }
        }
        TRY(put_names(Global, module, name));
        return remember(object);
    }

    Result<void> save_state(Value state) {
        TRY(save(state));
        return put(Build);
    }

    Result<void> save_instance(Value instance) {
        Owned cls = TRY(get_attr(thread_, instance, thread_.name<"__class__">()));
        TRY(put(Mark));
        if (is_binary())
            TRY(save(cls));
        if (Owned arguments = TRY(find_attr(thread_, instance, thread_.name<"__getinitargs__">()))) {
            for (Ref<Tuple> given = TRY(Tuple::from_iterable(thread_, TRY(call(thread_, arguments))));
                 Value each : *given)
                TRY(save(each));
        }
        Owned name = TRY(get_attr(thread_, cls, thread_.name<"__name__">()));
        TRY(is_binary() ? put(Instance) : put_names(TextInstance, TRY(module_of(cls, name)), name));
        Owned get_state = TRY(find_attr(thread_, instance, thread_.name<"__getstate__">()));
        Owned state =
            TRY(get_state ? call(thread_, get_state) : get_attr(thread_, instance, thread_.name<"__dict__">()));
        TRY(remember(instance));
        return save_state(state);
    }

    Result<void> save_construction(Value object, Value callable, const Tuple& arguments) {
        Owned name = pickler_.protocol >= 2 ? TRY(find_attr(thread_, callable, thread_.name<"__name__">())) : Owned{};
        if (!name.is<Str>() || !name.as<Str>().equals("__newobj__")) {
            TRY(save(callable));
            TRY(save(arguments, arguments.refcount > 1));
            return put(Reduce);
        }
        if (arguments.length() == 0)
            return thread_.raise(error(), "__newobj__ arglist is empty");
        if (!TRY(find_attr(thread_, arguments[0], thread_.name<"__new__">())))
            return thread_.raise(error(), "args[0] from __newobj__ arglist has no __new__");
        if (TRY(get_attr(thread_, object, thread_.name<"__class__">())) != arguments[0])
            return thread_.raise(error(), "args[0] from __newobj__ args has the wrong class");
        TRY(save(arguments[0]));
        TRY(save(TRY(Tuple::from(thread_, arguments.values().subspan(1))), false));
        return put(NewObject);
    }

    Result<void> save_reduced(Value object) {
        Owned table = TRY(import_attr(thread_, "copy_reg", "dispatch_table"));
        Owned reducer = TRY(find_item(thread_, table, type_of(thread_, object)));
        Owned reduced;
        if (reducer)
            reduced = TRY(call(thread_, reducer, object));
        else if (object.is<Type>())
            return save_global(object);
        else if ((reducer = TRY(find_attr(thread_, object, thread_.name<"__reduce_ex__">()))))
            reduced = TRY(call(thread_, reducer, Value::small_int(pickler_.protocol)));
        else
            reduced = TRY(call(thread_, reducer = TRY(get_attr(thread_, object, thread_.name<"__reduce__">()))));
        if (is_str(reduced))
            return save_global(object, reduced);
        if (!reduced.is<Tuple>())
            return thread_.raise(error(), "Value returned by {} must be string or tuple", StrOf{reducer});
        Values parts = items_of(reduced);
        if (parts.size() < 2 || parts.size() > 5)
            return thread_.raise(error(), "tuple returned by {} must contain 2 through 5 elements", StrOf{reducer});
        if (!parts[1].is<Tuple>())
            return thread_.raise(error(), "Second element of tuple returned by {} must be a tuple", StrOf{reducer});
        auto has = [&](size_t part) { return part < parts.size() && !parts[part].is_none(); };
        for (size_t part : {3, 4}) {
            if (has(part) && !type_of(thread_, parts[part]).slots.next)
                return thread_.raise(error(), "{} element of tuple returned by {} must be an iterator, not {}",
                                     part == 3 ? "Fourth" : "Fifth", StrOf{reducer}, TypeName{parts[part]});
        }
        TRY(save_construction(object, parts[0], parts[1].as<Tuple>()));
        if (TRY(is_remembered(object))) {
            TRY(put(Pop));
            TRY(recall(object));
        } else {
            TRY(remember(object));
        }
        for (size_t part : {3, 4}) {
            if (has(part))
                TRY(save_members(parts[part], part == 4));
        }
        return has(2) ? save_state(parts[2]) : Result<void>{};
    }

    // Gives false if the hook leaves the object to be pickled.
    Result<bool> save_persistent(Owned hook, Value object) {
        Owned id = !hook || hook.is_none() ? Owned{None} : TRY(call(thread_, hook, object));
        if (id.is_none())
            return false;
        if (!is_binary() && !is_str(id))
            return thread_.raise(error(), "persistent id must be string");
        if (is_binary())
            TRY(save_plainly(id, true));
        TRY(is_binary() ? put(Persistent) : put_text(TextPersistent, id.as<Str>().bytes()));
        return true;
    }

    // What nothing else refers to need not be remembered.
    Result<void> save(Value value, bool is_shared = true) {
        return TRY(save_persistent(pickler_.persistent_id, value)) ? Result<void>{} : save_plainly(value, is_shared);
    }

    Result<void> save_plainly(Value value, bool is_shared) {
        TRY(thread_.check_stack(" while pickling an object"));
        const Type& type = type_of(thread_, value);
        if (value.is_none())
            return put(NoneValue);
        if (value.is_bool())
            return pickler_.protocol >= 2 ? put(value.as_bool() ? TrueValue : FalseValue)
                                          : put_text(TextInt, value.as_bool() ? "01" : "00");
        if (&type == &thread_.type(Kind::Int))
            return save_int(static_cast<int64_t>(int_low_bits(value)));
        if (&type == &long_type(thread_))
            return save_long(value);
        if (is_exact_float(value))
            return save_float(float_value(value));
        if (value.is_object() && TRY(is_remembered(value)))
            return recall(value);
        if (value.is_exact<Str>() || &type == &unicode_type(thread_)) {
            TRY(save_string(value.as<Str>()));
            return is_shared && value.as<Str>().length() > 1 ? remember(value) : Result<void>{};
        }
        if (value.is_exact<Tuple>())
            return save_tuple(value.as<Tuple>(), is_shared);
        if (value.is_exact<List>() || value.is_exact<Dict>())
            return save_container(value, is_shared);
        if (is_classic_instance(value))
            return save_instance(value);
        if (value.is_exact<Type>() || is_classic_class(value) || value.is<Function>() ||
            value.has_kind(Kind::NativeFunction))
            return save_global(value);
        return TRY(save_persistent(pickler_.instance_persistent_id, value)) ? Result<void>{} : save_reduced(value);
    }

    Thread& thread_;
    Pickler& pickler_;
    BytesBuilder output_;
    bool is_fast_ = false;
};

// With an int for its file, a pickler keeps what it writes.
Result<Ref<Pickler>> make_pickler(Thread& thread, Value file, int protocol) {
    Ref<Pickler> pickler = make<Pickler>(thread);
    pickler->memo = make<Dict>(thread);
    if (is_int(file)) {
        protocol = TRY(convert<int>(thread, file, {}));
        pickler->chunks = make<List>(thread);
    } else if (!(pickler->write = TRY(find_attr(thread, file, thread.name<"write">())))) {
        return thread.raise(Exc::TypeError, "argument must have 'write' attribute");
    }
    if (protocol > highest_protocol)
        return thread.raise(Exc::ValueError, "pickle protocol {} asked for; the highest available protocol is {}",
                            protocol, highest_protocol);
    pickler->protocol = protocol < 0 ? highest_protocol : protocol;
    return pickler;
}

Result<Ref<Pickler>> pickler_dump(Thread& thread, Pickler& self, Value value) {
    Ref<Str> pickle = TRY(Writer{thread, self}.pickle(value));
    if (self.chunks)
        TRY(self.chunks->append(thread, pickle));
    else
        TRY(call(thread, self.write, pickle));
    return self;
}

Result<Ref<Str>> pickler_value(Thread& thread, Pickler& self, bool clears) {
    if (!self.chunks)
        return thread.raise(*thread.state<Errors>().pickling, "Attempt to getvalue() a non-list-based pickler");
    Ref<Str> all = TRY(join(thread, *thread.builtins.empty_str, self.chunks->values()));
    if (clears) {
        self.chunks->clear();
        self.memo->clear();
    }
    return all;
}

Result<void> set_memo(Thread& thread, Pickler& self, Value memo) {
    if (!memo.is<Dict>())
        return thread.raise(Exc::TypeError, "memo must be a dictionary");
    self.memo = memo.as<Dict>();
    return {};
}

constexpr MethodDef methods[] = {
    method<"dump(self, obj, /)", pickler_dump>("Writes an object's pickle."),
    method<"clear_memo(self, /)", [](Thread&, Pickler& self) { self.memo->clear(); }>("Forgets what has been written."),
    method<"getvalue(self, clear=True, /)", pickler_value>("Gives what a pickler with no file has written."),
};
constexpr PropertyDef properties[] = {
    writable_field<&Pickler::persistent_id>("persistent_id"),
    writable_field<&Pickler::instance_persistent_id>("inst_persistent_id"),
    writable_field<&Pickler::fast>("fast"),
    property<[](Thread&, Pickler& self) { return self.memo; }, set_memo>("memo"),
    property<[](Thread&, Pickler& self) { return int{self.protocol > 0}; }>("binary"),
};
constinit const TypeSpec Pickler::spec{.name = "cPickle.Pickler",
                                       .doc = "Writes pickles.",
                                       .layout = &layout_of<Pickler>,
                                       .methods = methods,
                                       .properties = properties};

Result<void> dump(Thread& thread, Value value, Value file, int protocol) {
    TRY(pickler_dump(thread, *TRY(make_pickler(thread, file, protocol)), value));
    return {};
}

Result<Ref<Str>> dumps(Thread& thread, Value value, int protocol) {
    return Writer{thread, *TRY(make_pickler(thread, Value::small_int(protocol), 0))}.pickle(value);
}

constexpr MethodDef functions[] = {
    method<"Pickler(file=0, protocol=0)", make_pickler>("Gives an object that writes pickles to a file."),
    method<"dump(obj, file, protocol=0)", dump>("Writes an object's pickle to a file."),
    method<"dumps(obj, protocol=0)", dumps>("Gives an object's pickle."),
};

Result<void> initialize(Thread& thread, Module& module) {
    auto add_error = [&](const char* name, Type& base) -> Result<Ref<Type>> {
        Ref<Type> type = TRY(make_class(thread, name, base));
        TRY(module.add_type(thread, *type));
        return type;
    };
    auto& errors = thread.state<Errors>();
    Ref<Type> base = TRY(add_error("cPickle.PickleError", thread.type(Exc::Exception)));
    errors.pickling = TRY(add_error("cPickle.PicklingError", *base));
    errors.unpickling = TRY(add_error("cPickle.UnpicklingError", *base));
    errors.bad_get = TRY(add_error("cPickle.BadPickleGet", *errors.unpickling));
    TRY(add_error("cPickle.UnpickleableError", *errors.pickling));
    TRY(module.add(thread, "HIGHEST_PROTOCOL", Value::small_int(highest_protocol)));
    TRY(module.add(thread, "format_version", thread.name<"2.0">()));
    return add_reader(thread, module);
}

}  // namespace
}  // namespace pickling

constinit const ModuleSpec pickle_module{.name = "cPickle",
                                         .doc = "Turns objects into strings and back.",
                                         .functions = pickling::functions,
                                         .initialize = pickling::initialize};

}  // namespace pycore::python2
