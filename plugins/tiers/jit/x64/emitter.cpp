// Turns a trace into x86-64 code: | float constants | the trace | slow paths | a stub for each exit |
#include <algorithm>
#include <functional>

#include "../offsets.h"
#include "../runtime.h"
#include "allocator.h"

namespace pycore::jit {
namespace {

using namespace x64;
using Xbyak::Address;
using Xbyak::RegExp;

constexpr Location argument_locations[] = {7, 6, 2, 1, 8, 9};
constexpr size_t most_bytes_per_node = 128;

bool fits_immediate(uint64_t bits) { return static_cast<int64_t>(bits) == static_cast<int32_t>(bits); }

Flag flag_for(Condition condition) {
    constexpr Flag flags[] = {Flag::Equal,   Flag::NotEqual, Flag::Less,       Flag::GreaterEqual, Flag::LessEqual,
                              Flag::Greater, Flag::Below,    Flag::AboveEqual, Flag::Equal,        Flag::NotEqual};
    return flags[static_cast<size_t>(condition)];
}

class Emitter : public Assembler {
public:
    Emitter(std::span<std::byte> buffer, Trace& trace, Site& start, const Backend::Routines& routines, Heap& heap,
            DispatchTable& table)
        : Assembler{buffer}, trace_{trace}, start_{start}, routines_{routines}, heap_{heap}, table_{table},
          registers_{*this, trace}, pool_(trace.nodes.size()) {}

    std::optional<Backend::Assembled> assemble(CodeMemory& memory) {
        write_constants();
        for (Id id = 1; id < trace_.nodes.size(); ++id) {
            if (!registers_.is_needed(id) || is_remade(trace_.nodes[id].op) || is_folded_load(id))
                continue;
            registers_.begin(id);
            write(id, trace_.nodes[id]);
            registers_.end(id);
            if (trace_.nodes[id].op == Op::Guard && is_folded_load(trace_.nodes[id].a))
                registers_.end(trace_.nodes[id].a);
        }
        for (const auto& write_slow_path : slow_paths_)
            write_slow_path();
        write_stubs();
        if (registers_.has_overflowed() || here() > CodeMemory::chunk_size)
            return {};
        std::span<std::byte> piece = install(memory, start_.jumps, entry_);
        if (piece.empty())
            return Backend::Assembled{};

        for (auto [site, jump] : jumps_)
            site->jumps.push_back(piece.data() + jump);
        return Backend::Assembled{piece, piece.first(here()).subspan(entry_)};
    }

private:
    const Node& node_of(Id id) const { return trace_.nodes[id]; }
    bool is_immediate(Id id) const { return node_of(id).op == Op::Constant && fits_immediate(node_of(id).bits); }
    int32_t immediate(Id id) const { return static_cast<int32_t>(node_of(id).bits); }

    void write_constants() {
        for (Id id = 1; id < trace_.nodes.size(); ++id) {
            if (node_of(id).op == Op::FloatConstant && registers_.is_needed(id)) {
                pool_[id] = static_cast<uint32_t>(here());
                dq(node_of(id).bits);
            }
        }
        while (here() % 16 != 0)
            db(0xcc);
        entry_ = here();
    }

    // The value in a register: its own, or `spare` if it has to be made.
    Reg64 word(Id id, const Reg64& spare) {
        const Node& node = node_of(id);
        if (node.op == Op::CurrentThread)
            return r15;
        if (!is_remade(node.op))
            return Reg64{registers_.use(id)};
        registers_.move_all({{static_cast<Location>(spare.getIdx()), id}});
        return spare;
    }

    Address pooled(Id id) { return qword[rip + static_cast<const void*>(getCode() + pool_[id])]; }
    Xmm real(Id id) {
        if (node_of(id).op != Op::FloatConstant)
            return Xmm{registers_.use(id)};
        movsd(xmm15, pooled(id));
        return xmm15;
    }

    // Uses rax and rcx.
    Address address(const Node& node) {
        const Node& base = node_of(node.a);
        RegExp place = base.op == Op::Scratch ? rsp + scratch_offset + base.offset : RegExp{word(node.a, rax)};
        int64_t offset = node.offset;
        if (node.b && is_immediate(node.b) && std::abs(int64_t{immediate(node.b)}) < INT16_MAX)
            offset += int64_t{immediate(node.b)} * node.width;
        else if (node.b)
            place = place + word(node.b, rcx) * node.width;
        return Xbyak::AddressFrame{node.width * 8U}[place + offset];
    }

