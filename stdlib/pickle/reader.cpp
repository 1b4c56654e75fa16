#include "reader.h"

namespace pycore::pickle {
namespace {

constexpr size_t peek_size = 131072;

}  // namespace

Result<void> Reader::take_chunk(Value bytes) {
    rest_ = {};
    chunk_ = TRY(Buffer::of(thread_, bytes));
    rest_ = chunk_.view();
    return {};
}

Result<void> Reader::settle() {
    if (!std::exchange(is_peeked_, false))
        return {};
    size_t used = chunk_.view().size() - std::exchange(rest_, {}).size();
    if (used > 0)
        TRY(call(thread_, file_.read, make_int(thread_, used)));
    return {};
}

Result<bool> Reader::fetch_from_file(size_t count) {
    if (!file_.read)
        return false;
    TRY(settle());
    if (!rest_.empty())
        return cannot_unpickle(thread_, "pickle exhausted before end of frame");
    if (file_.peek && count < peek_size) {
        Result<Owned> peeked = call(thread_, file_.peek, make_int(thread_, peek_size));
        if (peeked.failed() && thread_.catch_exception(Exc::NotImplementedError)) {
            file_.peek = Owned{};
        } else {
            TRY(take_chunk(TRY(std::move(peeked))));
            is_peeked_ = count <= rest_.size();
            if (is_peeked_)
                return true;
        }
    }
    TRY(take_chunk(TRY(call(thread_, file_.read, make_int(thread_, count)))));
    return count <= rest_.size();
}

Result<uint64_t> Reader::read_number(size_t width) {
    std::string_view bytes = TRY(read(width));
    uint64_t number = 0;
    while (width-- > 0)
        number = number << 8 | static_cast<uint8_t>(bytes[width]);
    return number;
}

Result<std::string_view> Reader::read_line() {
    size_t end = rest_.find('\n');
    if (end == rest_.npos && file_.readline) {
        TRY(settle());
        TRY(take_chunk(TRY(call(thread_, file_.readline))));
        end = rest_.find('\n');
    }
    if (end == rest_.npos)
        return raise_truncated();
    return TRY(read(end + 1)).substr(0, end);
}

}  // namespace pycore::pickle
