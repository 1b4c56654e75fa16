// Turns one object into opcodes. It owns all that it uses, so hooks may do anything to the Pickler meanwhile.
#pragma once

#include "writer.h"

namespace pycore::pickle {

// Numbers the objects that have been saved, by identity, and keeps them alive.
class SavedObjects {
public:
    SavedObjects() = default;
    explicit SavedObjects(Thread& thread) : numbers_{make<Dict>(thread)}, objects_{make<List>(thread)} {}
    void trace(Tracer& tracer) { tracer(numbers_, objects_); }

    Index length() const { return numbers_->length(); }
    Index find(Thread& thread, Value object) const;  // Or -1.
    Result<void> add(Thread& thread, Value object, Index number);
    void clear();
    Result<Ref<Dict>> to_dict(Thread& thread) const;  // As Python sees it: {id: (number, object)}

private:
    Ref<Dict> numbers_;
    Ref<List> objects_;
};

struct SaveOptions {
    void trace(Tracer& tracer) { tracer(write, buffer_callback, dispatch_table, persistent_id, reducer_override); }

    int protocol = 0;
    bool is_binary = false;
    bool fix_imports = false;
    bool skips_memo = false;
    Owned write;  // Each of these is empty if absent.
    Owned buffer_callback;
    Owned dispatch_table;
    Owned persistent_id;
    Owned reducer_override;
};

class Saver {
public:
    Saver(Thread& thread, SaveOptions options, SavedObjects memo)
        : thread_{thread}, options_{std::move(options)}, memo_{std::move(memo)}, out_{thread, options_.write} {}

    // Gives the bytes that have not gone to a file.
    Result<Ref<Bytes>> dump(Value object);

private:
    static constexpr Index batch_size = 1000;

    // saver.cpp: the built-in types.
    Result<void> save(Value object);
    Result<void> save_by_value(Value object, bool may_be_known = true);
    Result<void> save_persistent_id(Value id);
    Result<void> save_int(Value number);
    Result<void> save_float(double number);
    Result<void> save_str(const Str& text);
    Result<void> save_bytes(Value object, std::string_view bytes);
    Result<void> save_bytearray(Value object, std::string_view bytes);
    Result<void> save_buffer(Value object);
    Result<void> save_tuple(const Tuple& tuple);
    Result<void> save_list(const List& list);
    Result<void> save_dict(const Dict& dict);
    Result<void> save_set(const Set& set);
    Result<void> save_frozenset(const Set& set);
    Result<void> save_batches(Value iterator, Op one, Op many);
    Result<void> save_pair(Value pair);
    Result<void> write_numbered(Op text, Op narrow, Op wide, Index number);
    Result<void> remember(Value object);
    Result<bool> recall(Value object, Op cleanup, Index times);

    // reduction.cpp: everything else.
    Result<void> save_instance(Value object);
    Result<Owned> reduce(Value object);
    Result<void> save_type(const Type& type);
    Result<void> save_global(Value object, Value name = {});
    Result<bool> save_extension_code(const GlobalName& global);
    Result<void> save_global_by_lines(const GlobalName& global);
    Result<void> save_reduction(Value object, const Tuple& reduction);
    Result<void> save_construction(Value object, Value callable, const Tuple& arguments);
    Result<void> save_new(Value object, const Tuple& arguments);
    Result<void> save_new_with_keywords(const Tuple& arguments);
    Result<void> save_call(Value object, Value callable, Ref<Tuple> arguments);
    Result<void> save_then(std::initializer_list<Value> operands, Op op);

    Thread& thread_;
    SaveOptions options_;
    SavedObjects memo_;
    Writer out_;
};

}  // namespace pycore::pickle