    static Xbyak::Reg narrowed(const Reg64& whole, unsigned width) {
        return width == 8 ? Xbyak::Reg{whole} : whole.changeBit(static_cast<int>(width * 8));
    }

    // The guard that follows compares it in memory.
    bool is_folded_load(Id id) const {
        if (node_of(id).op != Op::Load)
            return false;
        Id user = id + 1;
        while (node_of(user).op == Op::Constant)
            ++user;
        const Node& guard = node_of(user);
        return guard.op == Op::Guard && guard.a == id && !node_of(id).b && registers_.has_one_use(id, user) &&
               (node_of(id).width == 8 ||
                (is_immediate(guard.b) && immediate(guard.b) >= 0 && immediate(guard.b) < 128)) &&
               (node_of(id).width == 8 || guard.condition <= Condition::NotEqual ||
                guard.condition >= Condition::Below);
    }

    void exit_if(Flag flag, const Node& node) {
        TraceExit& exit = trace_.exits[node.bits];
        Site* site = exit.site.get();
        site->locations.clear();
        for (Id id : exit.values)
            site->locations.push_back(registers_.location_of(id));
        // Most guards of one instruction can share a site.
        if (last_exit_ && last_exit_->snapshot == site->snapshot && last_exit_->reason == site->reason &&
            last_exit_->locations == site->locations)
            site = last_exit_;
        last_exit_ = site;
        jumps_.emplace_back(site, jump(flag));
    }

    void write_stubs() {
        Site* last = nullptr;
        size_t stub = 0;
        for (auto [site, jump] : jumps_) {
            if (std::exchange(last, site) != site) {
                stub = here();
                mov(rax, reinterpret_cast<uint64_t>(site));
                jump_outside(routines_.exit);
            }
            bind(jump, stub);
        }
    }

    // Gives the flag that says that the condition holds.
    Flag compare(const Node& node) {
        bool tests_bits = node.condition >= Condition::NoBits;
        auto write_against = [&](const Xbyak::Operand& left) {
            if (is_immediate(node.b))
                tests_bits ? test(left, immediate(node.b)) : cmp(left, immediate(node.b));
            else
                tests_bits ? test(left, word(node.b, rdx)) : cmp(left, word(node.b, rdx));
        };
        if (node.op == Op::Guard && is_folded_load(node.a)) {
            write_against(address(node_of(node.a)));
        } else if (tests_bits && node_of(node.b).op == Op::Constant && node_of(node.b).bits < 128) {
            write_against(word(node.a, rax).cvt8());
        } else {
            write_against(word(node.a, rax));
        }
        return flag_for(node.condition);
    }

    // For equality, the parity flag must be clear too.
    Flag compare_floats(const Node& node) {
        Xmm right = real(node.b);
        if (node_of(node.a).op == Op::FloatConstant)
            ucomisd(right, pooled(node.a));
        else
            ucomisd(right, real(node.a));
        constexpr Flag flags[] = {Flag::Equal,      Flag::NotEqual,   Flag::Above,
                                  Flag::BelowEqual, Flag::AboveEqual, Flag::Below};
        return flags[static_cast<size_t>(node.condition)];
    }

    void set_if(Flag flag, const Xbyak::Reg8& low) {
        db(0x0f);
        db(0x90 + static_cast<int>(flag));
        db(0xc0 + low.getIdx());
    }

    void write_flag(const Node& node) {
        Flag flag = node.op == Op::Compare ? compare(node) : compare_floats(node);
        set_if(flag, al);
        if (node.op == Op::FloatCompare && node.condition <= Condition::NotEqual) {
            set_if(flag == Flag::Equal ? opposite(Flag::Parity) : Flag::Parity, cl);
            flag == Flag::Equal ? and_(al, cl) : or_(al, cl);
        }
        movzx(Reg64{registers_.define()}.cvt32(), al);
    }

    void write_float_guard(const Node& node) {
        Flag flag = compare_floats(node);
        if (flag == Flag::Equal)
            exit_if(Flag::Parity, node);
        if (flag == Flag::Equal && node.a == node.b)
            return;
        size_t unordered = flag == Flag::NotEqual ? short_jump(Flag::Parity) : 0;
        exit_if(opposite(flag), node);
        if (unordered)
            bind_short(unordered);
    }

