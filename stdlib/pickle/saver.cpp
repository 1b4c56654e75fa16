#include "saver.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "pycore/hex.h"

namespace pycore::pickle {
namespace {

Value identity_key(Value object) { return Value::small_int(static_cast<int64_t>(object.bits() >> 2)); }
Hash identity_hash(Value object) { return static_cast<Hash>(object.bits() >> 4); }

// Protocol 0's form of a string: Latin-1 on one line, with escapes for the rest.
Result<void> escape_text(BytesBuilder& line, const Str& text) {
    for (Index at = 0; at < text.size; ++at) {
        CodePoint code = text[at];
        if (code < 0x100 && code != '\\' && code != 0 && code != '\n' && code != '\r' && code != 0x1a) {
            TRY(line.append(static_cast<char>(code)));
            continue;
        }
        TRY(line.append(code < 0x10000 ? "\\u" : "\\U"));
        for (int shift = code < 0x10000 ? 12 : 28; shift >= 0; shift -= 4)
            TRY(line.append(hex_digits[code >> shift & 15]));
    }
    return {};
}

}  // namespace

Index SavedObjects::find(Thread& thread, Value object) const {
    const DictEntry* entry = numbers_->find(thread, identity_key(object), identity_hash(object)).take();
    return entry ? entry->value.as_small_int() : -1;
}

Result<void> SavedObjects::add(Thread& thread, Value object, Index number) {
    TRY(objects_->append(thread, object));
    return numbers_->set(thread, identity_key(object), identity_hash(object), Value::small_int(number));
}

void SavedObjects::clear() {
    numbers_->clear();
    objects_->clear();
}

Result<Ref<Dict>> SavedObjects::to_dict(Thread& thread) const {
    Ref<Dict> entries = make<Dict>(thread);
    for (Value object : objects_->values())
        TRY(entries->set(thread, make_int(thread, object.bits()), pack(thread, find(thread, object), object)));
    return entries;
}

Result<Ref<Bytes>> Saver::dump(Value object) {
    if (options_.protocol >= 2)
        TRY(out_.write(Op::Proto, options_.protocol, 1));
    if (options_.protocol >= 4)
        out_.start_framing();
    TRY(save(object));
    TRY(out_.write(Op::Stop));
    TRY(out_.flush());
    return out_.take_bytes();
}

Result<void> Saver::save(Value borrowed) {
    Owned object = borrowed;
    TRY(out_.end_full_frame());
    if (options_.persistent_id) {
        if (Owned id = TRY(call(thread_, options_.persistent_id, object)); !id.is_none())
            return save_persistent_id(id);
    }
    // The caller, this function and the memo would each hold a count on an object that had been saved.
    return save_by_value(object, options_.persistent_id || !object.is_object() || object.object().refcount > 2);
}

Result<void> Saver::save_by_value(Value object, bool may_be_known) {
    if (is_exact_int(object))
        return save_int(object);
    if (is_exact_float(object))
        return save_float(float_value(object));
    if (object.is_none())
        return out_.write(Op::None);
    if (object.is_bool() && options_.protocol < 2)
        return out_.write_line(Op::Int, object.as_bool() ? "01" : "00");
    if (object.is_bool())
        return out_.write(object.as_bool() ? Op::NewTrue : Op::NewFalse);
    if (may_be_known && TRY(recall(object, Op::Pop, 0)))
        return {};
    TRY(thread_.check_stack(" while pickling an object"));
    switch (object.is_object() ? object.object().exact_kind : Kind::Native) {
    case Kind::Str:
        return save_str(object.as<Str>());
    case Kind::Bytes:
        return save_bytes(object, object.as<Bytes>().view());
    case Kind::ByteArray:
        return save_bytearray(object, TRY(Buffer::of(thread_, object)).view());
    case Kind::Tuple:
        return save_tuple(object.as<Tuple>());
    case Kind::List:
        return save_list(object.as<List>());
    case Kind::Dict:
        return save_dict(object.as<Dict>());
    case Kind::Set:
        return save_set(object.as<Set>());
    case Kind::FrozenSet:
        return save_frozenset(object.as<Set>());
    default:
        return object.is<PickleBuffer>() ? save_buffer(object) : save_instance(object);
    }
}

Result<void> Saver::write_numbered(Op text, Op narrow, Op wide, Index number) {
    if (!options_.is_binary)
        return out_.write_line(text, std::to_string(number));
    if (number > UINT32_MAX)
        return cannot_pickle(thread_, "memo id too large for the protocol");
    return number < 256 ? out_.write(narrow, number, 1) : out_.write(wide, number, 4);
}

Result<void> Saver::remember(Value object) {
    if (options_.skips_memo)
        return {};
    Index number = memo_.length();
    TRY(memo_.add(thread_, object, number));
    return options_.protocol >= 4 ? out_.write(Op::Memoize)
                                  : write_numbered(Op::Put, Op::BinPut, Op::LongBinPut, number);
}

// If the object has been saved, refers to it. One that contains itself is saved by saving its parts,
// and `cleanup` then drops the parts that were pushed for it.
Result<bool> Saver::recall(Value object, Op cleanup, Index times) {
    Index number = memo_.find(thread_, object);
    if (number < 0)
        return false;
    for (; times > 0; --times)
        TRY(out_.write(cleanup));
    TRY(write_numbered(Op::Get, Op::BinGet, Op::LongBinGet, number));
    return true;
}

Result<void> Saver::save_persistent_id(Value id) {
    if (options_.is_binary) {
        TRY(save_by_value(id));
        return out_.write(Op::BinPersId);
    }
    Ref<Str> text = TRY(to_str(thread_, id));
    if (!text->is_ascii())
        return cannot_pickle(thread_, "persistent IDs in protocol 0 must be ASCII strings");
    return out_.write_line(Op::PersId, text->bytes());
}

Result<void> Saver::save_int(Value number) {
    if (number.is_small_int() && std::in_range<int32_t>(number.as_small_int())) {
        auto bits = static_cast<uint32_t>(number.as_small_int());
        if (!options_.is_binary)
            return out_.write_line(Op::Int, std::to_string(number.as_small_int()));
        return bits <= 0xff     ? out_.write(Op::BinInt1, bits, 1)
               : bits <= 0xffff ? out_.write(Op::BinInt2, bits, 2)
                                : out_.write(Op::BinInt, bits, 4);
    }
    if (options_.protocol < 2)
        return out_.write_line(Op::Long, TRY(int_to_text(thread_, number)) + "L");
    Owned magnitude = int_sign(number) < 0 ? TRY(int_unary(thread_, UnaryOp::Invert, number)) : Owned{number};
    size_t size = int_bit_length(magnitude) / 8 + 1;
    if (size > INT32_MAX)
        return thread_.raise(Exc::OverflowError, "int too large to pickle");
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread_, static_cast<Index>(size)));
    TRY(int_to_bytes(thread_, number, {bytes->data(), size}, true, true));
    TRY(size < 256 ? out_.write(Op::Long1, size, 1) : out_.write(Op::Long4, size, 4));
    return out_.write(bytes->view());
}

