// The operations that the syntax tree's operators stand for.
#pragma once

#include "pycore/ast.h"
#include "pycore/slots.h"

namespace pycore::ast {

constexpr BinaryOp operation_of(Operator op) {
    using enum BinaryOp;
    constexpr BinaryOp operations[] = {Add,    Subtract, Multiply,   MatrixMultiply, TrueDivide,
                                       Modulo, Power,    ShiftLeft,  ShiftRight,     Or,
                                       Xor,    And,      FloorDivide};
    return operations[static_cast<size_t>(op)];
}

// Not for `not`.
constexpr pycore::UnaryOp operation_of(UnaryOperator op) {
    using enum pycore::UnaryOp;
    return op == UnaryOperator::Invert ? Invert : op == UnaryOperator::UAdd ? Positive : Negative;
}

}  // namespace pycore::ast