    void write_arithmetic(const Node& node) {
        Reg64 left = word(node.a, rax);
        bool has_immediate = is_immediate(node.b);
        Reg64 right = has_immediate ? rcx : word(node.b, rcx);
        Reg64 result{registers_.define(node.a)};
        bool multiplies = node.op == Op::Multiply || node.op == Op::MultiplyExactly;
        if (node.op == Op::Add)
            return has_immediate ? lea(result, ptr[left + immediate(node.b)]) : lea(result, ptr[left + right]);
        if (multiplies && has_immediate) {
            imul(result, left, immediate(node.b));
        } else {
            if (result != left)
                mov(result, left);
            auto operate = [&](const auto& operand) {
                if (node.op == Op::AddExactly)
                    add(result, operand);
                else if (node.op == Op::Subtract || node.op == Op::SubtractExactly)
                    sub(result, operand);
                else if (node.op == Op::And)
                    and_(result, operand);
                else
                    node.op == Op::Or ? or_(result, operand) : xor_(result, operand);
            };
            multiplies ? imul(result, right) : has_immediate ? operate(immediate(node.b)) : operate(right);
        }
        if (has(node.op, Exits))
            exit_if(Flag::Overflow, node);
    }

    void write_long_arithmetic(const Node& node) {
        Reg64 right = word(node.b, rcx);
        mov(rax, word(node.a, rax));
        if (node.op == Op::MultiplyHigh) {
            mul(right);
        } else if (node.op == Op::SignedDivide || node.op == Op::SignedRemainder) {
            cqo();
            idiv(right);
        } else {
            xor_(edx, edx);
            div(right);
        }
        mov(Reg64{registers_.define(node.a)}, node.op == Op::Divide || node.op == Op::SignedDivide ? rax : rdx);
    }

    void write_shift(const Node& node) {
        bool has_count = node.op == Op::Untag || is_immediate(node.b);
        if (!has_count)
            mov(rcx, word(node.b, rcx));
        Reg64 left = word(node.a, rax);
        Reg64 result{registers_.define(node.a)};
        if (result != left)
            mov(result, left);
        auto shift = [&](const auto& count) {
            if (node.op == Op::ShiftLeft)
                shl(result, count);
            else if (node.op == Op::RotateLeft)
                rol(result, count);
            else
                node.op == Op::ShiftRightUnsigned ? shr(result, count) : sar(result, count);
        };
        has_count ? shift(node.op == Op::Untag ? 1 : immediate(node.b) & 63) : shift(cl);
    }

    void write_select(const Node& node) {
        Reg64 flag = word(node.a, rax), chosen = word(node.b, rcx), otherwise = word(node.c, rdx);
        Reg64 result{registers_.define()};
        mov(result, otherwise);
        test(flag, flag);
        cmovne(result, chosen);
    }

    void write_float_arithmetic(const Node& node) {
        Xmm left = real(node.a);
        bool is_pooled = node_of(node.b).op == Op::FloatConstant;
        Xmm right = is_pooled ? xmm15 : real(node.b);
        Xmm result{registers_.define(node.a)};
        if (result != left)
            movaps(result, left);
        auto operate = [&](const Xbyak::Operand& operand) {
            if (node.op == Op::FloatAdd)
                addsd(result, operand);
            else if (node.op == Op::FloatSubtract)
                subsd(result, operand);
            else
                node.op == Op::FloatMultiply ? mulsd(result, operand) : divsd(result, operand);
        };
        is_pooled ? operate(pooled(node.b)) : operate(right);
    }

    void write_conversion(const Node& node) {
        if (node.op == Op::ToFloat || node.op == Op::BitsToFloat) {
            Reg64 operand = word(node.a, rax);
            Xmm result{registers_.define()};
            if (node.op == Op::BitsToFloat)
                return movq(result, operand);
            xorps(result, result);
            return cvtsi2sd(result, operand);
        }
        Xmm operand = real(node.a);
        if (node.op == Op::SquareRoot) {
            Xmm result{registers_.define(node.a)};
            movaps(result, operand);
            return sqrtsd(result, result);
        }
        Reg64 result{registers_.define()};
        node.op == Op::Truncate ? cvttsd2si(result, operand) : movq(result, operand);
    }

    void write_load(const Node& node) {
        Address place = address(node);
        Reg64 result{registers_.define(node.a)};
        node.width >= 4 ? mov(narrowed(result, node.width), place) : movzx(result.cvt32(), place);
    }

