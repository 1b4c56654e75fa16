// _random: the Mersenne Twister MT19937, seeded and read so that a seed gives the numbers that it gives in CPython.
// std::mt19937 will not do: its state can be read and set only as text.
#include <sys/random.h>

#include <array>
#include <cerrno>

#include "pycore/api.h"
#include "pycore/arithmetic.h"
#include "pycore/constructors.h"

namespace pycore {
namespace {

class Twister {
public:
    static constexpr size_t size = 624;

    uint32_t next() {
        if (position >= size) [[unlikely]]
            regenerate();
        uint32_t bits = words[position++];
        bits ^= bits >> 11;
        bits ^= bits << 7 & 0x9d2c5680;
        bits ^= bits << 15 & 0xefc60000;
        return bits ^ bits >> 18;
    }

    void seed(std::span<const uint32_t> key) {
        words[0] = 19650218;
        for (size_t at = 1; at < size; ++at)
            words[at] = 1812433253 * spread(words[at - 1]) + at;
        size_t at = 1;
        auto mix = [&](uint32_t multiplier, uint32_t addend) {
            words[at] = (words[at] ^ spread(words[at - 1]) * multiplier) + addend;
            if (++at == size) {
                words[0] = words[size - 1];
                at = 1;
            }
        };
        for (size_t round = 0; round < std::max(size, key.size()); ++round)
            mix(1664525, key[round % key.size()] + round % key.size());
        for (size_t round = 1; round < size; ++round)
            mix(1566083941, -at);
        words[0] = 0x80000000;
        position = size;
    }

    std::array<uint32_t, size> words{};
    size_t position = 0;

private:
    static uint32_t spread(uint32_t word) { return word ^ word >> 30; }

    void regenerate() {
        constexpr size_t reach = 397;
        auto twist = [&](size_t at, size_t following, size_t distant) {
            uint32_t joined = (words[at] & 0x80000000) | (words[following] & 0x7fffffff);
            words[at] = words[distant] ^ joined >> 1 ^ (-(joined & 1) & 0x9908b0df);
        };
        for (size_t at = 0; at < size - reach; ++at)
            twist(at, at + 1, at + reach);
        for (size_t at = size - reach; at < size - 1; ++at)
            twist(at, at + 1, at + reach - size);
        twist(size - 1, 0, reach - 1);
        position = 0;
    }
};

struct Random : Object {
    static const TypeSpec spec;
    Twister twister;
};

Result<void> seed(Thread& thread, Random& self, Value source) {
    if (source.is_none()) {
        std::array<uint32_t, 64> key;  // The most that getrandom() is sure to give at once.
        if (getrandom(key.data(), sizeof key, 0) < 0)
            return raise_os_error(thread, errno);
        self.twister.seed(key);
        return {};
    }
    Owned number = is_int(source) ? Owned{source} : make_int(thread, static_cast<uint64_t>(TRY(hash(thread, source))));
    IntView magnitude{number};
    std::vector<uint32_t> key(std::max<size_t>((magnitude.bit_length() + 31) / 32, 1));
    for (size_t at = 0; at < key.size(); ++at)
        key[at] = static_cast<uint32_t>(magnitude.limb(at / 2) >> at % 2 * 32);
    self.twister.seed(key);
    return {};
}

Result<void> initialize(Thread& thread, Random& self, Args args) {
    if (!overrides(thread, type_of(thread, self), thread.type<Random>(), thread.name<"__init__">()))
        TRY(refuse_keywords(thread, "Random", args));
    if (args.count > 1)
        return thread.raise(Exc::TypeError, "Random() requires 0 or 1 argument");
    return seed(thread, self, args.count ? args[0] : None);
}

double next_float(Thread&, Random& self) {
    uint64_t high = self.twister.next() >> 5;
    return static_cast<double>(high << 26 | self.twister.next() >> 6) * 0x1p-53;
}

// From 1 to 64 bits. The first word drawn is the less significant, and a partial word keeps its high bits.
uint64_t next_bits(Twister& twister, int count) {
    if (count <= 32)
        return twister.next() >> (32 - count);
    uint64_t low = twister.next();
    return low | uint64_t{twister.next() >> (64 - count)} << 32;
}

Result<Owned> next_int(Thread& thread, Random& self, int count) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "number of bits must be non-negative");
    if (count <= 64)
        return make_int(thread, count ? next_bits(self.twister, count) : 0);
    TRY(check_allocation(thread, count / 4));
    std::vector<uint64_t> limbs;
    for (; count > 0; count -= 64)
        limbs.push_back(next_bits(self.twister, std::min(count, 64)));
    return int_from_limbs(thread, limbs, false);
}

Result<Ref<Tuple>> get_state(Thread& thread, Random& self) {
    Ref<Tuple> state = TRY(Tuple::with_length(thread, Twister::size + 1));
    for (size_t at = 0; at <= Twister::size; ++at)
        state->items()[at] = make_int(thread, at < Twister::size ? self.twister.words[at] : self.twister.position);
    return state;
}

Result<void> set_state(Thread& thread, Random& self, Value state) {
    if (!state.is<Tuple>())
        return thread.raise(Exc::TypeError, "state vector must be a tuple");
    Values items = state.as<Tuple>().values();
    if (items.size() != Twister::size + 1)
        return thread.raise(Exc::ValueError, "state vector is the wrong size");
    Twister restored;
    for (size_t at = 0; at < Twister::size; ++at) {
        uint64_t word = 0;
        if (!is_int(items[at]))
            return thread.raise(Exc::TypeError, "an integer is required");
        if (!int_fits(items[at], word))
            return thread.raise(Exc::OverflowError, int_sign(items[at]) < 0
                                                        ? "can't convert negative value to unsigned int"
                                                        : "Python int too large to convert to C unsigned long");
        restored.words[at] = static_cast<uint32_t>(word);
    }
    restored.position = TRY(convert<int64_t>(thread, items.back(), {}));
    if (restored.position > Twister::size)
        return thread.raise(Exc::ValueError, "invalid state");
    self.twister = restored;
    return {};
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Random>>("Makes a generator that is not yet seeded."),
    method<"__init__(self, /, *args, **kwargs)", initialize>("Seeds the generator."),
    method<"random(self, /)", next_float>("Gives a float from 0 up to, but not including, 1."),
    method<"getrandbits(self, k, /)", next_int>("Gives an int of k random bits."),
    method<"seed(self, n=None, /)", seed>("Starts afresh from an int, an object's hash, or the system's entropy."),
    method<"getstate(self, /)", get_state>("Gives the state, as a tuple of ints."),
    method<"setstate(self, state, /)", set_state>("Restores a state that getstate() gave."),
};

constinit const TypeSpec Random::spec{.name = "_random.Random",
                                      .doc = "A generator of pseudo-random numbers.",
                                      .layout = &layout_of<Random>,
                                      .flags = Subclassable,
                                      .methods = methods};

constexpr ModuleSpec random_module{
    .name = "_random",
    .doc = "The generator behind the random module.",
    .initialize = [](Thread& thread, Module& module) { return module.add_type(thread, thread.type<Random>()); }};

}  // namespace

PYCORE_MODULE(random_module)

}  // namespace pycore