Result<void> Saver::save_float(double number) {
    if (!options_.is_binary)
        return out_.write_line(Op::Float, float_repr(number));
    return out_.write(Op::BinFloat, __builtin_bswap64(std::bit_cast<uint64_t>(number)), 8);
}

Result<void> Saver::save_str(const Str& text) {
    if (!options_.is_binary) {
        BytesBuilder line{thread_};
        TRY(escape_text(line, text));
        TRY(out_.write_line(Op::Unicode, line.view()));
        return remember(text);
    }
    Ref<Bytes> encoded = text.is_ascii() ? nullptr : TRY(encode(thread_, text, "utf-8", "surrogatepass"));
    std::string_view utf8 = encoded ? encoded->view() : text.bytes();
    if (utf8.size() <= 0xff && options_.protocol >= 4)
        TRY(out_.write_counted(Op::ShortBinUnicode, 1, utf8));
    else if (utf8.size() <= UINT32_MAX)
        TRY(out_.write_counted(Op::BinUnicode, 4, utf8, encoded));
    else if (options_.protocol >= 4)
        TRY(out_.write_counted(Op::BinUnicode8, 8, utf8, encoded));
    else
        return thread_.raise(Exc::OverflowError,
                             "serializing a string larger than 4 GiB requires pickle protocol 4 or higher");
    return remember(text);
}

