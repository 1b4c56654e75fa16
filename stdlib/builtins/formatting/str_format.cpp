// str.format() and str.format_map().
#include "formatting.h"
#include "specification.h"

namespace pycore::builtins {
namespace {

class Formatter {
public:
    // With a mapping, names are looked up in it and there are no positional arguments.
    Formatter(Thread& thread, Args args, Value mapping = {}, TextRules* rules = nullptr)
        : thread_{thread}, args_{args}, mapping_{mapping}, rules_{rules} {}

    Result<Ref<Str>> expand(Cursor format, int depth = 0) {
        constexpr int deepest = 1;
        if (depth > deepest)
            return thread_.raise(Exc::ValueError, "Max string recursion exceeded");
        StrBuilder output{thread_};
        for (Markup markup; !format.is_empty();) {
            Index start = format.start;
            format.skip_until('{', '}');
            if (format.start != start)
                TRY(Cursor{*format.text, start, format.start}.append_to(output));
            if (Cursor after = format; after.skip('{') && after.skip('}')) {
                format = after;
                TRY(append_value(output, TRY(argument({})), {*format.text, 0, 0}));
                continue;
            }
            TRY(take_markup(thread_, format, markup));
            if (!markup.has_field) {
                TRY(markup.literal.append_to(output));
                continue;
            }
            Owned value = TRY(field_value(markup));
            Ref<Str> expanded = markup.spec_has_fields ? TRY(expand(markup.spec, depth + 1)) : Ref<Str>{};
            Cursor spec = expanded ? Cursor{*expanded} : markup.spec;
            // A text that is the whole result need not be copied.
            if (format.is_empty() && output.length() == 0 && value.is_exact<Str>() && !rules_)
                return formatted_text(thread_, value.as<Str>(), spec);
            TRY(append_value(output, value, spec));
        }
        return output.finish();
    }

private:
    enum class Numbering : uint8_t { Undecided, Automatic, Manual };

    Result<void> append_value(StrBuilder& output, Value value, Cursor spec) {
        bool is_fixed_point = value.is_small_float() && !spec.is_empty() && (*spec.text)[spec.stop - 1] == 'f';
        if (!rules_ || needs_no_rules(value) || is_fixed_point)
            return append_formatted(thread_, output, value, spec);
        return output.append(*TRY(rules_->field_of(value, TRY(spec.to_str(thread_)))));
    }

    PYCORE_INLINE Result<Owned> field_value(const Markup& markup) {
        Cursor name = markup.name;
        Owned value = TRY(argument(name.is_empty() ? name : take_argument_name(name)));
        while (!name.is_empty()) {
            Accessor accessor = TRY(take_accessor(thread_, name));
            value = TRY(accessor.is_attribute ? get_attr(thread_, value, *intern(thread_, accessor.key.as<Str>()))
                                              : get_item(thread_, value, accessor.key));
        }
        if (markup.conversion)
            value = TRY(converted(value, markup.conversion));
        return value;
    }

    Result<Ref<Str>> converted(Value value, CodePoint conversion) {
        if (rules_ && (conversion == 'r' || conversion == 's'))
            return rules_->text_of(value, conversion);
        if (rules_ && !rules_->has_ascii_conversion)
            return thread_.raise(Exc::ValueError, "Unknown conversion specifier {}", show_code(conversion));
        switch (conversion) {
        case 'r':
            return repr(thread_, value);
        case 's':
            return to_str(thread_, value);
        case 'a':
            return ascii_repr(thread_, value);
        default:
            return thread_.raise(Exc::ValueError, "Unknown conversion specifier {}", show_code(conversion));
        }
    }

    PYCORE_INLINE Result<Owned> argument(const Cursor& name) {
        bool is_word = name.peek() > '9' && name.peek() < 128;
        Index position = name.is_empty() ? next_position_++ : is_word ? -1 : TRY(name.as_number(thread_));
        if (position < 0)
            return keyword_argument(*TRY(name.to_str(thread_)));
        Numbering used = name.is_empty() ? Numbering::Automatic : Numbering::Manual;
        if (numbering_ != Numbering::Undecided && numbering_ != used)
            return thread_.raise(Exc::ValueError,
                                 used == Numbering::Automatic
                                     ? "cannot switch from manual field specification to automatic field numbering"
                                     : "cannot switch from automatic field numbering to manual field specification");
        numbering_ = used;
        if (mapping_)
            return thread_.raise(Exc::ValueError, "Format string contains positional fields");
        if (static_cast<size_t>(position) >= args_.count)
            return thread_.raise(Exc::IndexError, "Replacement index {} out of range for positional args tuple",
                                 position);
        return args_[position];
    }

    Result<Owned> keyword_argument(const Str& name) {
        constexpr size_t most_searched = 32;
        size_t count = args_.keyword_count();
        if (count > most_searched && !keywords_)
            keywords_ = TRY(keywords_to_dict(thread_, args_));
        if (mapping_ || keywords_)
            return get_item(thread_, mapping_ ? mapping_ : Value{*keywords_}, name);
        for (size_t at = 0; at < count; ++at) {
            if (args_.keyword_name(at).equals(name))
                return args_.keyword_value(at);
        }
        return thread_.raise_with(Exc::KeyError, name);
    }

    Thread& thread_;
    Args args_;
    Value mapping_;
    TextRules* rules_;
    Ref<Dict> keywords_;
    Numbering numbering_ = Numbering::Undecided;
    Index next_position_ = 0;
};

}  // namespace

Result<Ref<Str>> str_format(Thread& thread, const Str& self, Args args) { return Formatter{thread, args}.expand(self); }

Result<Ref<Str>> braces_by_rules(Thread& thread, const Str& format, Args args, TextRules& rules) {
    return Formatter{thread, args, {}, &rules}.expand(format);
}

Result<Ref<Str>> str_format_map(Thread& thread, const Str& self, Value mapping) {
    return Formatter{thread, {}, mapping}.expand(self);
}

}  // namespace pycore::builtins
