// The wrapper behind lru_cache. The order of its dict is the order of use, so the first entry is the one to evict.
#include <algorithm>

#include "functools.h"

namespace pycore::functools {
namespace {

struct Cache : Object {
    static const TypeSpec spec;
    static constexpr Index unbounded = -1;

    void trace(Tracer& tracer) { tracer(function, results, info_type, keywords_mark); }

    Owned function;
    Ref<Dict> results;
    Owned info_type;
    Owned keywords_mark;  // In a key, what parts the positional arguments from the keywords.
    Index max_size = unbounded;
    Index hits = 0;
    Index misses = 0;
    bool is_typed = false;
};

Result<Owned> cache_new(Thread& thread, Type& cls, Value function, Value max_size, bool is_typed, Value info_type) {
    if (!is_callable(thread, function))
        return thread.raise(Exc::TypeError, "the first argument must be callable");
    if (!max_size.is_none() && !has_index(thread, max_size))
        return thread.raise(Exc::TypeError, "maxsize should be integer or None");
    Index limit = max_size.is_none() ? Cache::unbounded : std::max<Index>(TRY(to_index(thread, max_size)), 0);
    Owned mark = TRY(call(thread, thread.type(Kind::Object)));
    Ref<Cache> cache = make_as<Cache>(thread, cls);
    cache->function = function;
    cache->results = make<Dict>(thread);
    cache->info_type = info_type;
    cache->keywords_mark = std::move(mark);
    cache->max_size = limit;
    cache->is_typed = is_typed;
    return cache;
}

Result<Owned> make_key(Thread& thread, const Cache& cache, Args args) {
    if (!args.names && !cache.is_typed) [[likely]] {
        if (args.count == 1 && (is_exact_int(args[0]) || args[0].is_exact<Str>()))
            return args[0];
        return Tuple::from(thread, args.positional());
    }
    size_t keyword_count = args.keyword_count();
    Values values{args.values, args.count + keyword_count};
    size_t size = args.count + (args.names ? 1 + 2 * keyword_count : 0) + (cache.is_typed ? values.size() : 0);
    Ref<Tuple> key = TRY(Tuple::with_length(thread, static_cast<Index>(size)));
    Owned* place = std::ranges::copy(args.positional(), key->items()).out;
    if (args.names)
        *place++ = cache.keywords_mark;
    for (size_t at = 0; at < keyword_count; ++at) {
        *place++ = args.keyword_name(at);
        *place++ = args.keyword_value(at);
    }
    if (cache.is_typed) {
        for (Value value : values)
            *place++ = type_of(thread, value);
    }
    return key;
}

Result<void> remember(Thread& thread, Cache& cache, Value key, Hash hash, Value result) {
    Dict& results = *cache.results;
    if (cache.max_size == Cache::unbounded)
        return results.set(thread, key, hash, result);
    // The call itself, or another thread, may have stored it meanwhile.
    if (TRY(results.find(thread, key, hash)))
        return {};
    TRY(results.add_absent(thread, key, hash, result));
    if (results.length() > cache.max_size)
        results.remove(results.entries[results.first_entry]);
    return {};
}

Result<Owned> cache_call(Thread& thread, Value self, Args args) {
    TRY(thread.check_stack(" while calling a Python object"));
    Cache& cache = self.as<Cache>();
    if (cache.max_size == 0) {
        ++cache.misses;
        return call_with(thread, cache.function, args);
    }
    Owned key = TRY(make_key(thread, cache, args));
    Hash hash = TRY(hash_key(thread, key));
    if (DictEntry* entry = TRY(cache.results->find(thread, key, hash))) {
        ++cache.hits;
        Owned result = entry->value;
        if (cache.max_size != Cache::unbounded)
            TRY(cache.results->move_to_back(thread, *entry));
        return result;
    }
    ++cache.misses;
    Owned result = TRY(call_with(thread, cache.function, args));
    TRY(remember(thread, cache, key, hash, result));
    return result;
}

Result<Owned> cache_get(Thread& thread, Value self, Value instance, Value) {
    return instance && !instance.is_none() ? Owned{make<BoundMethod>(thread, self, instance)} : Owned{self};
}

Result<Owned> cache_info(Thread& thread, const Cache& self) {
    Owned limit = self.max_size == Cache::unbounded ? Owned{None} : make_int(thread, self.max_size);
    return call_with(thread, self.info_type,
                     pack(thread, self.hits, self.misses, limit, self.results->length())->values());
}

void cache_clear(Thread&, Cache& self) {
    self.hits = self.misses = 0;
    self.results->clear();
}

Result<Owned> cache_reduce(Thread& thread, Value self) { return get_attr(thread, self, thread.name<"__qualname__">()); }
Value cache_copy(Thread&, Value self) { return self; }
Value cache_deepcopy(Thread&, Value self, Value) { return self; }

constexpr const char* copy_doc = "Gives the wrapper itself, as for a function.";
constexpr MethodDef methods[] = {
    method<"__new__(cls, /, user_function, maxsize, typed, cache_info_type)", cache_new>("Wraps a function."),
    method<"cache_info(self, /)", cache_info>("Gives the hits, the misses, the bound and the size."),
    method<"cache_clear(self, /)", cache_clear>("Forgets the results and the counts."),
    method<"__reduce__(self, /)", cache_reduce>("Gives the name to pickle it by."),
    method<"__copy__(self, /)", cache_copy>(copy_doc),
    method<"__deepcopy__(self, memo, /)", cache_deepcopy>(copy_doc),
};

constinit const TypeSpec Cache::spec{
    .name = "functools._lru_cache_wrapper",
    .doc = "A function that remembers the results that were used most recently.",
    .layout = &layout_of<Cache>,
    .flags = HasDict | WeaklyReferenceable | BindsLikeFunction,
    .methods = methods,
    .slots =
        [](Slots& slots) {
            slots.call = cache_call;
            slots.descriptor_get = cache_get;
        },
};

}  // namespace

Type& cache_type(Thread& thread) { return thread.type<Cache>(); }

}  // namespace pycore::functools
