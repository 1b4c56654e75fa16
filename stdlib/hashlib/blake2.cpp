// _blake2: BLAKE2b and BLAKE2s (RFC 7693). OpenSSL's versions take no parameters for trees, salts or lengths.
#include <algorithm>
#include <bit>
#include <cstring>

#include "hashing.h"

namespace pycore::hashlib {
namespace {

static_assert(std::endian::native == std::endian::little);

// BLAKE2s uses the upper half of each.
constexpr uint64_t initial_words[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                                       0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

// The order in which each round takes the words of a block, as hexadecimal digits.
constexpr uint64_t schedule[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                   0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                   0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

template <class Word>
struct Blake2State {
    static constexpr bool is_wide = sizeof(Word) == 8;
    static constexpr int block_size = 16 * sizeof(Word);
    static constexpr int largest_digest = 8 * sizeof(Word);
    static constexpr int salt_size = 2 * sizeof(Word);

    static Word initial(int position) { return static_cast<Word>(initial_words[position] >> (is_wide ? 0 : 32)); }

    void compress(bool is_last) {
        constexpr std::array rotations = is_wide ? std::array{32, 24, 16, 63} : std::array{16, 12, 8, 7};
        Word work[16];
        for (int position = 0; position < 8; ++position) {
            work[position] = chain[position];
            work[position + 8] = initial(position);
        }
        total += filled;
        work[12] ^= static_cast<Word>(total);
        work[13] ^= is_wide ? 0 : static_cast<Word>(total >> 32);
        work[14] ^= -Word{is_last};
        work[15] ^= -Word{is_last && is_last_node};
#pragma unroll
        for (int round = 0; round < (is_wide ? 12 : 10); ++round) {
            // Each column and then each diagonal is mixed, in two halves.
#pragma unroll
            for (int step = 0; step < 16; ++step) {
                int lane = step / 2 % 4, slant = step / 8, half = step % 2;
                Word& a = work[lane];
                Word& b = work[4 + (lane + slant) % 4];
                Word& c = work[8 + (lane + 2 * slant) % 4];
                Word& d = work[12 + (lane + 3 * slant) % 4];
                a += b + block[schedule[round % 10] >> (60 - 4 * step) & 15];
                d = std::rotr(d ^ a, rotations[2 * half]);
                c += d;
                b = std::rotr(b ^ c, rotations[2 * half + 1]);
            }
        }
        for (int position = 0; position < 8; ++position)
            chain[position] ^= work[position] ^ work[position + 8];
        filled = 0;
    }

    char* unfilled() { return reinterpret_cast<char*>(block) + filled; }

    Word chain[8]{};
    Word block[16]{};
    size_t filled = 0;
    uint64_t total = 0;
    int digest_size = 0;
    bool is_last_node = false;
};

template <class Word>
struct Blake2 : Object {
    using State = Blake2State<Word>;
    static const TypeSpec spec;

    // A full block waits, because the last is treated differently.
    void absorb(std::string_view bytes) {
        while (!bytes.empty()) {
            if (state.filled == State::block_size)
                state.compress(false);
            size_t copied = bytes.copy(state.unfilled(), State::block_size - state.filled);
            state.filled += copied;
            bytes.remove_prefix(copied);
        }
    }
    Result<Ref<Bytes>> finish(Thread& thread) const {
        State last = state;
        std::memset(last.unfilled(), 0, State::block_size - last.filled);
        last.compress(true);
        return Bytes::from(thread, {reinterpret_cast<const char*>(last.chain), static_cast<size_t>(last.digest_size)});
    }

    State state;
    std::mutex mutex;
};

// Lays out the parameters, which are mixed into the initial state.
class ParameterBlock {
public:
    ParameterBlock(Thread& thread, void* start) : thread_{thread}, at_{static_cast<char*>(start)} {}

    Result<void> add_byte(const char* name, int value, int lowest, int highest) {
        if (value < lowest || value > highest)
            return thread_.raise(Exc::ValueError, "{} must be between {} and {}", name, lowest, highest);
        *at_++ = static_cast<char>(value);
        return {};
    }
    Result<void> add_number(const char* name, Value given, size_t size) {
        Owned number = TRY(to_exact_int(thread_, given));
        if (int_sign(number) < 0)
            return thread_.raise(Exc::ValueError, "value must be positive");
        if (int_bit_length(number) > 8 * size)
            return thread_.raise(Exc::OverflowError, "{} is too large", name);
        return int_to_bytes(thread_, number, {std::exchange(at_, at_ + size), size}, true, false);
    }
    Result<void> check_length(const char* name, const Buffer& bytes, Index size) {
        if (bytes.size > size)
            return thread_.raise(Exc::ValueError, "maximum {} length is {} bytes", name, size);
        return {};
    }
    Result<void> add_bytes(const char* name, const Buffer& bytes, Index size) {
        TRY(check_length(name, bytes, size));
        bytes.view().copy(std::exchange(at_, at_ + size), size);
        return {};
    }
    void skip(size_t size) { at_ += size; }

private:
    Thread& thread_;
    char* at_;
};

template <class Word>
Result<Ref<Blake2<Word>>> create(Thread& thread, Type& type, const Message& message, int digest_size, const Buffer& key,
                                 const Buffer& salt, const Buffer& person, int fanout, int depth, Value leaf_size,
                                 Value node_offset, int node_depth, int inner_size, bool is_last_node, bool) {
    using State = Blake2State<Word>;
    Ref<Blake2<Word>> self = make_as<Blake2<Word>>(thread, type);
    State& state = self->state;
    ParameterBlock parameters{thread, state.chain};
    if (digest_size < 1 || digest_size > State::largest_digest)
        return thread.raise(Exc::ValueError, "digest_size must be between 1 and {} bytes", State::largest_digest);
    TRY(parameters.check_length("key", key, State::largest_digest));
    TRY(parameters.add_byte("digest_size", digest_size, 1, State::largest_digest));
    TRY(parameters.add_byte("key", static_cast<int>(key.size), 0, State::largest_digest));
    TRY(parameters.add_byte("fanout", fanout, 0, 255));
    TRY(parameters.add_byte("depth", depth, 1, 255));
    TRY(parameters.add_number("leaf_size", leaf_size, 4));
    TRY(parameters.add_number("node_offset", node_offset, State::is_wide ? 8 : 6));
    TRY(parameters.add_byte("node_depth", node_depth, 0, 255));
    TRY(parameters.add_byte("inner_size", inner_size, 0, State::largest_digest));
    parameters.skip(State::is_wide ? 14 : 0);
    TRY(parameters.add_bytes("salt", salt, State::salt_size));
    TRY(parameters.add_bytes("person", person, State::salt_size));
    for (int position = 0; position < 8; ++position)
        state.chain[position] ^= State::initial(position);
    state.digest_size = digest_size;
    state.is_last_node = is_last_node;
    if (key.view().copy(state.unfilled(), key.size) > 0)
        state.filled = State::block_size;
    update(thread, *self, message);
    return self;
}

template <class Word>
Ref<Blake2<Word>> copy(Thread& thread, Blake2<Word>& self) {
    auto lock = lock_object(thread, self.mutex);
    Ref<Blake2<Word>> twin = make<Blake2<Word>>(thread);
    twin->state = self.state;
    return twin;
}

template <class Word>
const char* name_of(Thread&, Value) {
    return Blake2State<Word>::is_wide ? "blake2b" : "blake2s";
}
template <class Word>
int block_size_of(Thread&, Value) {
    return Blake2State<Word>::block_size;
}
template <class Word>
int digest_size_of(Thread&, Blake2<Word>& self) {
    return self.state.digest_size;
}

#define NEW_SIGNATURE(digest_size)                                                                                  \
    "__new__(cls, data=b'', /, *, digest_size=" #digest_size ", key=b'', salt=b'', person=b'', fanout=1, depth=1, " \
    "leaf_size=0, node_offset=0, node_depth=0, inner_size=0, last_node=False, usedforsecurity=True)"

template <class Word, FixedString NewSignature>
constexpr MethodDef methods[] = {method<NewSignature, create<Word>>("Starts a digest."), update_method<Blake2<Word>>,
                                 digest_method<Blake2<Word>>, hex_digest_method<Blake2<Word>>,
                                 method<"copy(self, /)", copy<Word>>("Gives a copy.")};
template <class Word>
constexpr PropertyDef properties[] = {property<name_of<Word>>("name"), property<block_size_of<Word>>("block_size"),
                                      property<digest_size_of<Word>>("digest_size")};

template <>
constinit const TypeSpec Blake2<uint64_t>::spec{.name = "_blake2.blake2b",
                                                .doc = "A BLAKE2b digest in progress.",
                                                .layout = &layout_of<Blake2<uint64_t>>,
                                                .methods = methods<uint64_t, NEW_SIGNATURE(64)>,
                                                .properties = properties<uint64_t>};
template <>
constinit const TypeSpec Blake2<uint32_t>::spec{.name = "_blake2.blake2s",
                                                .doc = "A BLAKE2s digest in progress.",
                                                .layout = &layout_of<Blake2<uint32_t>>,
                                                .methods = methods<uint32_t, NEW_SIGNATURE(32)>,
                                                .properties = properties<uint32_t>};

template <class Word>
Result<void> add_variant(Thread& thread, Module& module, const std::string& prefix) {
    using State = Blake2State<Word>;
    Type& type = thread.type<Blake2<Word>>();
    for (Module::IntConstant limit : {Module::IntConstant{"SALT_SIZE", State::salt_size},
                                      {"PERSON_SIZE", State::salt_size},
                                      {"MAX_KEY_SIZE", State::largest_digest},
                                      {"MAX_DIGEST_SIZE", State::largest_digest}}) {
        TRY(type.define(thread, limit.name, Value::small_int(limit.value)));
        TRY(module.add(thread, prefix + limit.name, Value::small_int(limit.value)));
    }
    return module.add_type(thread, type);
}

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add(thread, "_GIL_MINSIZE", Value::small_int(long_input)));
    TRY(add_variant<uint64_t>(thread, module, "BLAKE2B_"));
    return add_variant<uint32_t>(thread, module, "BLAKE2S_");
}

constexpr ModuleSpec module{.name = "_blake2", .doc = "The BLAKE2 digests.", .initialize = initialize};

}  // namespace
}  // namespace pycore::hashlib

PYCORE_MODULE(pycore::hashlib::module)
