// ISO 2022: escape sequences assign character sets to the registers G0, G1 and G2, and shifts choose among those.
// A set's mark is the last byte of its escape sequence, with the top bit set if its codes have two bytes.
#include "scheme.h"

namespace pycore::multibyte {
namespace {

enum StateByte : uint8_t { G0, G1, G2, Flags = 4 };
enum Flag : uint8_t { Shifted = 1, InForeignEscape = 2 };

constexpr char escape = 0x1b;
constexpr char shift_out = 0x0e;
constexpr char shift_in = 0x0f;
constexpr uint8_t double_byte = 0x80;
constexpr uint8_t ascii_mark = 'B';
constexpr uint8_t jis_x_0208_mark = 'B' | double_byte;
constexpr size_t longest_escape = 16;

bool uses_shifts(const Table& table) { return table.name == "iso2022_kr"; }
bool uses_g2(const Table& table) { return table.name == "iso2022_jp_2"; }
// "ESC & @" announces the 1990 revision of the set that is assigned next.
bool knows_revisions(const Table& table) { return table.name.starts_with("iso2022_jp"); }
bool ends_escape(uint8_t byte) { return byte >= '@' && byte <= 'Z'; }

// The register that a whole escape sequence, less its last byte, assigns to.
std::optional<StateByte> register_of(const Table& table, std::string_view opening) {
    opening.remove_prefix(1);
    if (opening == "(" || opening == "$" || opening == "$(")
        return G0;
    if (opening == ")" || opening == "$)")
        return G1;
    return opening == "." && uses_g2(table) ? std::optional{G2} : std::nullopt;
}

Result<Found> decode_assignment(const Table& table, ShiftState& state, Decoding& run) {
    std::string_view rest = run.input.substr(run.position);
    size_t last = 1;
    for (; last < longest_escape && last < rest.size() && !ends_escape(rest[last]); ++last) {
        if (rest.substr(last, 2) == "&@" && knows_revisions(table))
            last += 2;
    }
    if (last >= longest_escape)
        return Found::illegal(1);
    if (last >= rest.size())
        return Found::incomplete();
    std::string_view opening = rest.substr(0, last);
    if (last == 5 && rest.substr(3, 3) == "\x1b$B" && knows_revisions(table))
        opening.remove_prefix(3);
    uint8_t mark = rest[last] | (opening[1] == '$' ? double_byte : 0);
    std::optional<StateByte> target = register_of(table, opening);
    if (!target || (mark != ascii_mark && table.charsets.find(static_cast<char>(mark)) == std::string_view::npos))
        return Found::illegal(last + 1);
    state[*target] = mark;
    run.position += last + 1;
    return Found::decoded();
}

// "ESC N" and one byte of the set in G2, which the table keeps under the low five bits of its mark.
Result<Found> decode_single_shift(const Table& table, const ShiftState& state, Decoding& run) {
    if (run.remaining() < 3)
        return Found::incomplete();
    if (state[G2] == ascii_mark && run.peek(2) < 0x80)
        return accept(run.peek(2), run, 3);
    Cell set = Cell{table.root}.next(state[G2] & 0x1f);
    return set.type() == Cell::Type::Node ? accept(set.next(run.peek(2)), run, 3) : Found::illegal(3);
}

Result<Found> decode_escape(const Table& table, ShiftState& state, Decoding& run) {
    if (run.remaining() < 2)
        return Found::incomplete();
    if (std::string_view{"()$.&"}.find(static_cast<char>(run.peek(1))) != std::string_view::npos)
        return decode_assignment(table, state, run);
    if (run.peek(1) == 'N' && uses_g2(table))
        return decode_single_shift(table, state, run);
    state[Flags] |= InForeignEscape;
    return accept(escape, run, 1);
}

Result<Found> decode_one(const Table& table, ShiftState& state, Decoding& run) {
    uint8_t byte = run.peek();
    if (state[Flags] & InForeignEscape) {
        if (ends_escape(byte))
            state[Flags] &= ~InForeignEscape;
        return accept(byte, run, 1);
    }
    if (byte == escape)
        return decode_escape(table, state, run);
    if ((byte == shift_in || byte == shift_out) && uses_shifts(table)) {
        state[Flags] = (state[Flags] & ~Shifted) | (byte == shift_out ? Shifted : 0);
        ++run.position;
        return Found::decoded();
    }
    if (byte == '\n')
        state[Flags] &= ~Shifted;
    if (byte >= 0x80)
        return Found::illegal(1);
    uint8_t mark = state[state[Flags] & Shifted ? G1 : G0];
    if (byte < ' ' || mark == ascii_mark)
        return accept(byte, run, 1);
    size_t length = 0;
    Cell cell = walk(Cell{table.root}.next(mark), run, length);
    return accept(cell, run, length);
}

Result<void> unshift(ShiftState& state, BytesBuilder& output) {
    bool was_shifted = state[Flags] & Shifted;
    state[Flags] &= ~Shifted;
    return was_shifted ? output.append(shift_in) : Result<void>{};
}

Result<void> assign(StateByte target, uint8_t mark, ShiftState& state, BytesBuilder& output) {
    if (std::exchange(state[target], mark) == mark)
        return {};
    TRY(output.append(mark & double_byte ? "\x1b$" : "\x1b"));
    if (mark != jis_x_0208_mark)
        TRY(output.append(target == G0 ? '(' : ')'));
    return output.append(static_cast<char>(mark & ~double_byte));
}

Result<void> return_to_ascii(ShiftState& state, BytesBuilder& output) {
    TRY(unshift(state, output));
    return assign(G0, ascii_mark, state, output);
}

template <StateByte Target>
Result<bool> encode_one(CodePoint code_point, Code code, ShiftState& state, BytesBuilder& output) {
    if (code_point < 0x80) {
        TRY(return_to_ascii(state, output));
        TRY(output.append(static_cast<char>(code_point)));
        return true;
    }
    if (!code)
        return false;
    TRY(assign(Target, code[0], state, output));
    if (Target == G1 && !(state[Flags] & Shifted)) {
        state[Flags] |= Shifted;
        TRY(output.append(shift_out));
    }
    TRY(append_code(output, code, 1));
    return true;
}

template <StateByte Target>
constexpr Scheme scheme_for{.encoder_start = {ascii_mark, ascii_mark},
                            .decoder_start = {ascii_mark, ascii_mark, ascii_mark},
                            .decode_one = decode_one,
                            .encode_one = encode_one<Target>,
                            .reset_encoder = return_to_ascii,
                            .reset_decoder = [](ShiftState& state) {
                                state[G0] = ascii_mark;
                                state[Flags] &= ~Shifted;
                            }};

}  // namespace

constinit const Scheme iso2022_jp_scheme = scheme_for<G0>;
constinit const Scheme iso2022_kr_scheme = scheme_for<G1>;

}  // namespace pycore::multibyte
