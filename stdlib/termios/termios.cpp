// A terminal's settings.
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cstring>

#include "pycore/api.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

struct State {
    Ref<Type> error;
};

Result<void> check(Thread& thread, int status) {
    return status == -1 ? raise_numbered(thread, *thread.state<State>().error, errno, strerror(errno)) : Result<void>{};
}

template <auto Call, class... Parameters>
Result<void> control(Thread& thread, Descriptor descriptor, Parameters... arguments) {
    return check(thread, TRY(blocking_call(thread, [&] { return Call(descriptor, arguments...); })));
}

Result<Ref<List>> get_settings(Thread& thread, Descriptor descriptor) {
    termios settings{};
    TRY(control<tcgetattr>(thread, descriptor, &settings));
    Ref<List> characters = make<List>(thread);
    for (int at = 0; at < NCCS; ++at) {
        bool is_count = !(settings.c_lflag & ICANON) && (at == VMIN || at == VTIME);
        auto byte = static_cast<char>(settings.c_cc[at]);
        TRY(characters->append(thread, is_count ? make_int(thread, settings.c_cc[at])
                                                : Owned{TRY(Bytes::from(thread, {&byte, 1}))}));
    }
    return List::from(thread, pack(thread, settings.c_iflag, settings.c_oflag, settings.c_cflag, settings.c_lflag,
                                   cfgetispeed(&settings), cfgetospeed(&settings), characters)
                                  ->values());
}

Result<void> set_settings(Thread& thread, Descriptor descriptor, int when, Value given) {
    constexpr Index number_count = 6;
    if (!given.is<List>() || given.as<List>().length() != number_count + 1)
        return thread.raise(Exc::TypeError, "tcsetattr, arg 3: must be 7 element list");
    Ref<Tuple> items = TRY(Tuple::from(thread, given.as<List>().values()));
    termios settings{};
    TRY(control<tcgetattr>(thread, descriptor, &settings));
    speed_t input_speed = 0, output_speed = 0;
    unsigned* targets[] = {&settings.c_iflag, &settings.c_oflag, &settings.c_cflag,
                           &settings.c_lflag, &input_speed,      &output_speed};
    for (Index at = 0; at < number_count; ++at)
        *targets[at] = static_cast<unsigned>(TRY(convert<int64_t>(thread, (*items)[at], {})));

    const List* characters = (*items)[number_count].as_if<List>();
    if (!characters || characters->length() != NCCS)
        return thread.raise(Exc::TypeError, "tcsetattr: attributes[6] must be {} element list", NCCS);
    for (int at = 0; at < NCCS; ++at) {
        Value character = (*characters)[at];
        if (character.is<Bytes>() && character.as<Bytes>().length() == 1)
            settings.c_cc[at] = character.as<Bytes>().view()[0];
        else if (is_int(character))
            settings.c_cc[at] = static_cast<cc_t>(TRY(convert<int64_t>(thread, character, {})));
        else
            return thread.raise(Exc::TypeError, "tcsetattr: elements of attributes must be characters or integers");
    }
    TRY(check(thread, cfsetispeed(&settings, input_speed)));
    TRY(check(thread, cfsetospeed(&settings, output_speed)));
    return control<tcsetattr>(thread, descriptor, when, &settings);
}

Result<Ref<Tuple>> get_size(Thread& thread, Descriptor descriptor) {
    winsize size;
    TRY(control<ioctl>(thread, descriptor, TIOCGWINSZ, &size));
    return pack(thread, size.ws_row, size.ws_col);
}