Result<void> Saver::save_bytes(Value object, std::string_view bytes) {
    if (options_.protocol < 3 && bytes.empty())
        return save_call(object, thread_.type<Bytes>(), Tuple::empty(thread_));
    if (options_.protocol < 3) {
        Owned encoder = TRY(import_attr(thread_, "codecs", "encode"));
        return save_call(object, encoder,
                         pack(thread_, TRY(Str::from_latin1(thread_, bytes)), thread_.name<"latin1">()));
    }
    if (bytes.size() <= 0xff)
        TRY(out_.write_counted(Op::ShortBinBytes, 1, bytes));
    else if (bytes.size() <= UINT32_MAX)
        TRY(out_.write_counted(Op::BinBytes, 4, bytes, object));
    else if (options_.protocol >= 4)
        TRY(out_.write_counted(Op::BinBytes8, 8, bytes, object));
    else
        return thread_.raise(Exc::OverflowError,
                             "serializing a bytes object larger than 4 GiB requires pickle protocol 4 or higher");
    return remember(object);
}

Result<void> Saver::save_bytearray(Value object, std::string_view bytes) {
    if (options_.protocol < 5)
        return save_call(object, thread_.type<ByteArray>(),
                         bytes.empty() ? Tuple::empty(thread_) : pack(thread_, TRY(Bytes::from(thread_, bytes))));
    TRY(out_.write_counted(Op::ByteArray8, 8, bytes, object));
    return remember(object);
}

Result<void> Saver::save_buffer(Value object) {
    if (options_.protocol < 5)
        return cannot_pickle(thread_, "PickleBuffer can only be pickled with protocol >= 5");
    Result<Buffer> view = Buffer::of(thread_, object);
    if (view.failed() && thread_.catch_exception(Exc::BufferError))
        return cannot_pickle(thread_, "PickleBuffer can not be pickled when pointing to a non-contiguous buffer");
    Buffer buffer = TRY(std::move(view));
    if (!options_.buffer_callback || TRY(is_true(thread_, TRY(call(thread_, options_.buffer_callback, object)))))
        return buffer.read_only ? save_bytes(object, buffer.view()) : save_bytearray(object, buffer.view());
    TRY(out_.write(Op::NextBuffer));
    return buffer.read_only ? out_.write(Op::ReadOnlyBuffer) : Result<void>{};
}

Result<void> Saver::save_tuple(const Tuple& tuple) {
    if (tuple.size == 0 && options_.protocol > 0)
        return out_.write(Op::EmptyTuple);
    bool is_marked = tuple.size > 3 || options_.protocol < 2;
    if (is_marked)
        TRY(out_.write(Op::Mark));
    for (Value item : tuple)
        TRY(save(item));
    if (TRY(is_marked && options_.is_binary ? recall(tuple, Op::PopMark, 1)
                                            : recall(tuple, Op::Pop, tuple.size + is_marked)))
        return {};
    constexpr Op short_forms[] = {Op::Tuple1, Op::Tuple2, Op::Tuple3};
    TRY(out_.write(is_marked ? Op::Tuple : short_forms[tuple.size - 1]));
    return tuple.size > 0 ? remember(tuple) : Result<void>{};
}

