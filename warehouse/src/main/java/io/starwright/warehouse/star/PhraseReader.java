package io.starwright.warehouse.star;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Levels;
import io.starwright.config.model.SqlWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns a parsed expression into a {@link Phrase}. It passes over the options of other dialects, so
 * a caller must see that the phrase has the {@linkplain SqlWords#tokens tokens} of the text.
 */
public final class PhraseReader {

  /** The aggregate functions whose result does not depend on the order of the rows. */
  private static final Set<String> AGGREGATES =
      words(
          """
          sum count min max avg bool_and bool_or median quantile_cont quantile_disc stddev stddev_pop stddev_samp
          variance var_pop var_samp corr covar_pop covar_samp
          """);

  /** The functions that depend on their arguments alone, and what the parser takes for such. */
  private static final Set<String> PURE =
      words(
          """
          abs ceil ceiling floor round trunc sign mod power pow sqrt exp ln log log10 greatest least coalesce nullif ifnull if
          lower upper length char_length ltrim rtrim substr substring left right replace concat concat_ws lpad rpad split_part
          strpos starts_with ends_with contains regexp_matches regexp_replace regexp_extract printf to_char strftime
          date_trunc date_part date_diff datediff make_date year quarter month week day dayofweek isodow hour minute
          monthname dayname rollup cube grouping
          """);

  /** PostgreSQL reads these as times. */
  private static final Set<String> CLOCK_TEXTS = words("now today tomorrow yesterday");

  private final List<Phrase.Piece> pieces = new ArrayList<>();

  private PhraseReader() {}

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }

  /** Reads one expression. */
  static Phrase read(String sql) {
    try {
      Phrase phrase = read(CCJSqlParserUtil.parseCondExpression(sql, false));
      if (new SqlWords(sql).isPlain() && new SqlWords(phrase.sql()).spells(new SqlWords(sql))) {
        return phrase;
      }
    } catch (JSQLParserException | TokenMgrException unknownSyntax) {
      // It comes to the same as syntax that was passed over.
    }
    throw unknown(sql);
  }

  /** Reads an expression, or a list of them; nothing gives the empty phrase. */
  public static Phrase read(@Nullable Expression expression) {
    PhraseReader reader = new PhraseReader();
    reader.add(expression);
    return new Phrase(List.copyOf(reader.pieces));
  }

  /** What follows the expression in an item of {@code order by}. */
  public static String direction(OrderByElement item) {
    return (item.isAscDescPresent() ? (item.isAsc() ? " asc" : " desc") : "")
        + (item.getNullOrdering() == null
            ? ""
            : " " + item.getNullOrdering().name().replace('_', ' '));
  }

  private static NotUnderstood unknown(Object sql) {
    return new NotUnderstood(
        "the navigator does not know " + StringUtils.abbreviate(sql.toString(), 60));
  }

  /** Adds expressions and syntax, and passes over what is absent. */
  private void add(@Nullable Object... parts) {
    for (Object part : parts) {
      if (part instanceof String syntax && !syntax.isEmpty()) {
        pieces.add(new Phrase.Syntax(lower(syntax)));
      } else if (part instanceof Expression expression
          && !(addValue(expression) || addOperation(expression) || addTest(expression))) {
        throw unknown(expression);
      }
    }
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  private static String not(boolean isNot) {
    return isNot ? "not" : "";
  }

  private boolean addValue(Expression node) {
    if (node instanceof Column column) {
      pieces.add(new Phrase.Name(column.getFullyQualifiedName()));
    } else if (node instanceof DateUnitExpression) {
      pieces.add(new Phrase.Name(lower(node.toString())));
    } else if (node instanceof StringValue text) {
      pieces.add(
          CLOCK_TEXTS.contains(lower(text.getValue().strip()))
              ? new Phrase.Outside(text.toString())
              : new Phrase.Syntax(text.toString()));
    } else if (node instanceof LongValue
        || node instanceof DoubleValue
        || node instanceof NullValue
        || node instanceof BooleanValue) {
      add(node.toString());
    } else if (node instanceof TimeKeyExpression
        || (node instanceof Function call && call.getName().equalsIgnoreCase("now"))) {
      pieces.add(new Phrase.Outside(node instanceof Function ? "now()" : node.toString()));
    } else if (node instanceof DateTimeLiteralExpression literal) {
      add(literal.getType().name(), new StringValue(literal.getValue()));
    } else if (node instanceof IntervalExpression interval && interval.getExpression() == null) {
      pieces.add(new Phrase.Syntax(interval.toString()));
    } else {
      return false;
    }
    return true;
  }

  private boolean addOperation(Expression node) {
    switch (node) {
      case BinaryExpression operation ->
          add(
              operation.getLeftExpression(),
              operation instanceof LikeExpression like
                  ? (like.isNot() ? "not " : "") + like.getLikeKeyWord()
                  : operation.getStringExpression().strip(),
              operation.getRightExpression());
      case ParenthesedExpressionList<?> list -> {
        add("(");
        addAll(list);
        add(")");
      }
      case ExpressionList<?> list -> addAll(list);
      case SignedExpression signed -> add(String.valueOf(signed.getSign()), signed.getExpression());
      case CaseExpression choice -> {
        add("case", choice.getSwitchExpression());
        choice
            .getWhenClauses()
            .forEach(
                when -> add("when", when.getWhenExpression(), "then", when.getThenExpression()));
        add(choice.getElseExpression() == null ? "" : "else", choice.getElseExpression(), "end");
      }
      case CastExpression cast -> addCast(cast);
      case ExtractExpression extract ->
          add("extract", "(", extract.getName(), "from", extract.getExpression(), ")");
      case TrimFunction trim -> add("trim", "(", trim.getExpression(), ")");
      case Function function -> addCall(function);
      case AnalyticExpression analytic -> addCall(analytic);
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean addTest(Expression node) {
    switch (node) {
      case NotExpression negation -> add("not", negation.getExpression());
      case IsNullExpression test -> add(test.getLeftExpression(), "is", not(test.isNot()), "null");
      case IsBooleanExpression test ->
          add(test.getLeftExpression(), "is", not(test.isNot()), String.valueOf(test.isTrue()));
      case Between range ->
          add(
              range.getLeftExpression(),
              not(range.isNot()),
              "between",
              range.getBetweenExpressionStart(),
              "and",
              range.getBetweenExpressionEnd());
      case InExpression in when in.getRightExpression() instanceof ParenthesedExpressionList ->
          add(in.getLeftExpression(), not(in.isNot()), "in", in.getRightExpression());
      default -> {
        return false;
      }
    }
    return true;
  }

  private void addAll(List<? extends Expression> list) {
    for (int i = 0; i < list.size(); i++) {
      add(i == 0 ? "" : ",", list.get(i));
    }
  }

  private void addCast(CastExpression cast) {
    String type = cast.getColDataType().toString();
    if (cast.isImplicitCast()) {
      add(type, cast.getLeftExpression());
    } else if (cast.isUseCastKeyword()) {
      add(cast.keyword, "(", cast.getLeftExpression(), "as", type, ")");
    } else {
      add(cast.getLeftExpression(), "::", type);
    }
  }

  private void addCall(Function call) {
    String name = lower(call.getName());
    if (AGGREGATES.contains(name) || Levels.Balance.calledBy(name).isPresent()) {
      pieces.add(
          new Phrase.Call(name, call.isDistinct(), arguments(call.getParameters()), Phrase.EMPTY));
    } else if (PURE.contains(name)) {
      add(name, "(", call.getParameters(), ")");
    } else {
      throw unknown(name + "()");
    }
  }

  private static Phrase arguments(@Nullable Expression arguments) {
    return String.valueOf(arguments).equals("*")
        ? new Phrase(List.of(new Phrase.Syntax("*")))
        : read(arguments);
  }

  private void addCall(AnalyticExpression call) {
    String name = lower(call.getName());
    if (call.getType() == AnalyticType.FILTER_ONLY && AGGREGATES.contains(name)) {
      pieces.add(
          new Phrase.Call(
              name,
              call.isDistinct(),
              arguments(call.getExpression()),
              read(call.getFilterExpression())));
      return;
    }
    add(name, "(");
    pieces.addAll(arguments(call.getExpression()).pieces());
    Stream.of(call.getOffset(), call.getDefaultValue())
        .filter(Objects::nonNull)
        .forEach(more -> add(",", more));
    add(")");
    pieces.add(Phrase.OVER);
    add("(");
    if (call.getPartitionExpressionList() != null && !call.getPartitionExpressionList().isEmpty()) {
      add("partition by", call.getPartitionExpressionList());
    }
    List<OrderByElement> order = requireNonNullElse(call.getOrderByElements(), List.of());
    for (int i = 0; i < order.size(); i++) {
      add(i == 0 ? "order by" : ",", order.get(i).getExpression(), direction(order.get(i)).strip());
    }
    String frame = lower(Objects.toString(call.getWindowElement(), "")).strip();
    if (!frame.matches(
        "(\\s|\\d|rows|range|between|and|unbounded|preceding|following|current row)*+")) {
      throw unknown(frame);
    }
    add(frame, ")");
  }
}
