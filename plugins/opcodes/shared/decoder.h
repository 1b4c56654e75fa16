// A stack machine's code to the shared opcodes. The stack is as deep at an instruction on every path, so each push and
// pop can be given its register once, here. The code may be damaged: this checks the stack, and the linker the
// operands.
#pragma once

#include "stack_machine.h"

namespace pycore::stack_set {

struct Stored {
    uint8_t number;
    uint32_t argument;
    uint32_t offset;
    int64_t depth = -1;  // On entry. -1 until a path to it is found.
    size_t first = 0;    // What it was decoded to.
    size_t count = 0;
};

// What a shared opcode's operands are taken from, besides the top of the stack.
struct Request {
    uint16_t handler = 0;
    uint32_t pops = 0;
    uint32_t pushes = 0;
    std::initializer_list<uint32_t> borrowed{};  // Registers that are read before the popped ones, and stay.
    uint32_t slot = 0;
    uint32_t second_slot = 0;
    uint32_t immediate = 0;
    uint32_t table_index = 0;  // Of its constant or name.
    uint32_t target = 0;
};

class Decoder {
public:
    Decoder(Thread& thread, const Code& code, DecodedCode& decoded)
        : thread_{thread}, code_{code}, handlers_{thread.state<Handlers>()}, decoded_{decoded},
          cells_{cell_slots(code)} {}

    Result<void> run();

protected:
    ~Decoder() = default;

    // For the set's words that are not exactly one IR instruction. Gives true if it has dealt with the word. Otherwise
    // the request, which it may have changed, is added as the row's operation says.
    virtual bool decode_own(const Stored& stored, Request& request) = 0;

    uint16_t handler_named(std::string_view name) const { return static_cast<uint16_t>(opcode_number(thread_, name)); }
    void add(const Request& request);
    void pop() { add({.handler = handlers_.of_word[PopTop], .pops = 1}); }
    void swap(uint32_t distance);
    void rotate(uint32_t count);  // Moves the top value below the others.
    void copy_top(uint32_t count);
    void run_intrinsic(uint32_t number);
    uint32_t from_top(int64_t distance);  // The register of the n'th value from the top. 0 is where the next push goes.
    uint32_t checked(uint32_t index, size_t limit);
    uint32_t constant_before(int count);  // The position in co_consts of what the n'th word back has loaded.

    Thread& thread_;
    const Code& code_;
    const Handlers& handlers_;

private:
    Raised malformed(const char* why) { return thread_.raise(Exc::ValueError, "malformed code object: {}", why); }
    uint32_t next_offset() const { return words_[at_].offset + encoding.size_of(words_[at_].number); }
    Result<void> read_words();
    Result<void> reach(uint32_t target, int64_t depth);
    void begin(uint16_t handler);
    void add_prologue();
    void copy(uint32_t source) { add({.handler = handlers_.of_word[DupTop], .pushes = 1, .borrowed = {source}}); }
    ir::Instruction meaning_of(const Word& word, uint32_t argument);
    Result<void> decode_overlay(const Stored& stored);
    Result<void> decode_word(const Stored& stored);
    bool decode_common(const Word& word, const Stored& stored, Request& request);
    void decode_by_operation(const ir::Instruction& meaning, Request request);

    DecodedCode& decoded_;
    std::vector<uint32_t> cells_;
    std::vector<Stored> words_;
    std::vector<size_t> pending_;
    size_t at_ = 0;
    int64_t depth_ = 0;
    bool is_out_of_range_ = false;
};

}  // namespace pycore::stack_set
