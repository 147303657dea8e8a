package dev.onsager.script;

import dev.onsager.engine.program.Expr;
import dev.onsager.engine.program.Functions;
import dev.onsager.engine.program.Operator;
import dev.onsager.kernels.Entrywise;
import dev.onsager.script.Values.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What the operators and entrywise functions mean for each kind of value. */
final class Arithmetic {
    private final Trace trace;

    Arithmetic(Trace trace) {
        this.trace = trace;
    }

    Object unary(String operator, Object value) {
        if (operator.equals("not")) {
            return Values.bit(!trace.truth(value));
        }
        if (!(value instanceof Double || value instanceof Expr || value instanceof Operator)) {
            throw trace.wrongKind("the operand of " + operator, "a number, a vector or a matrix", value);
        }
        return operator.equals("+") ? value : binary("*", value, -1.0);
    }

    Object binary(String operator, Object left, Object right) {
        if (operator.startsWith("is")) {
            if (!(right instanceof Values.None)) {
                throw trace.mistake("is compares only with None; use == for anything else");
            }
            return Values.bit((left instanceof Values.None) == operator.equals("is"));
        }
        if (operator.equals("@")) {
            return product(left, right);
        }
        if (left instanceof Operator || right instanceof Operator) {
            return onMatrices(operator, left, right);
        }
        if (left instanceof String first && right instanceof String second) {
            return onStrings(operator, first, second);
        }
        if (left instanceof Sequence list && list.mutable()) {
            return onList(operator, list, right);
        }
        if (right instanceof Sequence list && list.mutable()) {
            return onList(operator, list, left);
        }
        String what = "an operand of " + operator;
        return switch (operator) {
            case "+" -> entrywise(what, Entrywise.ADD, left, right);
            case "-" -> entrywise(what, Entrywise.SUBTRACT, left, right);
            case "*" -> entrywise(what, Entrywise.MULTIPLY, left, right);
            case "/" -> entrywise(what, Entrywise.DIVIDE, left, right);
            case "//" -> entrywise(what, Entrywise.FLOOR_DIVIDE, left, right);
            case "%" -> entrywise(what, Entrywise.MODULO, left, right);
            case "**" -> entrywise(what, Entrywise.POWER, left, right);
            case "<" -> entrywise(what, Entrywise.LESS, left, right);
            case "<=" -> entrywise(what, Entrywise.LESS_EQUAL, left, right);
            case ">" -> entrywise(what, Entrywise.LESS, right, left);
            case ">=" -> entrywise(what, Entrywise.LESS_EQUAL, right, left);
            case "==" -> entrywise(what, Entrywise.EQUAL, left, right);
            case "!=" -> entrywise(what, Entrywise.NOT_EQUAL, left, right);
            default -> throw new IllegalArgumentException(operator);
        };
    }

    /** Plain numbers give a plain number, and anything else an operation of the program. */
    Object entrywise(String what, Entrywise function, Object... arguments) {
        double[] numbers = new double[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            if (!(arguments[i] instanceof Double number)) {
                Expr[] operands = new Expr[arguments.length];
                for (int j = 0; j < arguments.length; j++) {
                    operands[j] = trace.numeric(what, arguments[j]);
                }
                return Functions.apply(function, operands);
            }
            numbers[i] = number;
        }
        double result = function.at(numbers);
        if (!Double.isFinite(result)) {
            throw trace.mistake(whyNotFinite(function, numbers, result));
        }
        return result;
    }

    Object sum(Expr vector) {
        return Functions.mean(vector).times((double) vector.length());
    }

    Object product(Object left, Object right) {
        if (left instanceof Operator first && right instanceof Operator second) {
            return first.times(second);
        } else if (left instanceof Operator matrix && right instanceof Expr vector) {
            return applied(matrix).times(vector);
        } else if (left instanceof Expr vector && right instanceof Operator matrix) {
            return applied(matrix).transpose().times(vector);
        } else if (left instanceof Expr first
                && first.isVector()
                && right instanceof Expr second
                && second.isVector()) {
            return sum(first.times(second));
        }
        throw trace.mistake("@ takes matrices and vectors, not " + Values.describe(left) + " and "
                + Values.describe(right) + "; scale with *");
    }

    /**
     * Applying a combination visits each of its terms, which need not add an operation that the program would count.
     */
    Operator applied(Operator matrix) {
        trace.spend(matrix.terms());
        return matrix;
    }

    private Operator onMatrices(String operator, Object left, Object right) {
        Operator matrix = left instanceof Operator first ? first : (Operator) right;
        Object other = left instanceof Operator ? right : left;
        boolean sum = operator.equals("+") || operator.equals("-");
        if (sum && other instanceof Operator second) {
            return matrix.plus(operator.equals("+") ? second : second.scaledBy(-1));
        }
        if (other instanceof Double || (other instanceof Expr scalar && !scalar.isVector())) {
            if (operator.equals("*") || (operator.equals("/") && left instanceof Operator)) {
                return matrix.scaledBy(trace.numeric("a factor", binary(operator, 1.0, other)));
            }
        }
        String hint = operator.equals("*")
                ? "a matrix product is A @ x, and weights go outside it, as in w * (A @ x)"
                : sum
                        ? "apply the matrix first, as in A @ x + c * x"
                        : "a matrix's entries are out of reach, and its square is A @ A";
        throw trace.mistake(
                operator + " cannot combine " + Values.describe(left) + " and " + Values.describe(right) + "; " + hint);
    }

    private Object onStrings(String operator, String left, String right) {
        if (operator.equals("==") || operator.equals("!=")) {
            return Values.bit(left.equals(right) == operator.equals("=="));
        }
        if (!operator.equals("+")) {
            throw trace.mistake("strings take +, == and !=, not " + operator);
        }
        if (left.length() + right.length() > Limits.STRING_LENGTH) {
            throw trace.mistake("joined strings may have up to " + Limits.STRING_LENGTH + " characters");
        }
        trace.spend((left.length() + right.length()) / Long.BYTES);
        return left + right;
    }

    private Sequence onList(String operator, Sequence list, Object other) {
        List<Object> items = new ArrayList<>();
        if (operator.equals("+") && other instanceof Sequence second && second.mutable()) {
            trace.extend(items, list.items());
            trace.extend(items, second.items());
        } else if (operator.equals("*") && other instanceof Double) {
            long copies = trace.whole("the number of copies of a list", other);
            trace.requireListLength((double) copies * list.items().size());
            for (long i = 0; i < copies && !list.items().isEmpty(); i++) {
                trace.extend(items, list.items());
            }
        } else {
            throw trace.mistake(operator + " cannot combine a list and " + Values.describe(other)
                    + "; a list is not a vector, so take an entry, as in xs[-1]");
        }
        return new Sequence(items, true);
    }

    private static String whyNotFinite(Entrywise function, double[] numbers, double result) {
        boolean divides =
                function == Entrywise.DIVIDE || function == Entrywise.FLOOR_DIVIDE || function == Entrywise.MODULO;
        if (divides && numbers[1] == 0) {
            return "division by zero";
        }
        StringJoiner call = new StringJoiner(", ", Builtin.nameOf(function) + "(", ")");
        for (double number : numbers) {
            call.add(Numbers.text(number));
        }
        return call + (Double.isNaN(result) ? " is not a real number" : " is infinite, or too large for a double");
    }
}
