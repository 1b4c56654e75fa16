#include "loader.h"

#include <algorithm>
#include <bit>

#include "pycore/hex.h"

namespace pycore::pickle {
namespace {

std::string quoted_byte(uint8_t byte) {
    if (byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\')
        return {'\'', static_cast<char>(byte), '\''};
    return {'\'', '\\', 'x', hex_digits[byte >> 4], hex_digits[byte & 15], '\''};
}

}  // namespace

Result<Owned> Loader::load() {
    protocol_ = 0;
    for (;;) {
        if (!TRY(in_.fetch(1)))
            return thread_.raise(Exc::EOFError, "Ran out of input");
        auto op = static_cast<Op>(TRY(in_.read(1))[0]);
        if (op == Op::Stop)
            break;
        TRY(run(op));
        TRY(thread_.poll());
    }
    TRY(in_.settle());
    return pop();
}

Result<void> Loader::require(Index count) {
    if (stack_->size - count < (marks_.empty() ? 0 : marks_.back()))
        return cannot_unpickle(thread_, marks_.empty() ? "unpickling stack underflow" : "unexpected MARK found");
    return {};
}

Result<Value> Loader::top() {
    TRY(require(1));
    return (*stack_)[stack_->size - 1];
}

Result<Owned> Loader::pop() {
    TRY(require(1));
    return stack_->remove_at(stack_->size - 1);
}

// A mark counts as an item.
Result<void> Loader::discard() {
    if (!marks_.empty() && marks_.back() == stack_->size)
        marks_.pop_back();
    else
        TRY(pop());
    return {};
}

Result<Index> Loader::pop_mark() {
    if (marks_.empty())
        return cannot_unpickle(thread_, "could not find MARK");
    Index height = marks_.back();
    marks_.pop_back();
    return height;
}

Result<Ref<Tuple>> Loader::pop_from(Index start) {
    Ref<Tuple> items = TRY(Tuple::with_length(thread_, stack_->size - start));
    std::move(stack_->items() + start, stack_->items() + stack_->size, items->items());
    stack_->size = start;
    return items;
}

Result<Ref<Tuple>> Loader::pop_last(Index count) {
    TRY(require(count));
    return pop_from(stack_->size - count);
}

Result<std::string_view> Loader::read_counted(size_t width, const char* opcode) {
    uint64_t count = TRY(in_.read_number(width));
    if (count > INT64_MAX)
        return thread_.raise(Exc::OverflowError, "{} exceeds system's maximum size of {} bytes", opcode, INT64_MAX);
    return in_.read(count);
}

Result<std::string_view> Loader::read_signed_counted(const char* opcode) {
    uint64_t count = TRY(in_.read_number(4));
    if (count > INT32_MAX)
        return cannot_unpickle(thread_, "{} pickle has negative byte count", opcode);
    return in_.read(count);
}

Result<std::string_view> Loader::read_filled_line() {
    std::string_view line = TRY(in_.read_line());
    if (line.empty())
        return in_.raise_truncated();
    return line;
}

Result<Owned> Loader::read_decimal(int base) {
    std::string_view line = TRY(read_filled_line());
    if (line.ends_with('L'))
        line.remove_suffix(1);
    if (Owned number = TRY(int_from_text(thread_, line, base)))
        return number;
    return thread_.raise(Exc::ValueError, "invalid literal for int() with base {}: {}", base,
                         Repr{Str::from(thread_, line)});
}

Result<Owned> Loader::read_int() {
    std::string_view line = TRY(read_filled_line());
    if (line == "00" || line == "01")
        return Value::boolean(line == "01");
    if (Owned number = TRY(int_from_text(thread_, line, 0)))
        return number;
    return thread_.raise(Exc::ValueError, "could not convert string to int");
}

Result<Owned> Loader::read_float() {
    std::string_view line = TRY(read_filled_line());
    if (double number = 0; float_from_text(line, number))
        return make_float(thread_, number);
    return thread_.raise(Exc::ValueError, "could not convert string to float: {}", Repr{Str::from(thread_, line)});
}

Result<Owned> Loader::decode_old_string(std::string_view bytes) {
    if (options_.encoding == "bytes")
        return Bytes::from(thread_, bytes);
    return decode(thread_, bytes, options_.encoding, options_.errors);
}

Result<Owned> Loader::read_quoted_string() {
    std::string_view line = TRY(in_.read_line());
    if (line.size() < 2 || line.front() != line.back() || (line.front() != '\'' && line.front() != '"'))
        return cannot_unpickle(thread_, "the STRING opcode argument must be quoted");
    Ref<Bytes> escaped = TRY(Bytes::from(thread_, line.substr(1, line.size() - 2)));
    Owned outcome = TRY(call(thread_, TRY(import_attr(thread_, "_codecs", "escape_decode")), escaped));
    return decode_old_string(TRY(Buffer::of(thread_, TRY(get_item(thread_, outcome, Value::small_int(0))))).view());
}

Result<Owned> Loader::next_buffer() {
    if (!options_.buffers)
        return cannot_unpickle(thread_, "pickle stream refers to out-of-band data but no *buffers* argument was given");
    if (Owned buffer = TRY(next_item(thread_, options_.buffers)))
        return buffer;
    return cannot_unpickle(thread_, "not enough out-of-band buffers");
}

Result<Owned> Loader::read_only(Owned buffer) {
    if (TRY(Buffer::of(thread_, buffer, FullBuffer)).read_only)
        return buffer;
    return call_method(thread_, TRY(make_memoryview(thread_, buffer)), "toreadonly");
}

Result<Owned> Loader::recall(Value number) {
    if (Value object = TRY(options_.memo->get(thread_, number)))
        return object;
    return cannot_unpickle(thread_, "Memo value not found at index {}", Repr{number});
}

Result<void> Loader::remember(Value number) {
    Value object = TRY(top());
    if (!number.is_small_int() || number.as_small_int() < 0)
        return thread_.raise(Exc::ValueError,
                             int_sign(number) < 0 ? "negative PUT argument" : "PUT argument is too large");
    return options_.memo->set(thread_, number, object);
}

Result<void> Loader::run(Op op) {
    auto number = [&](size_t width) -> Result<Owned> { return make_int(thread_, TRY(in_.read_number(width))); };
    auto text = [&](size_t width) -> Result<Owned> {
        return decode_utf8(thread_, TRY(read_counted(width, "BINUNICODE")), "surrogatepass");
    };
    auto bytes = [&](size_t width) -> Result<Owned> {
        return Bytes::from(thread_, TRY(read_counted(width, "BINBYTES")));
    };
    switch (op) {
    case Op::Proto:
        protocol_ = static_cast<int>(TRY(in_.read_number(1)));
        if (protocol_ > highest_protocol)
            return thread_.raise(Exc::ValueError, "unsupported pickle protocol: {}", protocol_);
        return {};
    case Op::Frame: {
        uint64_t size = TRY(in_.read_number(8));
        if (size > INT64_MAX)
            return thread_.raise(Exc::OverflowError, "FRAME length exceeds system's maximum of {} bytes", INT64_MAX);
        return TRY(in_.fetch(size)) ? Result<void>{} : in_.raise_truncated();
    }
    case Op::Mark:
        marks_.push_back(stack_->size);
        return {};
    case Op::Pop:
        return discard();
    case Op::PopMark:
        TRY(pop_marked());
        return {};
    case Op::Dup:
        return push(TRY(top()));

    case Op::Get:
        return push(recall(TRY(read_decimal(10))));
    case Op::BinGet:
    case Op::LongBinGet:
        return push(recall(TRY(number(op == Op::BinGet ? 1 : 4))));
    case Op::Put:
        return remember(TRY(read_decimal(10)));
    case Op::BinPut:
    case Op::LongBinPut:
        return remember(TRY(number(op == Op::BinPut ? 1 : 4)));
    case Op::Memoize:
        return remember(Value::small_int(options_.memo->length()));

    case Op::None:
        return push(None);
    case Op::NewTrue:
    case Op::NewFalse:
        return push(Value::boolean(op == Op::NewTrue));
    case Op::Int:
        return push(read_int());
    case Op::Long:
        return push(read_decimal(0));
    case Op::BinInt1:
    case Op::BinInt2:
        return push(number(op == Op::BinInt1 ? 1 : 2));
    case Op::BinInt:
        return push(Value::small_int(static_cast<int32_t>(TRY(in_.read_number(4)))));
    case Op::Long1:
    case Op::Long4:
        return push(int_from_bytes(
            thread_, TRY(op == Op::Long1 ? read_counted(1, "LONG") : read_signed_counted("LONG")), true, true));
    case Op::Float:
        return push(read_float());
    case Op::BinFloat:
        return push(make_float(thread_, std::bit_cast<double>(__builtin_bswap64(TRY(in_.read_number(8))))));

    case Op::String:
        return push(read_quoted_string());
    case Op::ShortBinString:
    case Op::BinString:
        return push(decode_old_string(TRY(read_counted(op == Op::BinString ? 4 : 1, "BINSTRING"))));
    case Op::Unicode:
        return push(decode(thread_, TRY(in_.read_line()), "raw-unicode-escape"));
    case Op::ShortBinUnicode:
        return push(text(1));
    case Op::BinUnicode:
        return push(text(4));
    case Op::BinUnicode8:
        return push(text(8));
    case Op::ShortBinBytes:
        return push(bytes(1));
    case Op::BinBytes:
        return push(bytes(4));
    case Op::BinBytes8:
        return push(bytes(8));
    case Op::ByteArray8:
        return push(ByteArray::from(thread_, TRY(read_counted(8, "BYTEARRAY8"))));
    case Op::NextBuffer:
        return push(next_buffer());
    case Op::ReadOnlyBuffer:
        return push(read_only(TRY(pop())));

    case Op::EmptyTuple:
        return push(Tuple::empty(thread_));
    case Op::Tuple1:
    case Op::Tuple2:
    case Op::Tuple3:
        return push(pop_last(static_cast<int>(op) - static_cast<int>(Op::Tuple1) + 1));
    case Op::Tuple:
        return push(pop_marked());
    case Op::EmptyList:
        return push(make<List>(thread_));
    case Op::List:
        return push(List::from(thread_, TRY(pop_marked())->values()));
    case Op::EmptyDict:
        return push(make<Dict>(thread_));
    case Op::Dict:
        return push(make_dict(*TRY(pop_marked())));
    case Op::EmptySet:
        return push(make<Set>(thread_));
    case Op::FrozenSet:
        return push(Set::from_iterable(thread_, Kind::FrozenSet, TRY(pop_marked())));
    case Op::Append:
        return append_items(*TRY(pop_last(1)));
    case Op::Appends:
        return append_items(*TRY(pop_marked()));
    case Op::SetItem:
        return set_items(*TRY(pop_last(2)));
    case Op::SetItems:
        return set_items(*TRY(pop_marked()));
    case Op::AddItems:
        return add_items(*TRY(pop_marked()));

    case Op::Global:
        return push(read_global("utf-8"));
    case Op::StackGlobal:
        return push(pop_global());
    case Op::Ext1:
    case Op::Ext2:
        return push(find_extension(static_cast<Index>(TRY(in_.read_number(op == Op::Ext1 ? 1 : 2)))));
    case Op::Ext4:
        return push(find_extension(static_cast<int32_t>(TRY(in_.read_number(4)))));
    case Op::PersId:
        return push(read_persistent());
    case Op::BinPersId:
        return push(load_persistent(TRY(pop())));
    case Op::Inst:
        return push(read_instance());
    case Op::Obj:
        return push(pop_instance());
    case Op::NewObj:
    case Op::NewObjEx:
        return push(pop_new(op == Op::NewObjEx));
    case Op::Reduce:
        return push(pop_call());
    case Op::Build:
        return build();
    default:
        return cannot_unpickle(thread_, "invalid load key, {}.", quoted_byte(static_cast<uint8_t>(op)));
    }
}

}  // namespace pycore::pickle
