package io.starwright.routes.csv;

import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.warehouse.decision.MemberRuling;
import io.starwright.warehouse.decision.Refusals;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.EnteredValues;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.overview.MissingKey;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dimension's missing keys as a CSV file, in which an operator writes decisions. */
public final class DecisionSheet {
  // A space keeps these apart from the dimension's own columns.
  private static final String KEY = "missing key";
  private static final String REF = "key reference";
  private static final String DECISION = "your decision";
  private static final String MEMBER = "map to";
  private static final String UNTIL = "wait until";
  private static final String REASON = "your reason";

  /** The decisions in a file, and the conventions that its values follow. */
  public record Filled(List<MemberRuling> rulings, EnteredValues.Spelling spelling) {}

  private DecisionSheet() {}

  /**
   * The columns that an operator can fill in. The key is among them only for the value of an
   * alternate key.
   */
  public static List<Field> attributes(Dimension dimension, boolean needsKey) {
    Feed feed = Feeds.ofAttributes(dimension);
    return feed.sourceFields().stream()
        .filter(field -> needsKey || !feed.key().contains(field.name()))
        .toList();
  }

  public static String write(Project project, Dimension dimension, List<MissingKey> keys) {
    List<String> header =
        Stream.concat(
                Stream.of(
                    KEY,
                    "named by",
                    "rows affected",
                    "amount affected",
                    "first found in",
                    "missing since",
                    "present state",
                    REF,
                    DECISION,
                    MEMBER,
                    UNTIL,
                    REASON),
                attributes(dimension, keys.stream().anyMatch(key -> key.namedBy() != null)).stream()
                    .map(Field::name))
            .toList();
    return SpreadsheetCsv.of(sink -> {
      sink.start(header.stream().map(name -> SqlColumn.of(name, ColumnType.TEXT)).toList());
      for (MissingKey key : keys) {
        List<@Nullable String> row =
            new ArrayList<>(
                Arrays.asList(
                    key.naturalKey(),
                    key.namedBy(),
                    String.valueOf(key.rows()),
                    key.amount() == null ? null : key.amount().stripTrailingZeros().toPlainString(),
                    key.foundIn(),
                    project.format(key.missingSince()),
                    key.state().word(),
                    key.ref()));
        row.addAll(Collections.nCopies(header.size() - row.size(), null));
        sink.row(row);
      }
    });
  }

  /**
   * Reads the rows that have a decision.
   *
   * @param name what the operator calls the file
   * @throws LoadFailure if the file cannot be read, or a row says something and no decision
   */
  public static Filled read(Project project, Dimension dimension, String name, Path path) {
    if (!Files.isRegularFile(path)) {
      throw new LoadFailure("There is no file " + name + ".");
    }
    CsvFile file = CsvFile.standalone(name, path, project.timezone());
    List<String> attributes = attributes(dimension, true).stream().map(Field::name).toList();
    List<String> columns =
        Stream.concat(Stream.of(KEY, REF, DECISION, MEMBER, UNTIL, REASON), attributes.stream())
            .toList();
    Header header = Header.find(file, columns.stream().map(ColumnNames::fold).collect(toSet()));
    Map<String, Integer> positions = new HashMap<>();
    columns.forEach(column ->
        header
            .position(List.of(column), name)
            .ifPresent(position -> positions.put(column, position)));
    if (!positions.containsKey(DECISION)
        || !(positions.containsKey(KEY) || positions.containsKey(REF))) {
      throw new LoadFailure(
          name
              + " needs the columns '"
              + KEY
              + "' and '"
              + DECISION
              + "'. Download the list, and fill that in.");
    }
    List<MemberRuling> rulings = new ArrayList<>();
    Refusals refusals = new Refusals();
    file.forEachRow(
        header,
        (line, values) -> {
          String place = name + " line " + line;
          if (values.stream().skip(header.namedWidth()).anyMatch(value -> !value.isEmpty())) {
            throw new LoadFailure(
                place
                    + " has more values than the header has names. Put quotes around a value that"
                    + " holds the separator.");
          }
          Map<String, String> row = new HashMap<>();
          positions.forEach((column, position) ->
              row.put(column, position < values.size() ? values.get(position) : ""));
          try {
            ruling(row, attributes, place, project.timezone()).ifPresent(rulings::add);
          } catch (LoadFailure e) {
            refusals.add(place, e.getMessage());
          }
          return true;
        });
    refusals.throwIfAny();
    if (rulings.isEmpty()) {
      throw new LoadFailure(
          name
              + " has no row with anything under '"
              + DECISION
              + "'. Write fill, map, accept or wait there.");
    }
    return new Filled(
        rulings,
        header.separator() == ';'
            ? EnteredValues.Spelling.UNKNOWN_MARK
            : EnteredValues.Spelling.POINT_BY_CUSTOM);
  }

  private static Optional<MemberRuling> ruling(
      Map<String, String> row, List<String> attributes, String place, ZoneId zone) {
    Function<String, String> cell = column -> row.getOrDefault(column, "");
    Map<String, String> values = new HashMap<>();
    attributes.stream()
        .filter(column -> !cell.apply(column).isEmpty())
        .forEach(column -> values.put(column, cell.apply(column)));
    if (cell.apply(DECISION).isEmpty()) {
      if (!values.isEmpty() || !cell.apply(MEMBER).isEmpty() || !cell.apply(UNTIL).isEmpty()) {
        throw new LoadFailure(
            "the row is filled in, but '"
                + DECISION
                + "' is empty. Write fill, map, accept or wait there.");
      }
      return Optional.empty();
    }
    return Optional.of(
        new MemberRuling(
            cell.apply(REF).isEmpty() ? cell.apply(KEY) : cell.apply(REF).toLowerCase(Locale.ROOT),
            MemberRuling.Choice.of(
                cell.apply(DECISION), values, cell.apply(MEMBER), cell.apply(UNTIL), zone),
            place,
            cell.apply(REASON)));
  }
}
