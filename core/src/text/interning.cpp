// Interned strings, in a linearly probed table that holds no counts on them.
#include "text/utf8.h"

namespace pycore {
namespace {

class InternTable {
public:
    // Strings outlive the table at shutdown, and must not come looking for it.
    ~InternTable() {
        for (Entry entry : places_) {
            if (entry.text)
                entry.text->spare &= ~Str::interned_bit;
        }
    }

    Str* find(Hash hash, unsigned width, std::string_view bytes) const {
        for (size_t place = home_of(hash); Str* text = places_[place].text; place = after(place)) {
            if (places_[place].hash == static_cast<uint32_t>(hash) && text->width() == width && text->bytes() == bytes)
                return text;
        }
        return nullptr;
    }

    void add(Str& text) {
        if (++count_ > places_.size() / 3 * 2)
            grow();
        text.spare |= Str::interned_bit;
        place({&text, static_cast<uint32_t>(text.hash())});
    }

    void remove(Str& text) {
        size_t hole = home_of(text.cached_hash);
        while (places_[hole].text != &text)
            hole = after(hole);
        // Later strings of the same run move back into the hole, unless that would put them before their home.
        for (size_t place = after(hole); places_[place].text; place = after(place)) {
            if (((place - home_of(places_[place].hash)) & mask_) >= ((place - hole) & mask_)) {
                places_[hole] = places_[place];
                hole = place;
            }
        }
        places_[hole] = {};
        text.spare &= ~Str::interned_bit;
        --count_;
    }

private:
    struct [[gnu::packed]] Entry {
        Str* text;
        uint32_t hash;  // The low half, so that probing and growing touch no string.
    };

    static constexpr size_t size_for_imports = 16384;

    size_t home_of(Hash hash) const { return static_cast<uint32_t>(hash) & mask_; }
    size_t after(size_t place) const { return (place + 1) & mask_; }

    void place(Entry entry) {
        size_t place = home_of(entry.hash);
        while (places_[place].text)
            place = after(place);
        places_[place] = entry;
    }

    void grow() {
        std::vector<Entry> previous =
            std::exchange(places_, std::vector<Entry>(std::max(places_.size() * 2, size_for_imports)));
        mask_ = places_.size() - 1;
        for (Entry entry : previous) {
            if (entry.text)
                place(entry);
        }
    }

    size_t mask_ = 4095;  // Enough for start-up.
    size_t count_ = 0;
    std::vector<Entry> places_ = std::vector<Entry>(mask_ + 1);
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
