package io.starwright.warehouse.modelling;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.Frequency;
import io.starwright.warehouse.profile.NameWords;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Screens that nearly all profiled rows pass. They only tag, and there are few of each kind. */
final class SuggestedScreens {
  private static final int FEWEST_ROWS = 10;
  private static final int MOST_OF_A_KIND = 4;
  private static final int MOST_ALLOWED = 10;

  private final TableSketch table;
  private final Subject subject;

  /** The table's own declared columns, by their names in the model. */
  private final Map<ColumnProfile, String> names = new LinkedHashMap<>();

  SuggestedScreens(TableSketch table) {
    this.table = table;
    this.subject = table.selection.base.subject();
    table
        .names()
        .forEach((pick, name) -> {
          if (table.columns.containsKey(pick)
              && pick.member().equals(table.selection.base)
              && subject.hasAll(List.of(pick.column().name()))
              && table.typeOf(pick).equals(pick.column().type())
              && pick.column().typing().nullWords().isEmpty()) {
            names.put(pick.column(), name);
          }
        });
  }

  List<String> all() {
    return subject.profile.rows() < FEWEST_ROWS
        ? List.of()
        : concat(
            onColumns(this::required),
            onColumns(this::notNegative),
            onColumns(this::allowed),
            onColumns(this::pattern),
            onColumns(SuggestedScreens::length),
            unique(),
            hierarchies());
  }

  private List<String> onColumns(Function<ColumnProfile, Optional<String>> rule) {
    return names.entrySet().stream()
        .flatMap(column ->
            rule.apply(column.getKey()).stream()
                .map(text -> "{ column: " + Yaml.scalar(column.getValue()) + ", " + text + " }"))
        .limit(MOST_OF_A_KIND)
        .toList();
  }

  private static Optional<String> when(boolean holds, String rule) {
    return holds ? Optional.of(rule) : Optional.empty();
  }

  private boolean isKey(ColumnProfile column) {
    return table.key.stream().anyMatch(pick -> pick.column().equals(column));
  }

  private Optional<String> required(ColumnProfile column) {
    NameWords name = NameWords.of(column.name());
    return when(
        column.nulls() == 0
            && !isKey(column)
            && (name.isQuantity()
                || name.mentions("name|title|email")
                || subject.eventTimes().contains(column)),
        "required: true");
  }

  private Optional<String> notNegative(ColumnProfile column) {
    return when(
        subject.isMeasure(column)
            && (NameWords.of(column.name()).isQuantity() || subject.profile.rows() >= 500)
            && column.statistics() != null
            && !column.statistics().min().startsWith("-"),
        "min: 0");
  }

  private boolean isCategory(ColumnProfile column) {
    return column.distinct() <= MOST_ALLOWED;
  }

  private Optional<String> allowed(ColumnProfile column) {
    return when(
        column.type().equals(ColumnType.TEXT)
            && !isKey(column)
            && column.distinct() > 1
            && isCategory(column)
            && column.lengths().max() <= 40
            && subject.profile.rows() - column.nulls() >= 10 * column.distinct()
            && !NameWords.of(column.name()).mentions("name|email|id"),
        "allowed: " + Yaml.list(column.values().stream().map(Frequency::value).sorted().toList()));
  }

  private Optional<String> pattern(ColumnProfile column) {
    if (!column.type().equals(ColumnType.TEXT) || isCategory(column)) {
      return Optional.empty();
    }
    ColumnProfile.Shape usual = column.patterns().get(0);
    return when(
        isRegular(column),
        "pattern: "
            + Yaml.scalar(
                Pattern.compile("A+|9+|[.()+]")
                    .matcher(usual.pattern())
                    .replaceAll(run ->
                        switch (run.group().charAt(0)) {
                              case 'A' -> "[A-Z]";
                              case '9' -> "[0-9]";
                              default -> "[" + run.group() + "]";
                            }
                            + (run.group().length() > 1 ? "{" + run.group().length() + "}" : ""))));
  }

  /** Whether nearly all values are codes of one form. */
  private static boolean isRegular(ColumnProfile column) {
    ColumnProfile.Shape usual = column.patterns().get(0);
    long filled =
        column.lengths().distribution().stream().mapToLong(ColumnProfile.Bucket::rows).sum();
    return usual.rows() >= 0.99 * filled
        && usual.pattern().matches("[A9 ./:_()+-]+")
        && usual.example().matches("\\p{ASCII}+");
  }

  /** Codes of several forms may still have one length. */
  private static Optional<String> length(ColumnProfile column) {
    int length = column.lengths().max();
    return when(
        column.type().equals(ColumnType.TEXT)
            && column.distinct() >= 100
            && column.lengths().min() == length
            && !isRegular(column),
        "min_length: " + length + ", max_length: " + length);
  }

  private List<String> unique() {
    return names.entrySet().stream()
        .filter(
            column -> !isKey(column.getKey()) && subject.isUnique(List.of(column.getKey().name())))
        .filter(column -> !subject.isLinked(column.getKey().name()))
        .filter(column ->
            NameWords.of(column.getKey().name()).mentions("email|code|sku|abbr|number|username"))
        .map(column -> "{ unique: " + Yaml.list(List.of(column.getValue())) + " }")
        .limit(MOST_OF_A_KIND)
        .toList();
  }

  /** Numbers that follow from each other are arithmetic, and history would break any level. */
  private List<String> hierarchies() {
    Map<String, String> levels = new HashMap<>();
    names.forEach((column, name) -> {
      if (column.type().equals(ColumnType.TEXT) && column.nulls() == 0 && !isKey(column)) {
        levels.put(column.name(), name);
      }
    });
    List<List<String>> chains =
        subject.profile.hierarchies().stream()
            .map(chain -> chain.stream().filter(levels::containsKey).toList())
            .filter(chain -> chain.size() > 1 && !table.keepsHistory && isUnbroken(chain))
            .distinct()
            .toList();
    return chains.stream()
        .filter(chain ->
            chains.stream()
                .noneMatch(other -> other.size() > chain.size() && other.containsAll(chain)))
        .map(chain -> "{ hierarchy: " + Yaml.list(chain.stream().map(levels::get).toList()) + " }")
        .limit(MOST_OF_A_KIND)
        .toList();
  }

  private boolean isUnbroken(List<String> chain) {
    return subject.profile.dependencies().stream()
            .filter(step -> step.breakingRows() == 0)
            .filter(step ->
                Collections.indexOfSubList(chain, List.of(step.determinant(), step.dependent()))
                    >= 0)
            .count()
        == chain.size() - 1;
  }
}