    void write_store(const Node& node) {
        if (is_immediate(node.c))
            return mov(address(node), static_cast<uint64_t>(int64_t{immediate(node.c)}));
        Reg64 value = word(node.c, rdx);
        mov(address(node), narrowed(value, node.width));
    }

    void write_count(const Node& node) {
        Reg64 object = word(node.a, rax);
        size_t skip = 0;
        if (node.offset) {
            test(object.cvt8(), 7);
            skip = short_jump(Flag::NotEqual);
        }
        if (node.op == Op::Retain) {
            inc(dword[object]);
        } else {
            dec(dword[object]);
            slow_paths_.emplace_back([=, this, from = jump(Flag::Equal), keeps_floats = registers_.holds_floats()] {
                bind(from, here());
                mov(rax, object);
                call_outside(routines_.destroy[keeps_floats]);
                bind(jump(), from);
            });
        }
        if (skip)
            bind_short(skip);
    }

    void write_allocate(const Node& node) {
        const auto& shape = *reinterpret_cast<const Shape*>(node.bits);
        size_t items = node.offset;
        unsigned size_class = items ? Heap::size_class(sizeof(Tuple) + items * sizeof(Owned), true) : shape.size_class;
        Reg64 object{registers_.define()};
        mov(rax, reinterpret_cast<uint64_t>(&heap_.current[size_class]));
        mov(rax, qword[rax]);
        mov(object, qword[rax + offset_of(&PageHead::free)]);
        test(object, object);
        size_t from = jump(Flag::Equal);
        mov(rcx, qword[object + offset_of(&FreeBlock::next)]);
        mov(qword[rax + offset_of(&PageHead::free)], rcx);
        inc(dword[rax + offset_of(&PageHead::frees_until_notice)]);
        mov(rcx, std::bit_cast<std::array<uint64_t, 2>>(shape.new_header)[0]);
        mov(qword[object], rcx);
        mov(rcx, node.bits);
        mov(qword[object + offset_of(&ObjectHeader::shape)], rcx);
        slow_paths_.emplace_back([=, this, back = here(), keeps_floats = registers_.holds_floats()] {
            bind(from, here());
            mov(rax, node.bits);
            mov(rdx, items);
            mov(rcx, reinterpret_cast<uint64_t>(runtime::allocate_object));
            call_outside(routines_.call[keeps_floats]);
            mov(object, rax);
            bind(jump(), back);
        });
    }

    void write_call(Id id, const Node& node) {
        std::vector<Allocator::Move> moves;
        for (uint8_t position = 0; position < node.list_length; ++position) {
            Location location = node.op == Op::Call ? argument_locations[position] : first_float_location + position;
            moves.push_back({location, trace_.list_of(node)[position]});
        }
        if (node.a)
            moves.push_back({static_cast<Location>(r10.getIdx()), node.a});
        registers_.save_for_call();
        registers_.move_all(std::move(moves));
        node.a ? call(r10) : call_function(node.bits);
        registers_.forget_lost_registers();
        if (node.op == Op::FloatCall)
            registers_.arrive(id, first_float_location);
        else if (registers_.last_use(id) != 0)
            mov(Reg64{registers_.define()}, rax);
    }

    void write_rare_call(const Node& node) {
        Reg64 argument = word(node.c, rcx);
        size_t from = jump(compare(node));
        slow_paths_.emplace_back([=, this, keeps_floats = registers_.holds_floats()] {
            bind(from, here());
            mov(rax, argument);
            mov(rcx, node.bits);
            call_outside(routines_.call[keeps_floats]);
            bind(jump(), from);
        });
    }

    void write_opaque_edge(const Node& node) {
        mov(byte[r15 + offset_of(&Thread::postpones_finalizers)], node.op == Op::EndOpaque);
        mov(rax, node.bits);
        if (node.op == Op::BeginOpaque)
            return inc(dword[rax]);
        dec(dword[rax]);
        size_t valid = short_jump(Flag::NoSign);
        mov(byte[r15 + offset_of(&Thread::tier_must_leave)], 1);
        bind_short(valid);
    }