Result<void> Saver::save_list(const List& list) {
    TRY(options_.is_binary ? out_.write(Op::EmptyList) : out_.write(Op::Mark, static_cast<uint8_t>(Op::List), 1));
    TRY(remember(list));
    if (options_.protocol == 0 || list.size == 1)
        return save_batches(TRY(get_iterator(thread_, list)), Op::Append, Op::Appends);
    for (Index at = 0; at < list.size;) {
        TRY(out_.write(Op::Mark));
        for (Index end = at + batch_size; at < end && at < list.size; ++at)
            TRY(save(list[at]));
        TRY(out_.write(Op::Appends));
    }
    return {};
}

Result<void> Saver::save_dict(const Dict& dict) {
    TRY(options_.is_binary ? out_.write(Op::EmptyDict) : out_.write(Op::Mark, static_cast<uint8_t>(Op::Dict), 1));
    TRY(remember(dict));
    if (options_.protocol == 0)
        return save_batches(TRY(get_iterator(thread_, TRY(call_method(thread_, dict, thread_.name<"items">())))),
                            Op::SetItem, Op::SetItems);
    Index size = dict.length();
    size_t position = 0;
    for (Index count = batch_size; size > 0 && count == batch_size;) {
        if (size > 1)
            TRY(out_.write(Op::Mark));
        const DictEntry* next = nullptr;
        for (count = 0; count < std::min(size, batch_size) && (next = dict.next(position)); ++count) {
            Owned value = next->value;
            TRY(save(next->key));
            TRY(save(value));
        }
        TRY(out_.write(size > 1 ? Op::SetItems : Op::SetItem));
        if (dict.length() != size)
            return thread_.raise(Exc::RuntimeError, "dictionary changed size during iteration");
    }
    return {};
}

Result<void> Saver::save_set(const Set& set) {
    if (options_.protocol < 4)
        return save_call(set, thread_.type(Kind::Set), pack(thread_, TRY(List::from_iterable(thread_, set))));
    TRY(out_.write(Op::EmptySet));
    TRY(remember(set));
    Index size = set.size;
    size_t position = 0;
    for (Index count = batch_size; size > 0 && count == batch_size;) {
        TRY(out_.write(Op::Mark));
        const SetEntry* next = nullptr;
        for (count = 0; count < batch_size && (next = set.next(position)); ++count)
            TRY(save(next->key));
        TRY(out_.write(Op::AddItems));
        if (set.size != size)
            return thread_.raise(Exc::RuntimeError, "set changed size during iteration");
    }
    return {};
}

Result<void> Saver::save_frozenset(const Set& set) {
    if (options_.protocol < 4)
        return save_call(set, thread_.type(Kind::FrozenSet), pack(thread_, TRY(List::from_iterable(thread_, set))));
    TRY(out_.write(Op::Mark));
    for (size_t at = 0; const SetEntry* entry = set.next(at);)
        TRY(save(entry->key));
    if (TRY(recall(set, Op::PopMark, 1)))
        return {};
    TRY(out_.write(Op::FrozenSet));
    return remember(set);
}

Result<void> Saver::save_pair(Value pair) {
    if (!pair.is<Tuple>() || pair.as<Tuple>().size != 2)
        return thread_.raise(Exc::TypeError, "dict items iterator must return 2-tuples");
    TRY(save(pair.as<Tuple>()[0]));
    return save(pair.as<Tuple>()[1]);
}

// It looks one item ahead, since a batch of one needs no mark.
Result<void> Saver::save_batches(Value iterator, Op one, Op many) {
    auto save_item = [&](Value item) { return one == Op::SetItem ? save_pair(item) : save(item); };
    while (Owned first = TRY(draw(thread_, iterator))) {
        Owned item = options_.protocol > 0 ? TRY(draw(thread_, iterator)) : Owned{};
        bool is_marked = !item.is_empty();
        if (is_marked)
            TRY(out_.write(Op::Mark));
        TRY(save_item(first));
        Index count = 1;
        for (; item; item = ++count < batch_size ? TRY(draw(thread_, iterator)) : Owned{})
            TRY(save_item(item));
        TRY(out_.write(is_marked ? many : one));
        if (options_.protocol > 0 && count < batch_size)
            break;
        TRY(thread_.poll());
    }
    return {};
}

}  // namespace pycore::pickle
