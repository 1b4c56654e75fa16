// The code that all traces share: the way in, the ways out, and slow paths that keep every register.
#include <cstring>

#include "assembler.h"

namespace pycore::jit {
namespace {

using namespace x64;

constexpr int float_register_count = 15;

class RoutineWriter : public Assembler {
public:
    using Assembler::Assembler;

    size_t write_enter() {
        // UndefinedBehaviorSanitizer reads the bytes before a function that is called through a pointer.
        dq(0);
        size_t start = here();
        for (Location location : kept_registers)
            push(Reg64{location});
        push(r15);
        sub(rsp, frame_bytes);
        mov(r15, rdi);
        jmp(rsi);
        return start;
    }

    // The site is in rax. The registers are saved just below the spill slots, which makes one array of locations.
    // It runs on into the next routine.
    size_t write_exit(Backend::ExitHandler handler) {
        size_t start = here();
        sub(rsp, first_slot_location * 8);
        for (bool are_real : {false, true}) {
            for (Location location : Backend::registers(are_real)) {
                if (are_real)
                    movsd(qword[rsp + location * 8], Xmm{location - first_float_location});
                else
                    mov(qword[rsp + location * 8], Reg64{location});
            }
        }
        mov(rdi, r15);
        mov(rsi, rax);
        mov(rdx, rsp);
        call_function(reinterpret_cast<uint64_t>(handler));
        add(rsp, first_slot_location * 8);
        mov(rdx, rax);
        return start;
    }

    // Returns rdx.
    size_t write_leave() {
        size_t start = here();
        mov(rax, rdx);
        add(rsp, frame_bytes);
        pop(r15);
        for (size_t position = std::size(kept_registers); position-- > 0;)
            pop(Reg64{kept_registers[position]});
        ret();
        return start;
    }

    size_t write_keeping_registers(bool keeps_floats, auto write_call) {
        size_t start = here();
        int room = keeps_floats ? float_register_count * 8 : 8;
        for (Location location : lost_registers)
            push(Reg64{location});
        sub(rsp, room);
        for (int number = 0; keeps_floats && number < float_register_count; ++number)
            movsd(qword[rsp + number * 8], Xmm{number});
        write_call();
        for (int number = 0; keeps_floats && number < float_register_count; ++number)
            movsd(Xmm{number}, qword[rsp + number * 8]);
        add(rsp, room);
        for (size_t position = std::size(lost_registers); position-- > 0;)
            pop(Reg64{lost_registers[position]});
        ret();
        return start;
    }

    // The object is in rax.
    size_t write_destroy(bool keeps_floats) {
        return write_keeping_registers(keeps_floats, [&] {
            mov(rdi, rax);
            call_function(reinterpret_cast<uint64_t>(destroy));
        });
    }

    // Calls the function in rcx with the thread, rax and rdx.
    size_t write_call(bool keeps_floats) {
        return write_keeping_registers(keeps_floats, [&] {
            mov(rdi, r15);
            mov(rsi, rax);
            call(rcx);
        });
    }
};

}  // namespace

Backend::Backend(Thread& thread, CodeMemory& memory, DispatchTable& table, ExitHandler on_exit)
    : heap_{thread.heap}, memory_{memory}, table_{table} {
    std::byte buffer[2048];
    RoutineWriter writer{buffer};
    size_t enter = writer.write_enter();
    size_t exit = writer.write_exit(on_exit);
    size_t leave = writer.write_leave();
    size_t destroy[] = {writer.write_destroy(false), writer.write_destroy(true)};
    size_t call[] = {writer.write_call(false), writer.write_call(true)};
    std::byte* start = writer.install(memory).data();
    if (!start)
        return;
    routines_ = {start + leave,
                 start + exit,
                 nullptr,
                 {start + destroy[0], start + destroy[1]},
                 {start + call[0], start + call[1]}};
    Assembler dispatcher{buffer};
    dispatcher.dispatch(table, routines_.leave);
    if ((routines_.dispatch = dispatcher.install(memory).data()))
        enter_ = reinterpret_cast<decltype(enter_)>(start + enter);
}

std::span<const Location> Backend::registers(bool are_real) {
    static constexpr Location words[] = {3, 5, 12, 13, 14, 11, 10, 9, 8, 7, 6};
    static constexpr Location reals[] = {30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16};
    return are_real ? std::span<const Location>{reals} : words;
}

}  // namespace pycore::jit
