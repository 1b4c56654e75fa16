#include "assembler.h"

#include <cstring>

#include "../offsets.h"

namespace pycore::jit::x64 {

size_t Assembler::jump(Flag flag) {
    if (flag != Flag::Always)
        db(0x0f);
    db(flag == Flag::Always ? 0xe9 : 0x80 + static_cast<int>(flag));
    dd(0);
    return here();
}

size_t Assembler::short_jump(Flag flag) {
    db(flag == Flag::Always ? 0xeb : 0x70 + static_cast<int>(flag));
    db(0);
    return here();
}

void Assembler::bind(size_t jump, size_t target) {
    auto distance = static_cast<int32_t>(target - jump);
    std::memcpy(&buffer_[jump - sizeof distance], &distance, sizeof distance);
}

void Assembler::call_outside(const std::byte* target) {
    db(0xe8);
    dd(0);
    outside_.emplace_back(here(), target);
}

void Assembler::call_function(uint64_t address) {
    mov(rax, address);
    call(rax);
}

void Assembler::dispatch(DispatchTable& table, const std::byte* miss, const std::byte* known_pc) {
    static_assert(sizeof(DispatchTable::Entry) == 2 * InstructionLayout::alignment);
    cmp(byte[r15 + offset_of(&Thread::tier_must_leave)], 0);
    jump_outside(miss, Flag::NotEqual);
    mov(rcx, rdx);
    not_(rcx);
    if (known_pc) {
        mov(rsi, reinterpret_cast<uint64_t>(&table.entry_for(known_pc)));
        cmp(qword[rsi], rcx);
        jump_outside(miss, Flag::NotEqual);
        return jmp(qword[rsi + 8]);
    }
    mov(eax, ecx);
    and_(eax, (DispatchTable::size - 1) * InstructionLayout::alignment);
    mov(rsi, reinterpret_cast<uint64_t>(table.entries));
    cmp(qword[rsi + rax * 2], rcx);
    jump_outside(miss, Flag::NotEqual);
    jmp(qword[rsi + rax * 2 + 8]);
}

std::span<std::byte> Assembler::install(CodeMemory& memory, std::span<std::byte* const> jumps, size_t entry) {
    bool has_failed = Xbyak::GetError() != 0;
    Xbyak::ClearError();
    std::span<std::byte> piece = has_failed ? std::span<std::byte>{} : memory.allocate(here());
    if (piece.empty())
        return {};
    for (auto [jump, target] : outside_)
        bind(jump, target - piece.data());
    std::vector<int32_t> distances(jumps.size());
    std::vector<CodeMemory::Change> changes;
    for (size_t each = 0; each < jumps.size(); ++each) {
        distances[each] = static_cast<int32_t>(piece.data() + entry - jumps[each]);
        changes.push_back({jumps[each] - sizeof(int32_t), std::as_bytes(std::span{&distances[each], 1})});
    }
    changes.push_back({piece.data(), buffer_.first(here())});
    if (memory.write(std::move(changes)))
        return piece;
    memory.free(piece);
    return {};
}

}  // namespace pycore::jit::x64
