#include "wordcode.h"

namespace pycore::stack_set {
namespace {

using ir::Op;
using enum Argument;
constexpr Argument no_argument = Argument::None;

// Numbers 30 to 48, and from 162 on, are ours. 21 and 58 are 2.7's, for that dialect.
constexpr Word words[] = {
    {PopTop, "POP_TOP", no_argument, Op::Pop, "POP"},
    variant(RotTwo, "ROT_TWO", Op::Swap, "SWAP", 2),
    {RotThree, "ROT_THREE", no_argument, Op::Count, "SWAP"},
    variant(DupTop, "DUP_TOP", Op::Copy, "MOVE", 1),
    {DupTopTwo, "DUP_TOP_TWO", no_argument, Op::Count, "MOVE"},
    {Nop, "NOP", no_argument, Op::Nop},
    unary(10, "UNARY_POSITIVE", UnaryOp::Positive),
    unary(11, "UNARY_NEGATIVE", UnaryOp::Negative),
    {12, "UNARY_NOT", no_argument, Op::Not, "NOT"},
    unary(15, "UNARY_INVERT", UnaryOp::Invert),
    binary(16, "BINARY_MATRIX_MULTIPLY", BinaryOp::MatrixMultiply),
    in_place(17, "INPLACE_MATRIX_MULTIPLY", BinaryOp::MatrixMultiply),
    binary(19, "BINARY_POWER", BinaryOp::Power),
    binary(20, "BINARY_MULTIPLY", BinaryOp::Multiply),
    binary(21, "BINARY_DIVIDE", BinaryOp::ClassicDivide),
    binary(22, "BINARY_MODULO", BinaryOp::Modulo),
    binary(23, "BINARY_ADD", BinaryOp::Add),
    binary(24, "BINARY_SUBTRACT", BinaryOp::Subtract),
    {BinarySubscr, "BINARY_SUBSCR", no_argument, Op::GetItem, "GET_ITEM"},
    binary(26, "BINARY_FLOOR_DIVIDE", BinaryOp::FloorDivide),
    binary(27, "BINARY_TRUE_DIVIDE", BinaryOp::TrueDivide),
    in_place(28, "INPLACE_FLOOR_DIVIDE", BinaryOp::FloorDivide),
    in_place(29, "INPLACE_TRUE_DIVIDE", BinaryOp::TrueDivide),
    {Resume, "RESUME", no_argument, Op::Resume},
    {31, "PUSH_EXCEPT", no_argument, Op::PushHandled, "PUSH_HANDLED"},
    {32, "MATCH_EXCEPTION", no_argument, Op::MatchException},
    {48, "RERAISE", no_argument, Op::Reraise},
    intrinsic(50, "GET_AITER", "AsyncIterator"),
    in_place(55, "INPLACE_ADD", BinaryOp::Add),
    in_place(56, "INPLACE_SUBTRACT", BinaryOp::Subtract),
    in_place(57, "INPLACE_MULTIPLY", BinaryOp::Multiply),
    in_place(58, "INPLACE_DIVIDE", BinaryOp::ClassicDivide),
    in_place(59, "INPLACE_MODULO", BinaryOp::Modulo),
    {60, "STORE_SUBSCR", no_argument, Op::SetItem, "SET_ITEM"},
    {61, "DELETE_SUBSCR", no_argument, Op::DeleteItem, "DELETE_ITEM"},
    binary(62, "BINARY_LSHIFT", BinaryOp::ShiftLeft),
    binary(63, "BINARY_RSHIFT", BinaryOp::ShiftRight),
    binary(64, "BINARY_AND", BinaryOp::And),
    binary(65, "BINARY_XOR", BinaryOp::Xor),
    binary(66, "BINARY_OR", BinaryOp::Or),
    in_place(67, "INPLACE_POWER", BinaryOp::Power),
    {68, "GET_ITER", no_argument, Op::GetIter},
    intrinsic(69, "GET_YIELD_FROM_ITER", "DelegateIterator"),
    statement(70, "PRINT_EXPR", "PrintExpression"),
    intrinsic(71, "LOAD_BUILD_CLASS", "BuildClass"),
    {72, "YIELD_FROM", no_argument, Op::YieldFrom},
    intrinsic(73, "GET_AWAITABLE", "Awaitable"),
    in_place(75, "INPLACE_LSHIFT", BinaryOp::ShiftLeft),
    in_place(76, "INPLACE_RSHIFT", BinaryOp::ShiftRight),
    in_place(77, "INPLACE_AND", BinaryOp::And),
    in_place(78, "INPLACE_XOR", BinaryOp::Xor),
    in_place(79, "INPLACE_OR", BinaryOp::Or),
    {83, "RETURN_VALUE", no_argument, Op::Return, "RETURN"},
    statement(84, "IMPORT_STAR", "ImportStar"),
    statement(85, "SETUP_ANNOTATIONS", "SetUpAnnotations"),
    {86, "YIELD_VALUE", no_argument, Op::Yield, "YIELD"},
    {89, "POP_EXCEPT", no_argument, Op::PopHandled, "POP_HANDLED"},
    {90, "STORE_NAME", Argument::Name, Op::StoreName},
    {91, "DELETE_NAME", Argument::Name, Op::DeleteName},
    {92, "UNPACK_SEQUENCE", Count, Op::Unpack, "UNPACK"},
    {93, "FOR_ITER", Relative, Op::ForIter},
    {UnpackEx, "UNPACK_EX", Special, Op::UnpackStar, "UNPACK_STAR"},
    {95, "STORE_ATTR", Argument::Name, Op::StoreAttr},
    {96, "DELETE_ATTR", Argument::Name, Op::DeleteAttr},
    {97, "STORE_GLOBAL", Argument::Name, Op::StoreGlobal},
    {98, "DELETE_GLOBAL", Argument::Name, Op::DeleteGlobal},
    {LoadConst, "LOAD_CONST", Argument::Constant, Op::LoadConst},
    {101, "LOAD_NAME", Argument::Name, Op::LoadName},
    {102, "BUILD_TUPLE", Count, Op::BuildTuple},
    {103, "BUILD_LIST", Count, Op::BuildList},
    {104, "BUILD_SET", Count, Op::BuildSet},
    {105, "BUILD_MAP", Count, Op::BuildDict, "BUILD_DICT"},
    {106, "LOAD_ATTR", Argument::Name, Op::LoadAttr},
    {CompareOperation, "COMPARE_OP", Special, Op::Compare, "COMPARE"},
    {ImportName, "IMPORT_NAME", Argument::Name, Op::Count},
    {ImportFrom, "IMPORT_FROM", Argument::Name, Op::Count},
    {JumpForward, "JUMP_FORWARD", Relative, Op::Jump, "JUMP"},
    {111, "JUMP_IF_FALSE_OR_POP", Absolute, Op::JumpIfFalseOrPop, "JUMP_IF_FALSE"},
    {112, "JUMP_IF_TRUE_OR_POP", Absolute, Op::JumpIfTrueOrPop, "JUMP_IF_TRUE"},
    {JumpAbsolute, "JUMP_ABSOLUTE", Absolute, Op::Jump, "JUMP"},
    {PopJumpIfFalse, "POP_JUMP_IF_FALSE", Absolute, Op::JumpIfFalse, "JUMP_IF_FALSE"},
    {115, "POP_JUMP_IF_TRUE", Absolute, Op::JumpIfTrue, "JUMP_IF_TRUE"},
    {116, "LOAD_GLOBAL", Argument::Name, Op::LoadGlobal},
    {124, "LOAD_FAST", Local, Op::LoadLocal, "LOAD_LOCAL"},
    {125, "STORE_FAST", Local, Op::StoreLocal, "MOVE"},
    {126, "DELETE_FAST", Local, Op::DeleteLocal, "DELETE_LOCAL"},
    {130, "RAISE_VARARGS", Count, Op::Raise, "RAISE"},
    {131, "CALL_FUNCTION", Count, Op::Call, "CALL"},
    {MakeFunction, "MAKE_FUNCTION", Special, Op::MakeFunction},
    {BuildSlice, "BUILD_SLICE", Special, Op::BuildSlice},
    {135, "LOAD_CLOSURE", Argument::Cell, Op::LoadClosure, "MOVE"},
    {136, "LOAD_DEREF", Argument::Cell, Op::LoadCell, "LOAD_CELL"},
    {137, "STORE_DEREF", Argument::Cell, Op::StoreCell, "STORE_CELL"},
    {138, "DELETE_DEREF", Argument::Cell, Op::DeleteCell, "DELETE_CELL"},
    {CallFunctionKw, "CALL_FUNCTION_KW", Special, Op::Call, "CALL_KEYWORDS"},
    {142, "CALL_FUNCTION_EX", Count, Op::CallSpread, "CALL_SPREAD"},
    {ExtendedArg, "EXTENDED_ARG", Special, Op::Nop, "NOP"},
    {145, "LIST_APPEND", Count, Op::ListAppend},
    {146, "SET_ADD", Count, Op::SetAdd},
    {147, "MAP_ADD", Count, Op::DictAdd, "DICT_ADD"},
    {FormatValue, "FORMAT_VALUE", Special, Op::Format, "FORMAT"},
    {157, "BUILD_STRING", Count, Op::BuildString},
    {160, "LOAD_METHOD", Argument::Name, Op::LoadMethod},
    {161, "CALL_METHOD", Count, Op::CallMethod, "CALL"},
    {162, "LIST_EXTEND", Count, Op::ListExtend},
    {163, "SET_UPDATE", Count, Op::SetUpdate},
    {164, "DICT_MERGE", Count, Op::DictMerge},
    {165, "DICT_UPDATE", Count, Op::DictUpdate},
    {166, "COPY", Count, Op::Copy, "MOVE"},
    {167, "SWAP", Count, Op::Swap},
    {168, "CLEAR_FAST", Local, Op::ClearLocal, "CLEAR_LOCAL"},
    {169, "MAKE_CELL", Argument::Cell, Op::MakeCell},
    {CallMethodKw, "CALL_METHOD_KW", Special, Op::CallMethod, "CALL_KEYWORDS"},
    {LoadSuperAttr, "LOAD_SUPER_ATTR", Special, Op::LoadSuperAttr},
    {LoadSuperMethod, "LOAD_SUPER_METHOD", Special, Op::LoadSuperMethod},
    {CallIntrinsic, "CALL_INTRINSIC", Count, Op::Intrinsic, "INTRINSIC"},
    {174, "LOAD_FROM_DICT_OR_DEREF", Argument::Cell, Op::LoadFromDictOrCell, "LOAD_FROM_DICT_OR_CELL"},
};

constexpr WordsByNumber words_by_number = index_words(words);

constexpr const char* conversion_names[] = {"", "str", "repr", "ascii"};
constexpr const char* function_parts[] = {"defaults", "kwdefaults", "annotations", "closure"};

std::string special_text(const Code& code, unsigned number, size_t argument) {
    std::string text;
    auto add = [&](const char* part) { text += (text.empty() ? "" : ", ") + std::string{part}; };
    if ((number == LoadSuperAttr || number == LoadSuperMethod) && argument / 2 < code.names->values().size())
        return code.names->values()[argument / 2].as<Str>().utf8();
    if (number == FormatValue) {
        add(conversion_names[argument % has_format_spec]);
        if (argument & has_format_spec)
            add("with format");
    }
    for (size_t bit = 0; number == MakeFunction && bit < std::size(function_parts); ++bit) {
        if (argument >> bit & 1)
            add(function_parts[bit]);
    }
    return text;
}

}  // namespace

constexpr Encoding encoding{.set_name = set_name,
                            .words = words,
                            .by_number = words_by_number,
                            .first_with_argument = 0,
                            .argument_size = 1,
                            .extended_arg = ExtendedArg,
                            .resume = Resume,
                            .special_text = special_text};

}  // namespace pycore::stack_set
