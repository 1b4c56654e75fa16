// Interned strings, in a linearly probed table that holds no counts on them.
#include "text/utf8.h"

namespace pycore {
namespace {

class InternTable {
public:
    // Strings outlive the table at shutdown, and must not come looking for it.
    ~InternTable() {
        for (Str* text : places_) {
            if (text)
                text->spare &= ~Str::interned_bit;
        }
    }

    Str* find(Hash hash, unsigned width, std::string_view bytes) const {
        for (size_t place = home_of(hash); Str* text = places_[place]; place = after(place)) {
            if (text->cached_hash == hash && text->width() == width && text->bytes() == bytes)
                return text;
        }
        return nullptr;
    }

    void add(Str& text) {
        if (++count_ > places_.size() / 2)
            grow();
        text.spare |= Str::interned_bit;
        place(text);
    }

    void remove(Str& text) {
        size_t hole = home_of(text.cached_hash);
        while (places_[hole] != &text)
            hole = after(hole);
        // Later strings of the same run move back into the hole, unless that would put them before their home.
        for (size_t place = after(hole); Str* other = places_[place]; place = after(place)) {
            if (((place - home_of(other->cached_hash)) & mask_) >= ((place - hole) & mask_))
                places_[std::exchange(hole, place)] = other;
        }
        places_[hole] = nullptr;
        text.spare &= ~Str::interned_bit;
        --count_;
    }

private:
    size_t home_of(Hash hash) const { return static_cast<size_t>(hash) & mask_; }
    size_t after(size_t place) const { return (place + 1) & mask_; }

    void place(Str& text) {
        size_t place = home_of(text.hash());
        while (places_[place])
            place = after(place);
        places_[place] = &text;
    }

    void grow() {
        std::vector<Str*> previous = std::exchange(places_, std::vector<Str*>(places_.size() * 2));
        mask_ = places_.size() - 1;
        for (Str* text : previous) {
            if (text)
                place(*text);
        }
    }

    size_t mask_ = 4095;  // Enough for start-up.
    size_t count_ = 0;
    std::vector<Str*> places_ = std::vector<Str*>(mask_ + 1);
};

}  // namespace

Ref<Str> intern(Thread& thread, const Str& text) {
    if (text.is_interned())
        return text;
    auto& table = thread.state<InternTable>();
    if (Str* known = table.find(text.hash(), text.width(), text.bytes()))
        return *known;
    Ref<Str> exact = text;
    if (text.exact_kind != Kind::Str) {
        Result<Ref<Str>> copy = make_str(thread, text);
        if (copy.failed())
            std::abort();  // Out of memory, with no way to say so.
        exact = std::move(copy).take();
    }
    // A string that was made as Bytes does not know whether it is ASCII.
    if (!exact->is_ascii() && exact->width() == 1 && is_all_ascii(exact->bytes()))
        exact->spare |= Str::ascii_bit;
    table.add(*exact);
    return exact;
}

Ref<Str> intern(Thread& thread, std::string_view utf8) {
    if (!is_all_ascii(utf8)) [[unlikely]]
        return intern(thread, *Str::from(thread, utf8));
    auto& table = thread.state<InternTable>();
    Hash hash = hash_bytes(utf8);
    if (Str* known = table.find(hash, 1, utf8))
        return *known;
    Ref<Str> text = Str::from(thread, utf8);
    text->cached_hash = hash;
    table.add(*text);
    return text;
}

void forget_interned(Str& text) {
    if (text.is_interned())
        Thread::current().state<InternTable>().remove(text);
}

}  // namespace pycore