    void write_dispatch(const Node& node) {
        if (Reg64 pc = word(node.a, rdx); pc != rdx)
            mov(rdx, pc);
        if (node_of(node.a).op != Op::Constant)
            dispatch(table_, routines_.leave);
        else if (const auto* pc = reinterpret_cast<const std::byte*>(node_of(node.a).bits))
            dispatch(table_, routines_.leave, pc);
        else
            jump_outside(routines_.leave);
    }

    void write_dispatch_unless(const Node& node) {
        Reg64 pc = word(node.a, rax);
        cmp(pc, word(node.b, rcx));
        slow_paths_.emplace_back([=, this, from = jump(Flag::NotEqual)] {
            bind(from, here());
            mov(rdx, pc);
            jump_outside(routines_.dispatch);
        });
    }

    void write_jump(const Node& node) {
        Site& target = *trace_.target;
        std::vector<Allocator::Move> moves;
        for (size_t position = 0; position < node.list_length; ++position)
            moves.push_back({target.locations[position], trace_.list_of(node)[position]});
        registers_.move_all(std::move(moves));
        if (&target == &start_)
            bind(jump(), entry_);
        else if (target.code)
            jump_outside(target.code);
        else
            jumps_.emplace_back(&target, jump());
    }

    void write(Id id, const Node& node) {
        using enum Op;
        switch (node.op) {
        case Parameter:
        case FloatParameter:
            return registers_.arrive(id, static_cast<Location>(node.offset));
        case Add:
        case Subtract:
        case Multiply:
        case And:
        case Or:
        case Xor:
        case AddExactly:
        case SubtractExactly:
        case MultiplyExactly:
            return write_arithmetic(node);
        case MultiplyHigh:
        case Divide:
        case Remainder:
        case SignedDivide:
        case SignedRemainder:
            return write_long_arithmetic(node);
        case ShiftLeft:
        case ShiftRight:
        case ShiftRightUnsigned:
        case RotateLeft:
        case Untag:
            return write_shift(node);
        case Tag:
        case Boolean: {
            Reg64 operand = word(node.a, rax);
            RegExp sum = node.op == Tag ? operand + operand + 1 : operand * (True.bits() - False.bits()) + False.bits();
            return lea(Reg64{registers_.define(node.a)}, ptr[sum]);
        }
        case Compare:
        case FloatCompare:
            return write_flag(node);
        case Select:
            return write_select(node);
        case FloatAdd:
        case FloatSubtract:
        case FloatMultiply:
        case FloatDivide:
            return write_float_arithmetic(node);
        case SquareRoot:
        case ToFloat:
        case Truncate:
        case FloatToBits:
        case BitsToFloat:
            return write_conversion(node);
        case Load:
            return write_load(node);
        case Store:
            return write_store(node);
        case Guard:
            return exit_if(x64::opposite(compare(node)), node);
        case FloatGuard:
            return write_float_guard(node);
        case Retain:
        case Release:
            return write_count(node);
        case Allocate:
            return write_allocate(node);
        case Call:
        case FloatCall:
            return write_call(id, node);
        case CallIfEqual:
            return write_rare_call(node);
        case Succeeded:
            return movzx(Reg64{registers_.define()}.cvt32(), dl);
        case BeginOpaque:
        case EndOpaque:
            return write_opaque_edge(node);
        case DispatchUnless:
            return write_dispatch_unless(node);
        case Dispatch:
            return write_dispatch(node);
        case Jump:
            return write_jump(node);
        case Exit:
            return exit_if(Flag::Always, node);
        case Nothing:
        case Constant:
        case FloatConstant:
        case Virtual:
        case CurrentThread:
        case Scratch:
            assert(false && "it has no code");
        }
    }

    Trace& trace_;
    Site& start_;
    const Backend::Routines& routines_;
    Heap& heap_;
    DispatchTable& table_;
    Allocator registers_;
    std::vector<uint32_t> pool_;
    std::vector<std::function<void()>> slow_paths_;
    std::vector<std::pair<Site*, size_t>> jumps_;

    Site* last_exit_ = nullptr;
    size_t entry_ = 0;
};

}  // namespace

std::optional<Backend::Assembled> Backend::assemble(Trace& trace, Site& start) {
    size_t most = (trace.nodes.size() + trace.lists.size() + 16) * most_bytes_per_node;
    std::unique_ptr<std::byte[]> buffer{new std::byte[most]};
    return Emitter{{buffer.get(), most}, trace, start, routines_, heap_, table_}.assemble(memory_);
}

}  // namespace pycore::jit
