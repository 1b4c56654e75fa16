// Xbyak, with the conventions of generated code.
//
//   r15             the thread
//   rax, rcx, rdx   scratch within one node, as is xmm15
//   rsp             | spill slots | scratch words | saved registers | return address |
#pragma once

#define XBYAK_NO_EXCEPTION
#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include "../backend.h"

namespace pycore::jit::x64 {

using Xbyak::Reg64;
using Xbyak::Xmm;

inline constexpr Location kept_registers[] = {3, 5, 12, 13, 14};  // Across calls.
inline constexpr Location lost_registers[] = {6, 7, 8, 9, 10, 11};
inline constexpr Location thread_location = 15;
inline constexpr int32_t scratch_offset = slot_count * 8;
inline constexpr int32_t frame_bytes = scratch_offset + scratch_words * 8 + 8;
static_assert(frame_bytes % 16 == 8);

// The low bits of a conditional instruction.
enum class Flag : uint8_t {
    Overflow = 0,
    Below = 2,
    AboveEqual = 3,
    Equal = 4,
    NotEqual = 5,
    BelowEqual = 6,
    Above = 7,
    NoSign = 9,
    Parity = 10,
    Less = 12,
    GreaterEqual = 13,
    LessEqual = 14,
    Greater = 15,
    Always = 16,
};
constexpr Flag opposite(Flag flag) { return static_cast<Flag>(static_cast<unsigned>(flag) ^ 1); }

// Writes to a buffer that is copied into place afterwards. Jumps are known by where they end.
class Assembler : public Xbyak::CodeGenerator {
public:
    explicit Assembler(std::span<std::byte> buffer) : CodeGenerator{buffer.size(), buffer.data()}, buffer_{buffer} {}

    size_t here() const { return getSize(); }
    size_t jump(Flag flag = Flag::Always);
    size_t short_jump(Flag flag);
    void bind(size_t jump, size_t target);
    void bind_short(size_t jump) { buffer_[jump - 1] = static_cast<std::byte>(here() - jump); }
    void jump_outside(const std::byte* target, Flag flag = Flag::Always) { outside_.emplace_back(jump(flag), target); }
    void call_outside(const std::byte* target);
    void call_function(uint64_t address);

    // Goes on at the instruction in rdx, or else jumps to `miss`.
    void dispatch(DispatchTable& table, const std::byte* miss, const std::byte* known_pc = nullptr);

    // Also makes some jumps in other code lead to `entry`. Empty if there is no room.
    std::span<std::byte> install(CodeMemory& memory, std::span<std::byte* const> jumps = {}, size_t entry = 0);

private:
    std::span<std::byte> buffer_;
    std::vector<std::pair<size_t, const std::byte*>> outside_;
};

}  // namespace pycore::jit::x64
