// The stack machine that runs one pickle. It owns all that it uses, so hooks may do anything to the Unpickler
// meanwhile.
#pragma once

#include "reader.h"

namespace pycore::pickle {

struct LoadOptions {
    void trace(Tracer& tracer) { tracer(buffers, memo); }

    std::string encoding = "ASCII";  // Of Python 2's strings.
    std::string errors = "strict";
    bool fix_imports = false;
    Owned buffers;  // An iterator, or empty.
    Ref<Dict> memo;
};

Result<Owned> find_class(Thread& thread, GlobalName global, int protocol, bool fix_imports);
Raised refuse_persistent_id(Thread& thread);

class Loader {
public:
    // `unpickler`, unless it is empty, supplies find_class() and persistent_load(). `protocol` is set as it is read.
    Loader(Thread& thread, Reader& in, LoadOptions options, Value unpickler, int& protocol)
        : thread_{thread}, in_{in}, options_{std::move(options)}, unpickler_{unpickler}, protocol_{protocol},
          stack_{make<List>(thread)} {}

    Result<Owned> load();

private:
    // loader.cpp: the stack, the memo and plain values.
    Result<void> run(Op op);
    Result<void> push(Result<Owned> value) { return stack_->append(thread_, TRY(std::move(value))); }
    Result<void> require(Index count);
    Result<Value> top();
    Result<Owned> pop();
    Result<void> discard();
    Result<Index> pop_mark();
    Result<Ref<Tuple>> pop_from(Index start);
    Result<Ref<Tuple>> pop_last(Index count);
    Result<Ref<Tuple>> pop_marked() { return pop_from(TRY(pop_mark())); }
    Result<std::string_view> read_counted(size_t width, const char* opcode);
    Result<std::string_view> read_signed_counted(const char* opcode);
    Result<std::string_view> read_filled_line();
    Result<Owned> read_decimal(int base);
    Result<Owned> read_int();
    Result<Owned> read_float();
    Result<Owned> read_quoted_string();
    Result<Owned> decode_old_string(std::string_view bytes);
    Result<Owned> next_buffer();
    Result<Owned> read_only(Owned buffer);
    Result<Owned> recall(Value number);
    Result<void> remember(Value number);

    // building.cpp: containers and instances.
    Result<Owned> make_dict(const Tuple& items);
    Result<void> append_items(const Tuple& items);
    Result<void> set_items(const Tuple& items);
    Result<void> add_items(const Tuple& items);
    Result<Owned> find_global(GlobalName global);
    Result<Owned> read_global(const char* encoding);
    Result<Owned> pop_global();
    Result<Owned> find_extension(Index code);
    Result<Owned> load_persistent(Value id);
    Result<Owned> read_persistent();
    Result<Owned> instantiate(Value cls, Values arguments);
    Result<Owned> read_instance();
    Result<Owned> pop_instance();
    Result<Owned> pop_new(bool has_keywords);
    Result<Owned> pop_call();
    Result<void> build();

    Thread& thread_;
    Reader& in_;
    LoadOptions options_;
    Value unpickler_;
    int& protocol_;
    Ref<List> stack_;
    std::vector<Index> marks_;  // Heights of the stack. Nothing below the last can be popped.
};

}  // namespace pycore::pickle