Result<void> set_size(Thread& thread, Descriptor descriptor, Value given) {
    Ref<Tuple> pair = type_of(thread, given).slots.get_item ? TRY(Tuple::from_iterable(thread, given)) : nullptr;
    if (!pair || pair->length() != 2)
        return thread.raise(Exc::TypeError, "tcsetwinsize, arg 2: must be a two-item sequence");
    auto rows = TRY(convert<unsigned short>(thread, (*pair)[0], {}));
    auto columns = TRY(convert<unsigned short>(thread, (*pair)[1], {}));
    winsize size;
    TRY(control<ioctl>(thread, descriptor, TIOCGWINSZ, &size));
    size.ws_row = rows;
    size.ws_col = columns;
    return control<ioctl>(thread, descriptor, TIOCSWINSZ, &size);
}

constexpr MethodDef functions[] = {
    method<"tcgetattr(fd, /)", get_settings>("Gives [iflag, oflag, cflag, lflag, ispeed, ospeed, control characters]."),
    method<"tcsetattr(fd, when, attributes, /)", set_settings>("Applies settings in the form that tcgetattr() gives."),
    method<"tcsendbreak(fd, duration, /)", control<tcsendbreak, int>>("Sends a break."),
    method<"tcdrain(fd, /)", control<tcdrain>>("Waits until all output is sent."),
    method<"tcflush(fd, queue, /)", control<tcflush, int>>("Discards queued input or output."),
    method<"tcflow(fd, action, /)", control<tcflow, int>>("Suspends or resumes input or output."),
    method<"tcgetwinsize(fd, /)", get_size>("Gives the rows and columns."),
    method<"tcsetwinsize(fd, winsize, /)", set_size>("Sets the rows and columns."),
};

