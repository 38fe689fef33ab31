package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TrinoValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Puts an expression on one row in Trino's words, with the meaning that DuckDB gives it. It works
 * from DuckDB's own binding, where each value has its type and each conversion is written out, and
 * knows only operations that give the same result for those types.
 */
public final class BoundExpression {

  private static final String INTEGER = "TINYINT|SMALLINT|INTEGER|BIGINT";
  private static final String EXACT = INTEGER + "|DECIMAL.*";
  private static final String NUMBER = EXACT + "|DOUBLE";
  private static final String TIME = "DATE|TIMESTAMP.*";

  /** Operands are repeated where Trino lacks an operation, and it limits a statement's length. */
  private static final int LONGEST = 20_000;

  /** What DuckDB trims: the space separators of Unicode. */
  private static final String SPACES =
      "U&' \\00A0\\1680\\2000\\2001\\2002\\2003\\2004\\2005\\2006\\2007\\2008\\2009\\200A\\202F\\205F\\3000'";

  private static final Map<String, String> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL", "=",
          "COMPARE_NOTEQUAL", "<>",
          "COMPARE_LESSTHAN", "<",
          "COMPARE_GREATERTHAN", ">",
          "COMPARE_LESSTHANOREQUALTO", "<=",
          "COMPARE_GREATERTHANOREQUALTO", ">=",
          "COMPARE_DISTINCT_FROM", "is distinct from",
          "COMPARE_NOT_DISTINCT_FROM", "is not distinct from");

  /** Ends the translation. */
  private static final class OnlyInDuckDb extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final List<SqlColumn> columns;

  private BoundExpression(List<SqlColumn> columns) {
    this.columns = columns;
  }

  /** Empty if Trino might give another result. Takes any DuckDB, and the columns in sight. */
  public static Optional<String> forTrino(
      Database duckDb, String expression, List<SqlColumn> columns) {
    String query =
        "select " + Sql.enclose(expression) + " from " + SqlColumn.noRows(columns) + " r";
    JsonNode plan =
        JsonMapper.shared()
            .readTree(
                duckDb
                    .texts(
                        "select cast(json_serialize_plan("
                            + literal(query)
                            + ", optimize := false) as varchar)")
                    .get(0))
            .path("plans")
            .path(0);
    // Anything between the expression and its row comes from a subquery, a window or the like.
    JsonNode row = plan.path("children").path(0);
    if (!word(row, "type").equals("LOGICAL_PROJECTION")
        || row.path("expressions").size() != columns.size()
        || plan.path("expressions").size() != 1) {
      return Optional.empty();
    }
    try {
      return Optional.of(new BoundExpression(columns).of(plan.path("expressions").path(0)));
    } catch (OnlyInDuckDb e) {
      return Optional.empty();
    }
  }

  private static String word(JsonNode node, String field) {
    return node.path(field).asString("");
  }

  private static void require(boolean isSame) {
    if (!isSame) {
      throw new OnlyInDuckDb();
    }
  }

  private static List<JsonNode> operands(JsonNode node) {
    return node.path("children").valueStream().toList();
  }

  private static JsonNode typeNode(JsonNode node) {
    return node.has("return_type") ? node.path("return_type") : node.path("value").path("type");
  }

  private static int scaleOf(JsonNode node) {
    return typeNode(node).path("type_info").path("scale").asInt(0);
  }

  private static int widthOf(JsonNode node) {
    return typeNode(node).path("type_info").path("width").asInt(19);
  }

  /** In Trino's spelling. */
  private static String typeOf(JsonNode node) {
    String id = word(typeNode(node), "id");
    // Only a conjunction does not name its type.
    return switch (id) {
      case "" -> "BOOLEAN";
      case "DECIMAL" -> "DECIMAL(" + widthOf(node) + "," + scaleOf(node) + ")";
      case "TIMESTAMP" -> "TIMESTAMP(6)";
      default -> {
        require(
            id.matches(NUMBER + "|BOOLEAN|DATE|VARCHAR|NULL")
                && word(typeNode(node).path("type_info"), "collation").isEmpty());
        yield id;
      }
    };
  }

  private static boolean is(JsonNode node, String types) {
    return typeOf(node).matches(types);
  }

  /** The text of a constant. */
  private static Optional<String> constantIn(JsonNode node) {
    if (word(node, "type").equals("OPERATOR_CAST") && is(node, "VARCHAR|" + INTEGER)) {
      return constantIn(operands(node).get(0))
          .filter(text ->
              typeOf(node).equals(typeOf(operands(node).get(0))) || text.matches("\\d{1,2}"));
    }
    return word(node, "type").equals("VALUE_CONSTANT")
            && node.path("value").has("value")
            && is(node, "VARCHAR|" + INTEGER)
        ? Optional.of(word(node.path("value"), "value"))
        : Optional.empty();
  }

  private static String constantIn(JsonNode node, String pattern) {
    return constantIn(node).filter(text -> text.matches(pattern)).orElseThrow(OnlyInDuckDb::new);
  }

  private String of(JsonNode node) {
    String kind = word(node, "type");
    List<JsonNode> operands = operands(node);
    String text =
        switch (kind) {
          case "BOUND_REF" -> quote(columns.get(node.path("index").asInt(0)).name());
          case "VALUE_CONSTANT" -> constant(node);
          case "OPERATOR_CAST" -> {
            String cast = cast(operands.get(0), node);
            yield node.path("function_data").path("try_cast").asBoolean(false)
                ? tryCast(operands.get(0), cast)
                : cast;
          }
          case "CONJUNCTION_AND" -> all(operands, " and ");
          case "CONJUNCTION_OR" -> all(operands, " or ");
          case "OPERATOR_NOT" -> "(not " + of(operands.get(0)) + ")";
          case "OPERATOR_IS_NULL" -> "(" + of(operands.get(0)) + " is null)";
          case "OPERATOR_IS_NOT_NULL" -> "(" + of(operands.get(0)) + " is not null)";
          case "OPERATOR_COALESCE" ->
              operands.size() == 1 ? of(operands.get(0)) : "coalesce" + all(operands, ", ");
          case "OPERATOR_TRY" -> "try(" + of(operands.get(0)) + ")";
          case "COMPARE_IN" -> among(operands);
          case "COMPARE_NOT_IN" -> "(not " + among(operands) + ")";
          case "COMPARE_BETWEEN" -> between(node);
          case "CASE_EXPR" ->
              node.path("case_checks")
                  .valueStream()
                  .map(check ->
                      " when "
                          + of(check.path("when_expr"))
                          + " then "
                          + of(check.path("then_expr")))
                  .collect(joining("", "(case", " else " + of(node.path("else_expr")) + " end)"));
          case "BOUND_FUNCTION" -> function(node);
          default -> {
            require(COMPARISONS.containsKey(kind) && operands.size() == 2);
            yield compare(operands.get(0), COMPARISONS.getOrDefault(kind, ""), operands.get(1));
          }
        };
    require(text.length() <= LONGEST);
    return text;
  }

  private String all(List<JsonNode> operands, String separator) {
    return operands.stream().map(this::of).collect(joining(separator, "(", ")"));
  }

  private static String as(String value, JsonNode typed) {
    return is(typed, "NULL") ? "null" : "cast(" + value + " as " + typeOf(typed) + ")";
  }

  private static String constant(JsonNode node) {
    if (node.path("value").path("is_null").asBoolean(false)) {
      return as("null", node);
    }
    JsonNode value = node.path("value").path("value");
    if (is(node, "DECIMAL.*")) {
      BigInteger digits =
          value.isObject()
              ? new BigInteger(word(value, "upper"))
                  .shiftLeft(Long.SIZE)
                  .add(new BigInteger(word(value, "lower")))
              : new BigInteger(value.asString());
      return as(literal(new BigDecimal(digits, scaleOf(node)).toPlainString()), node);
    }
    require(is(node, NUMBER + "|BOOLEAN|VARCHAR"));
    return as(literal(value.asString()), node);
  }

  /** An operand that fails is not what {@code try_cast} catches. */
  private String tryCast(JsonNode operand, String cast) {
    return "if(" + of(operand) + " is not null, try(" + cast + "))";
  }

  private String cast(JsonNode from, JsonNode to) {

    if (is(to, "DECIMAL.*")
        && word(from, "type").equals("OPERATOR_CAST")
        && is(from, "VARCHAR")
        && is(operands(from).get(0), "DOUBLE")) {
      // Trino always goes by way of a double's shortest text.
      return as(of(operands(from).get(0)), to);
    }
    String value = of(from);
    if (typeOf(from).equals(typeOf(to))) {
      return value;
    }
    if (is(from, "VARCHAR")) {
      // The two read texts differently, but for plain constants.
      String plain =
          is(to, INTEGER)
              ? "-?\\d+"
              : is(to, NUMBER)
                  ? "-?\\d+(\\.\\d+)?"
                  : is(to, "BOOLEAN")
                      ? "true|false"
                      : "\\d{4}-\\d\\d-\\d\\d"
                          + (is(to, "DATE") ? "" : "( \\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?");
      return as(literal(constantIn(from, plain)), to);
    }
    if (is(to, "VARCHAR") && is(from, "TIMESTAMP.*")) {
      return TrinoValues.text(value, "timestamp");
    }
    if (is(from, "DOUBLE") && is(to, INTEGER)) {
      // DuckDB rounds a half to the even side.
      return as(
          sql("if(abs({x} - truncate({x})) = 0.5e0, 2 * round({x} / 2), round({x}))")
              .with("x", value)
              .text(),
          to);
    }
    if (is(from, "DECIMAL.*") && is(to, "DOUBLE") && widthOf(from) > 15 && scaleOf(from) > 0) {
      require(scaleOf(from) <= 15);
      // What a double cannot hold exactly, DuckDB converts in two parts.
      return sql("if(abs({x}) <= {exact}, cast({x} as double), cast(truncate({x}) as double) +"
              + " cast({x} - truncate({x}) as double))")
          .with("x", value)
          .with(
              "exact", new BigDecimal(BigInteger.ONE.shiftLeft(53), scaleOf(from)).toPlainString())
          .text();
    }
    require(
        is(from, "NULL")
            || (is(from, EXACT) && is(to, NUMBER))
            || (is(from, "BOOLEAN") && is(to, INTEGER))
            || (is(from, INTEGER) && is(to, "BOOLEAN"))
            || (is(from, TIME) && is(to, TIME))
            || (is(to, "VARCHAR")
                && (is(from, INTEGER + "|BOOLEAN|DATE")
                    || (is(from, "DECIMAL.*") && widthOf(from) > scaleOf(from)))));
    return as(value, to);
  }

  /** To DuckDB, a double that is no number equals itself, and is above all others. */
  private String compare(JsonNode left, String sign, JsonNode right) {
    return sql(is(left, "DOUBLE")
            ? "if(is_nan({a}) or is_nan({b}), is_nan({a}) {sign} is_nan({b}), {a} {sign} {b})"
            : "({a} {sign} {b})")
        .with("a", of(left))
        .with("sign", sign)
        .with("b", of(right))
        .text();
  }

  private String between(JsonNode node) {
    List<JsonNode> operands = operands(node);
    require(operands.size() == 3);
    return "("
        + compare(operands.get(0), ">=", operands.get(1))
        + " and "
        + compare(operands.get(0), "<=", operands.get(2))
        + ")";
  }

  private String among(List<JsonNode> operands) {
    JsonNode value = operands.get(0);
    List<JsonNode> list = operands.subList(1, operands.size());
    return is(value, "DOUBLE")
        ? anyOf(list, other -> compare(value, "=", other))
        : "(" + of(value) + " in " + all(list, ", ") + ")";
  }

  private String function(JsonNode node) {
    JsonNode path = node.path("qname").path("path");
    String name = path.path(path.size() - 1).asString("");
    List<JsonNode> operands = operands(node);
    require(!operands.isEmpty());
    if (name.equals("struct_pack")) {
      require(operands.size() == 1);
      String field = word(typeNode(node).path("type_info").path("child_types").path(0), "first");
      return "cast(row("
          + of(operands.get(0))
          + ") as row("
          + quote(field)
          + " "
          + typeOf(operands.get(0))
          + "))";
    }
    if (name.matches("greatest|least")) {
      require(!is(node, "DOUBLE"));
      // DuckDB passes over a null, and Trino gives one.
      return "array_"
          + (name.equals("least") ? "min" : "max")
          + "(filter(array["
          + each(operands, this::of)
          + "], _each -> _each is not null))";
    }
    if (is(operands.get(0), "VARCHAR")) {
      return as(ofText(name, operands), node);
    }
    return as(is(operands.get(0), TIME) ? ofTime(name, operands) : ofNumber(name, operands), node);
  }

  private String ofNumber(String name, List<JsonNode> operands) {
    require(operands.stream().allMatch(operand -> is(operand, NUMBER)));
    JsonNode first = operands.get(0);
    return switch (name) {
      case "+", "-", "*", "%" -> {
        // Newer Trinos give up decimals beyond the sixth where a result could have over 38 digits.
        require(
            operands.stream().mapToInt(BoundExpression::scaleOf).sum() <= 6
                || operands.stream().mapToInt(BoundExpression::widthOf).sum() <= 38
                || (!name.equals("*") && widthOf(first) < 38));
        yield operands.size() == 1
            ? "(" + name + " " + of(first) + ")"
            : all(operands, " " + name + " ");
      }
      case "/" -> {
        require(is(first, "DOUBLE"));
        yield all(operands, " / ");
      }
      case "//" -> {
        require(is(first, INTEGER));
        yield all(operands, " / ");
      }
      case "abs", "floor", "ceil", "ceiling" -> name + all(operands, ", ");
      case "round" ->
          round(
              first,
              operands.size() == 1 ? 0 : Integer.parseInt(constantIn(operands.get(1), "\\d")));
      default -> throw new OnlyInDuckDb();
    };
  }

  private String round(JsonNode number, int decimals) {
    if (!is(number, "DOUBLE")) {
      return "round(" + of(number) + ", " + decimals + ")";
    }
    // Beyond 2^52 a double has no fraction.
    return sql("if(is_finite({x} * {scale}), if(abs({x} * {scale}) < 4503599627370496e0, round({x}"
            + " * {scale}), {x} * {scale}) / {scale}, {x})")
        .with("x", of(number))
        .with("scale", "1e" + decimals)
        .text();
  }

  private String ofText(String name, List<JsonNode> operands) {
    String text = of(operands.get(0));
    return switch (name) {
      case "||" -> all(operands, " || ");
      case "concat" -> "concat_ws('', " + each(operands, this::of) + ")";
      case "length", "len", "char_length" -> "length(" + text + ")";
      case "lower", "lcase" -> "lower(" + text + ")";
      case "upper", "ucase" -> Translation.upper(text);
      case "trim", "ltrim", "rtrim" ->
          name + "(" + text + ", " + (operands.size() == 1 ? SPACES : of(operands.get(1))) + ")";
      case "~~" -> all(operands, " like ");
      case "!~~" -> all(operands, " not like ");
      case "~~*" -> "(lower(" + text + ") like lower(" + of(operands.get(1)) + "))";
      case "!~~*" -> "(lower(" + text + ") not like lower(" + of(operands.get(1)) + "))";
      case "starts_with", "prefix" -> "starts_with" + all(operands, ", ");
      case "contains" -> "(strpos" + all(operands, ", ") + " > 0)";
      case "strpos", "instr", "position" -> "strpos" + all(operands, ", ");
      case "replace" -> {
        constantIn(operands.get(1), "(?s).+");
        yield "replace" + all(operands, ", ");
      }
      case "left" -> "substr(" + text + ", 1, " + constantIn(operands.get(1), "\\d{1,9}") + ")";
      case "right" ->
          "reverse(substr(reverse("
              + text
              + "), 1, "
              + constantIn(operands.get(1), "\\d{1,9}")
              + "))";
      case "substr", "substring" ->
          "substr("
              + text
              + ", "
              + each(
                  operands.subList(1, operands.size()),
                  operand -> constantIn(operand, "[1-9]\\d{0,8}"))
              + ")";
      case "regexp_full_match" -> {
        require(operands.size() == 2);
        yield "regexp_like("
            + text
            + ", "
            + literal(
                Patterns.wholeMatch(constantIn(operands.get(1), ".*"))
                    .orElseThrow(OnlyInDuckDb::new))
            + ")";
      }
      default -> throw new OnlyInDuckDb();
    };
  }

  private String ofTime(String name, List<JsonNode> operands) {
    String time = of(operands.get(0));
    if (name.matches("year|quarter|month|day|hour|minute")) {
      return name + "(cast(" + time + " as timestamp(6)))";
    }
    require(
        name.matches("[-+]")
            && operands.size() == 2
            && is(operands.get(0), "DATE")
            && is(operands.get(1), "DATE|INTEGER"));
    return is(operands.get(1), "DATE")
        ? "date_diff('day', " + of(operands.get(1)) + ", " + time + ")"
        : "date_add('day', " + name + " " + of(operands.get(1)) + ", " + time + ")";
  }
}
