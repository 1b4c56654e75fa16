// Code objects.
#include <algorithm>

#include "execution.h"
#include "pycore/interpreter.h"
#include "pycore/ir_edit.h"
#include "pycore/items.h"
#include "pycore/opcode_set.h"

namespace pycore::builtins {
namespace {

template <LocalKind Which>
Result<Ref<Tuple>> names_of_kind(Thread& thread, Code& self) {
    std::vector<Value> names;
    for (Index slot = 0; slot < self.local_names->length(); ++slot) {
        if (self.local_kind(slot) & Which)
            names.push_back((*self.local_names)[slot]);
    }
    if (Which == CellLocal && active_opcodes(thread)->numbers_cells_by_name)
        std::ranges::sort(names, [](Value left, Value right) { return left.as<Str>().compare(right.as<Str>()) < 0; });
    return Tuple::from(thread, names);
}

Index plain_local_count(Thread&, Code& self) {
    return std::ranges::count_if(self.local_kinds->view(), [](char kind) { return (kind & PlainLocal) != 0; });
}

// Lays out the slots as the compiler does: variables, cells that are not variables too, free variables.
Result<void> set_locals(Thread& thread, CodeParts& parts, const Tuple& variables, const Tuple& cells,
                        const Tuple& free) {
    std::vector<Value> names{variables.begin(), variables.end()};
    std::string kinds(names.size(), PlainLocal);
    for (Value cell : cells) {
        auto is_same = [&](Value name) {
            return name.is<Str>() && cell.is<Str>() && name.as<Str>().equals(cell.as<Str>());
        };
        if (const Value* variable = std::ranges::find_if(variables, is_same); variable != variables.end()) {
            kinds[variable - variables.begin()] |= CellLocal;
        } else {
            names.push_back(cell);
            kinds += CellLocal;
        }
    }
    names.insert(names.end(), free.begin(), free.end());
    kinds.append(free.length(), FreeLocal);
    parts.local_names = TRY(Tuple::from(thread, names));
    parts.local_kinds = TRY(Bytes::from(thread, kinds));
    return {};
}

Result<void> check_local_count(Thread& thread, int count, const Tuple& variables) {
    if (count != variables.length())
        return thread.raise(Exc::ValueError, "code: co_nlocals != len(co_varnames)");
    return {};
}

Result<Ref<Code>> create_audited(Thread& thread, CodeParts parts) {
    TRY(audit(thread, "code.__new__",
              {parts.instructions, parts.filename, parts.name, Value::small_int(parts.argument_count),
               Value::small_int(parts.positional_only_count), Value::small_int(parts.keyword_only_count),
               Value::small_int(parts.local_names->length()), Value::small_int(parts.temporary_count),
               Value::small_int(parts.code_flags)}));
    return Code::create(thread, std::move(parts));
}

Result<Ref<Code>> code_new(Thread& thread, Type&, int argument_count, int positional_only_count, int keyword_only_count,
                           int local_count, int stack_size, int flags, Bytes& instructions, Tuple& constants,
                           Tuple& names, Tuple& variables, Str& filename, Str& name, Str& qualified_name,
                           int first_line, Bytes& positions, Bytes& handlers, Tuple& free, Tuple& cells) {
    for (auto [what, count] : {std::pair{"argcount", argument_count},
                               {"posonlyargcount", positional_only_count},
                               {"kwonlyargcount", keyword_only_count},
                               {"nlocals", local_count},
                               {"stacksize", stack_size},
                               {"flags", flags}}) {
        if (count < 0)
            return thread.raise(Exc::ValueError, "code: {} must not be negative", what);
    }
    TRY(check_local_count(thread, local_count, variables));
    CodeParts parts;
    parts.instructions = instructions;
    parts.constants = constants;
    parts.names = names;
    parts.positions = positions;
    parts.handlers = handlers;
    parts.filename = filename;
    parts.name = name;
    parts.qualified_name = qualified_name;
    parts.code_flags = flags;
    parts.argument_count = argument_count;
    parts.positional_only_count = positional_only_count;
    parts.keyword_only_count = keyword_only_count;
    parts.temporary_count = stack_size;
    parts.first_line = first_line;
    TRY(set_locals(thread, parts, variables, cells, free));
    return create_audited(thread, std::move(parts));
}

template <class Count>
Result<void> replace_count(Thread& thread, Count& place, const char* name, std::optional<int> count) {
    if (count && *count < 0)
        return thread.raise(Exc::ValueError, "{} must be a positive integer", name);
    place = count ? static_cast<Count>(*count) : place;
    return {};
}

template <class T>
void replace_part(Ref<T>& place, T* part) {
    if (part)
        place = *part;
}

using Count = std::optional<int>;

Result<Ref<Code>> code_replace(Thread& thread, Code& self, Count argument_count, Count positional_only_count,
                               Count keyword_only_count, Count local_count, Count stack_size, Count flags,
                               Count first_line, Bytes* instructions, Tuple* constants, Tuple* names,
                               Tuple* new_variables, Tuple* new_free, Tuple* new_cells, Str* filename, Str* name,
                               Str* qualified_name, Bytes* positions, Bytes* handlers) {
    CodeParts parts = self;
    auto plain_count = static_cast<int>(plain_local_count(thread, self));
    TRY(replace_count(thread, parts.argument_count, "co_argcount", argument_count));
    TRY(replace_count(thread, parts.positional_only_count, "co_posonlyargcount", positional_only_count));
    TRY(replace_count(thread, parts.keyword_only_count, "co_kwonlyargcount", keyword_only_count));
    TRY(replace_count(thread, plain_count, "co_nlocals", local_count));
    TRY(replace_count(thread, parts.temporary_count, "co_stacksize", stack_size));
    TRY(replace_count(thread, parts.code_flags, "co_flags", flags));
    TRY(replace_count(thread, parts.first_line, "co_firstlineno", first_line));
    replace_part(parts.instructions, instructions);
    replace_part(parts.constants, constants);
    replace_part(parts.names, names);
    replace_part(parts.filename, filename);
    replace_part(parts.name, name);
    replace_part(parts.qualified_name, qualified_name);
    replace_part(parts.positions, positions);
    replace_part(parts.handlers, handlers);

    Ref<Tuple> variables = new_variables ? Ref{*new_variables} : TRY(names_of_kind<PlainLocal>(thread, self));
    TRY(check_local_count(thread, plain_count, *variables));
    if (new_variables || new_cells || new_free) {
        Ref<Tuple> cells = new_cells ? Ref{*new_cells} : TRY(names_of_kind<CellLocal>(thread, self));
        Ref<Tuple> free = new_free ? Ref{*new_free} : TRY(names_of_kind<FreeLocal>(thread, self));
        TRY(set_locals(thread, parts, *variables, *cells, *free));
    }
    return create_audited(thread, std::move(parts));
}

Result<Owned> replace_for_copy(Thread& thread, Code& self, Args changes) {
    return call_method_with(thread, self, "replace", changes);
}

Value or_none(int number) { return number >= 0 ? Value::small_int(number) : None; }

// The runs, cut off at the end of the instructions: a table that a program supplied may claim any length.
std::vector<PositionRun> runs_within(const Code& code) {
    std::vector<PositionRun> runs = code.position_runs();
    auto size = static_cast<uint32_t>(code.instructions->length());
    auto beyond =
        std::ranges::find_if(runs, [&](const PositionRun& run) { return run.end > size || run.end < run.start; });
    runs.erase(beyond, runs.end());
    return runs;
}

// Lib indexes this by f_lasti // 2, so there is an item for every two bytes.
Result<Owned> code_positions(Thread& thread, Code& self) {
    Ref<List> positions = make<List>(thread);
    bool hides_columns = thread.interpreter.options().extra("no_debug_ranges").has_value();
    for (auto [start, end, span] : runs_within(self)) {
        if (hides_columns)
            span = {span.line, -1, span.line, -1};
        Ref<Tuple> position = Tuple::of(
            thread, {or_none(span.line), or_none(span.end_line), or_none(span.column), or_none(span.end_column)});
        while (2 * positions->length() < end)
            TRY(positions->append(thread, position));
    }
    return get_iterator(thread, positions);
}

std::vector<PositionRun> line_runs(const Code& code) {
    std::vector<PositionRun> lines;
    for (const PositionRun& run : runs_within(code)) {
        if (!lines.empty() && lines.back().span.line == run.span.line)
            lines.back().end = run.end;
        else
            lines.push_back(run);
    }
    return lines;
}

Result<Owned> code_lines(Thread& thread, Code& self) {
    Ref<List> lines = make<List>(thread);
    // An empty first run is that of a prologue that is not stored, where f_lasti is -1.
    std::vector<PositionRun> runs = runs_within(self);
    int64_t first_offset = !runs.empty() && runs.front().end == 0 ? -1 : 0;
    for (const auto& [start, end, span] : line_runs(self))
        TRY(lines->append(thread, pack(thread, lines->length() ? start : first_offset, end, or_none(span.line))));
    return get_iterator(thread, lines);
}

// Pairs of a step in the offset and a signed step in the line, each of one byte.
Result<Ref<Bytes>> code_line_steps(Thread& thread, Code& self) {
    TRY(warn(thread, Exc::DeprecationWarning, "co_lnotab is deprecated, use co_lines instead."));
    BytesBuilder steps{thread};
    int64_t offset = 0;
    int64_t line = self.first_line;
    for (const auto& [start, end, span] : line_runs(self)) {
        while (span.line >= 0 && line != span.line) {
            int64_t forward = std::min<int64_t>(start - offset, 255);
            offset += forward;
            int64_t down = offset < start ? 0 : std::clamp<int64_t>(span.line - line, -128, 127);
            line += down;
            TRY(steps.append(static_cast<char>(forward)));
            TRY(steps.append(static_cast<char>(down)));
        }
    }
    return steps.finish();
}

Result<Owned> name_of_slot(Thread& thread, Code& self, Index slot) {
    if (slot < 0 || slot >= self.local_names->length())
        return thread.raise(Exc::IndexError, "tuple index out of range");
    return (*self.local_names)[slot];
}

Result<Ref<Str>> code_repr(Thread& thread, Value code) {
    auto& self = code.as<Code>();
    return format_str(thread, "<code object {} at {}, file \"{}\", line {}>", *self.name, address_of(code),
                      *self.filename, self.first_line ? self.first_line : -1);
}

// What equality and hashing go by, besides the constants.
Ref<Tuple> identifying_parts(Thread& thread, const Code& code) {
    return pack(thread, code.name, code.argument_count, code.positional_only_count, code.keyword_only_count,
                code.code_flags, code.first_line, code.instructions, code.names, code.local_names, code.positions,
                code.handlers);
}

Result<bool> are_equal(Thread& thread, Code& left, Code& right) {
    TRY(thread.check_stack(" in comparison"));
    TRY(left.unpack(thread));
    TRY(right.unpack(thread));
    if (left.constants->length() != right.constants->length() ||
        !TRY(same_or_equal(thread, identifying_parts(thread, left), identifying_parts(thread, right))))
        return false;
    for (Index position = 0; position < left.constants->length(); ++position) {
        Value first = (*left.constants)[position];
        Value second = (*right.constants)[position];
        bool are_code = first.is<Code>() && second.is<Code>();
        if (!(are_code ? TRY(are_equal(thread, first.as<Code>(), second.as<Code>()))
                       : ir::same_constant(first, second)))
            return false;
    }
    return true;
}

Result<Owned> code_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Code>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    return Value::boolean(TRY(are_equal(thread, self.as<Code>(), other.as<Code>())) == (op == CompareOp::Equal));
}

Result<Hash> code_hash(Thread& thread, Value self) {
    TRY(thread.check_stack());
    TRY(self.as<Code>().unpack(thread));
    Ref<Tuple> parts = identifying_parts(thread, self.as<Code>());
    const Value both[] = {parts, self.as<Code>().constants};
    return hash_items(thread, both);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, argcount, posonlyargcount, kwonlyargcount, nlocals, stacksize, flags, codestring, constants, "
           "names, varnames, filename, name, qualname, firstlineno, linetable, exceptiontable, freevars=(), "
           "cellvars=(), /)",
           code_new>("Makes a code object from its parts."),
    method<"replace(self, /, *, co_argcount=<unset>, co_posonlyargcount=<unset>, co_kwonlyargcount=<unset>, "
           "co_nlocals=<unset>, co_stacksize=<unset>, co_flags=<unset>, co_firstlineno=<unset>, co_code=<unset>, "
           "co_consts=<unset>, co_names=<unset>, co_varnames=<unset>, co_freevars=<unset>, co_cellvars=<unset>, "
           "co_filename=<unset>, co_name=<unset>, co_qualname=<unset>, co_linetable=<unset>, "
           "co_exceptiontable=<unset>)",
           code_replace>("Gives a copy with some parts changed."),
    method<"__replace__(self, /, **changes)", replace_for_copy>("The same as replace(), for copy.replace()."),
    method<"co_positions(self, /)", code_positions>("Iterates over the source range of each two bytes of code."),
    method<"co_lines(self, /)", code_lines>("Iterates over (start, end, line) for each run of code."),
    method<"_varname_from_oparg(self, /, oparg)", name_of_slot>("Gives the name of a variable by its slot."),
};

// Code has two bases, so a member of CodeParts is reached through the Code.
template <auto Part>
auto part(Thread&, Code& self) {
    return self.*Part;
}

constexpr PropertyDef properties[] = {
    property<part<&Code::argument_count>>("co_argcount"),
    property<part<&Code::positional_only_count>>("co_posonlyargcount"),
    property<part<&Code::keyword_only_count>>("co_kwonlyargcount"),
    property<plain_local_count>("co_nlocals"),
    property<part<&Code::temporary_count>>("co_stacksize"),
    property<part<&Code::code_flags>>("co_flags"),
    property<part<&Code::instructions>>("co_code"),
    property<part<&Code::constants>>("co_consts"),
    property<part<&Code::names>>("co_names"),
    property<names_of_kind<PlainLocal>>("co_varnames"),
    property<names_of_kind<CellLocal>>("co_cellvars"),
    property<names_of_kind<FreeLocal>>("co_freevars"),
    property<part<&Code::filename>>("co_filename"),
    property<part<&Code::name>>("co_name"),
    property<part<&Code::qualified_name>>("co_qualname"),
    property<part<&Code::first_line>>("co_firstlineno"),
    property<part<&Code::positions>>("co_linetable"),
    property<part<&Code::handlers>>("co_exceptiontable"),
    property<code_line_steps>("co_lnotab"),
};

}  // namespace

constinit const TypeSpec code_spec{.name = "code",
                                   .doc = "Compiled code.",
                                   .flags = WeaklyReferenceable,
                                   .methods = methods,
                                   .properties = properties,
                                   .slots = [](Slots& slots) {
                                       slots.repr = code_repr;
                                       slots.compare = code_compare;
                                       slots.hash = code_hash;
                                   }};

}  // namespace pycore::builtins