constexpr Module::IntConstant constants[] = {SYSTEM_CONSTANT(B0),
                                             SYSTEM_CONSTANT(B50),
                                             SYSTEM_CONSTANT(B75),
                                             SYSTEM_CONSTANT(B110),
                                             SYSTEM_CONSTANT(B134),
                                             SYSTEM_CONSTANT(B150),
                                             SYSTEM_CONSTANT(B200),
                                             SYSTEM_CONSTANT(B300),
                                             SYSTEM_CONSTANT(B600),
                                             SYSTEM_CONSTANT(B1200),
                                             SYSTEM_CONSTANT(B1800),
                                             SYSTEM_CONSTANT(B2400),
                                             SYSTEM_CONSTANT(B4800),
                                             SYSTEM_CONSTANT(B9600),
                                             SYSTEM_CONSTANT(B19200),
                                             SYSTEM_CONSTANT(B38400),
                                             SYSTEM_CONSTANT(B57600),
                                             SYSTEM_CONSTANT(B115200),
                                             SYSTEM_CONSTANT(B230400),
                                             SYSTEM_CONSTANT(B460800),
                                             SYSTEM_CONSTANT(B500000),
                                             SYSTEM_CONSTANT(B576000),
                                             SYSTEM_CONSTANT(B921600),
                                             SYSTEM_CONSTANT(B1000000),
                                             SYSTEM_CONSTANT(B1152000),
                                             SYSTEM_CONSTANT(B1500000),
                                             SYSTEM_CONSTANT(B2000000),
                                             SYSTEM_CONSTANT(B2500000),
                                             SYSTEM_CONSTANT(B3000000),
                                             SYSTEM_CONSTANT(B3500000),
                                             SYSTEM_CONSTANT(B4000000),
                                             SYSTEM_CONSTANT(TCSANOW),
                                             SYSTEM_CONSTANT(TCSADRAIN),
                                             SYSTEM_CONSTANT(TCSAFLUSH),
                                             SYSTEM_CONSTANT(TCIFLUSH),
                                             SYSTEM_CONSTANT(TCOFLUSH),
                                             SYSTEM_CONSTANT(TCIOFLUSH),
                                             SYSTEM_CONSTANT(TCOOFF),
                                             SYSTEM_CONSTANT(TCOON),
                                             SYSTEM_CONSTANT(TCIOFF),
                                             SYSTEM_CONSTANT(TCION),
                                             SYSTEM_CONSTANT(IGNBRK),
                                             SYSTEM_CONSTANT(BRKINT),
                                             SYSTEM_CONSTANT(IGNPAR),
                                             SYSTEM_CONSTANT(PARMRK),
                                             SYSTEM_CONSTANT(INPCK),
                                             SYSTEM_CONSTANT(ISTRIP),
                                             SYSTEM_CONSTANT(INLCR),
                                             SYSTEM_CONSTANT(IGNCR),
                                             SYSTEM_CONSTANT(ICRNL),
                                             SYSTEM_CONSTANT(IUCLC),
                                             SYSTEM_CONSTANT(IXON),
                                             SYSTEM_CONSTANT(IXANY),
                                             SYSTEM_CONSTANT(IXOFF),
                                             SYSTEM_CONSTANT(IMAXBEL),
                                             SYSTEM_CONSTANT(OPOST),
                                             SYSTEM_CONSTANT(OLCUC),
                                             SYSTEM_CONSTANT(ONLCR),
                                             SYSTEM_CONSTANT(OCRNL),
                                             SYSTEM_CONSTANT(ONOCR),
                                             SYSTEM_CONSTANT(ONLRET),
                                             SYSTEM_CONSTANT(OFILL),
                                             SYSTEM_CONSTANT(OFDEL),
                                             SYSTEM_CONSTANT(NLDLY),
                                             SYSTEM_CONSTANT(CRDLY),
                                             SYSTEM_CONSTANT(TABDLY),
                                             SYSTEM_CONSTANT(BSDLY),
                                             SYSTEM_CONSTANT(VTDLY),
                                             SYSTEM_CONSTANT(FFDLY),
                                             SYSTEM_CONSTANT(NL0),
                                             SYSTEM_CONSTANT(NL1),
                                             SYSTEM_CONSTANT(CR0),
                                             SYSTEM_CONSTANT(CR1),
                                             SYSTEM_CONSTANT(CR2),
                                             SYSTEM_CONSTANT(CR3),
                                             SYSTEM_CONSTANT(TAB0),
                                             SYSTEM_CONSTANT(TAB1),
                                             SYSTEM_CONSTANT(TAB2),
                                             SYSTEM_CONSTANT(TAB3),
                                             SYSTEM_CONSTANT(XTABS),
                                             SYSTEM_CONSTANT(BS0),
                                             SYSTEM_CONSTANT(BS1),
                                             SYSTEM_CONSTANT(VT0),
                                             SYSTEM_CONSTANT(VT1),
                                             SYSTEM_CONSTANT(FF0),
                                             SYSTEM_CONSTANT(FF1),
                                             SYSTEM_CONSTANT(CSIZE),
                                             SYSTEM_CONSTANT(CSTOPB),
                                             SYSTEM_CONSTANT(CREAD),
                                             SYSTEM_CONSTANT(PARENB),
                                             SYSTEM_CONSTANT(PARODD),
                                             SYSTEM_CONSTANT(HUPCL),
                                             SYSTEM_CONSTANT(CLOCAL),
                                             SYSTEM_CONSTANT(CBAUD),
                                             SYSTEM_CONSTANT(CBAUDEX),
                                             SYSTEM_CONSTANT(CIBAUD),
                                             SYSTEM_CONSTANT(CRTSCTS),
                                             SYSTEM_CONSTANT(CS5),
                                             SYSTEM_CONSTANT(CS6),
                                             SYSTEM_CONSTANT(CS7),
                                             SYSTEM_CONSTANT(CS8),
                                             SYSTEM_CONSTANT(ISIG),
                                             SYSTEM_CONSTANT(ICANON),
                                             SYSTEM_CONSTANT(XCASE),
                                             SYSTEM_CONSTANT(ECHO),
                                             SYSTEM_CONSTANT(ECHOE),
                                             SYSTEM_CONSTANT(ECHOK),
                                             SYSTEM_CONSTANT(ECHONL),
                                             SYSTEM_CONSTANT(ECHOCTL),
                                             SYSTEM_CONSTANT(ECHOPRT),
                                             SYSTEM_CONSTANT(ECHOKE),
                                             SYSTEM_CONSTANT(FLUSHO),
                                             SYSTEM_CONSTANT(NOFLSH),
                                             SYSTEM_CONSTANT(TOSTOP),
                                             SYSTEM_CONSTANT(PENDIN),
                                             SYSTEM_CONSTANT(IEXTEN),
                                             SYSTEM_CONSTANT(NCCS),
                                             SYSTEM_CONSTANT(VINTR),
                                             SYSTEM_CONSTANT(VQUIT),
                                             SYSTEM_CONSTANT(VERASE),
                                             SYSTEM_CONSTANT(VKILL),
                                             SYSTEM_CONSTANT(VEOF),
                                             SYSTEM_CONSTANT(VTIME),
                                             SYSTEM_CONSTANT(VMIN),
                                             SYSTEM_CONSTANT(VSWTC),
                                             SYSTEM_CONSTANT(VSTART),
                                             SYSTEM_CONSTANT(VSTOP),
                                             SYSTEM_CONSTANT(VSUSP),
                                             SYSTEM_CONSTANT(VEOL),
                                             SYSTEM_CONSTANT(VREPRINT),
                                             SYSTEM_CONSTANT(VDISCARD),
                                             SYSTEM_CONSTANT(VWERASE),
                                             SYSTEM_CONSTANT(VLNEXT),
                                             SYSTEM_CONSTANT(VEOL2),
                                             SYSTEM_CONSTANT(CEOF),
                                             SYSTEM_CONSTANT(CEOL),
                                             SYSTEM_CONSTANT(CERASE),
                                             SYSTEM_CONSTANT(CINTR),
                                             SYSTEM_CONSTANT(CKILL),
                                             SYSTEM_CONSTANT(CQUIT),
                                             SYSTEM_CONSTANT(CSTART),
                                             SYSTEM_CONSTANT(CSTOP),
                                             SYSTEM_CONSTANT(CSUSP),
                                             SYSTEM_CONSTANT(FIOASYNC),
                                             SYSTEM_CONSTANT(FIOCLEX),
                                             SYSTEM_CONSTANT(FIONBIO),
                                             SYSTEM_CONSTANT(FIONCLEX),
                                             SYSTEM_CONSTANT(FIONREAD),
                                             SYSTEM_CONSTANT(TCFLSH),
                                             SYSTEM_CONSTANT(TCGETS),
                                             SYSTEM_CONSTANT(TCSBRK),
                                             SYSTEM_CONSTANT(TCSETS),
                                             SYSTEM_CONSTANT(TCSETSF),
                                             SYSTEM_CONSTANT(TCSETSW),
                                             SYSTEM_CONSTANT(TCXONC),
                                             SYSTEM_CONSTANT(TIOCCONS),
                                             SYSTEM_CONSTANT(TIOCEXCL),
                                             SYSTEM_CONSTANT(TIOCGETD),
                                             SYSTEM_CONSTANT(TIOCGPGRP),
                                             SYSTEM_CONSTANT(TIOCGWINSZ),
                                             SYSTEM_CONSTANT(TIOCINQ),
                                             SYSTEM_CONSTANT(TIOCMBIC),
                                             SYSTEM_CONSTANT(TIOCMBIS),
                                             SYSTEM_CONSTANT(TIOCMGET),
                                             SYSTEM_CONSTANT(TIOCMSET),
                                             SYSTEM_CONSTANT(TIOCM_CAR),
                                             SYSTEM_CONSTANT(TIOCM_CD),
                                             SYSTEM_CONSTANT(TIOCM_CTS),
                                             SYSTEM_CONSTANT(TIOCM_DSR),
                                             SYSTEM_CONSTANT(TIOCM_DTR),
                                             SYSTEM_CONSTANT(TIOCM_RI),
                                             SYSTEM_CONSTANT(TIOCM_RTS),
                                             SYSTEM_CONSTANT(TIOCNOTTY),
                                             SYSTEM_CONSTANT(TIOCNXCL),
                                             SYSTEM_CONSTANT(TIOCOUTQ),
                                             SYSTEM_CONSTANT(TIOCPKT),
                                             SYSTEM_CONSTANT(CDSUSP),
                                             SYSTEM_CONSTANT(CEOT),
                                             SYSTEM_CONSTANT(CFLUSH),
                                             SYSTEM_CONSTANT(CLNEXT),
                                             SYSTEM_CONSTANT(CRPRNT),
                                             SYSTEM_CONSTANT(CWERASE),
                                             SYSTEM_CONSTANT(EXTA),
                                             SYSTEM_CONSTANT(EXTB),
                                             SYSTEM_CONSTANT(EXTPROC),
                                             SYSTEM_CONSTANT(IOCSIZE_MASK),
                                             SYSTEM_CONSTANT(IOCSIZE_SHIFT),
                                             SYSTEM_CONSTANT(IUTF8),
                                             SYSTEM_CONSTANT(NCC),
                                             SYSTEM_CONSTANT(N_MOUSE),
                                             SYSTEM_CONSTANT(N_PPP),
                                             SYSTEM_CONSTANT(N_SLIP),
                                             SYSTEM_CONSTANT(N_STRIP),
                                             SYSTEM_CONSTANT(N_TTY),
                                             SYSTEM_CONSTANT(TCGETA),
                                             SYSTEM_CONSTANT(TCSBRKP),
                                             SYSTEM_CONSTANT(TCSETA),
                                             SYSTEM_CONSTANT(TCSETAF),
                                             SYSTEM_CONSTANT(TCSETAW),
                                             SYSTEM_CONSTANT(TIOCGLCKTRMIOS),
                                             SYSTEM_CONSTANT(TIOCGSERIAL),
                                             SYSTEM_CONSTANT(TIOCGSOFTCAR),
                                             SYSTEM_CONSTANT(TIOCLINUX),
                                             SYSTEM_CONSTANT(TIOCMIWAIT),
                                             SYSTEM_CONSTANT(TIOCM_LE),
                                             SYSTEM_CONSTANT(TIOCM_RNG),
                                             SYSTEM_CONSTANT(TIOCM_SR),
                                             SYSTEM_CONSTANT(TIOCM_ST),
                                             SYSTEM_CONSTANT(TIOCPKT_DATA),
                                             SYSTEM_CONSTANT(TIOCPKT_DOSTOP),
                                             SYSTEM_CONSTANT(TIOCPKT_FLUSHREAD),
                                             SYSTEM_CONSTANT(TIOCPKT_FLUSHWRITE),
                                             SYSTEM_CONSTANT(TIOCPKT_NOSTOP),
                                             SYSTEM_CONSTANT(TIOCPKT_START),
                                             SYSTEM_CONSTANT(TIOCPKT_STOP),
                                             SYSTEM_CONSTANT(TIOCSLCKTRMIOS),
                                             SYSTEM_CONSTANT(TIOCSSERIAL),
                                             SYSTEM_CONSTANT(TIOCSSOFTCAR),
                                             SYSTEM_CONSTANT(TIOCSCTTY),
                                             SYSTEM_CONSTANT(TIOCSETD),
                                             SYSTEM_CONSTANT(TIOCSPGRP),
                                             SYSTEM_CONSTANT(TIOCSTI),
                                             SYSTEM_CONSTANT(TIOCSWINSZ)};

Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& error = thread.state<State>().error;
    if (!error)
        error = TRY(make_class(thread, "termios.error", thread.type(Exc::Exception)));
    TRY(module.add_type(thread, *error));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec termios_module{
    .name = "termios", .doc = "The settings of terminals.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(termios_module)

}  // namespace pycore
