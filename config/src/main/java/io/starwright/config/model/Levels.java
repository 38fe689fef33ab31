package io.starwright.config.model;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a snapshot's levels, which cannot be summed over time, mean for measures. */
public record Levels(Fact fact, Snapshot snapshot) {

  /** A level's total for a period. */
  public enum Balance {
    /** On the period's first day with a snapshot. */
    OPENING,
    /** On its last. */
    CLOSING,
    /** The mean of those on all its days with a snapshot. */
    PERIOD_AVERAGE;

    public static Optional<Balance> calledBy(String function) {
      return Stream.of(values())
          .filter(balance -> balance.name().equalsIgnoreCase(function))
          .findFirst();
    }
  }

  /** A place where a measure asks for a balance. */
  public record Call(Balance balance, Column level, int start, int end) {}

  public static Optional<Levels> of(Fact fact) {
    return Optional.ofNullable(fact.snapshot()).map(snapshot -> new Levels(fact, snapshot));
  }

  public Attribute dayKey() {
    return new Attribute(null, snapshot.day().keyColumn(), ColumnType.INTEGER);
  }

  /** Those of some attributes that follow from the day, and so make a period. */
  public List<Attribute> periodOf(Collection<Attribute> attributes) {
    return attributes.stream().filter(attribute -> isDay(attribute) || isOfDay(attribute)).toList();
  }

  private boolean isOfDay(Attribute attribute) {
    return attribute.through() != null && attribute.through().start().equals(dayKey());
  }

  private boolean isDay(Attribute attribute) {
    Origin day = snapshot.day().by();
    return attribute.nearest().equals(dayKey())
        || (attribute.type().equals(ColumnType.DATE)
            && (isOfDay(attribute)
                || Column.find(fact.columns(), attribute.path())
                    .filter(column ->
                        day.equals(column.origin()) || day.equals(new Origin.Declared(column)))
                    .isPresent()));
  }

  /** Whether rows that agree in these attributes are of one day. */
  public boolean isOneDay(Collection<Attribute> attributes) {
    Set<String> parts = periodOf(attributes).stream().map(Attribute::column).collect(toSet());
    return attributes.stream().anyMatch(this::isDay)
        || Stream.of(
                Set.of("year", "month", "day"),
                Set.of("year_month", "day"),
                Set.of("year", "day_of_year"))
            .anyMatch(parts::containsAll);
  }

  private Optional<Column> level(String token) {
    return snapshot.levels().stream()
        .filter(level -> level.name().equalsIgnoreCase(token.replace("\"", "")))
        .findFirst();
  }

  /** The balances that some SQL asks for, each of one level. */
  public List<Call> balancesIn(String sql) {
    List<SqlWords.Word> tokens = new SqlWords(sql).tokens();
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i + 3 < tokens.size(); i++) {
      Optional<Balance> balance = Balance.calledBy(tokens.get(i).text());
      Optional<Column> level = level(tokens.get(i + 2).text());
      if (balance.isPresent()
          && level.isPresent()
          && tokens.get(i + 1).text().equals("(")
          && tokens.get(i + 3).text().equals(")")) {
        calls.add(
            new Call(balance.get(), level.get(), tokens.get(i).start(), tokens.get(i + 3).end()));
      }
    }
    return calls;
  }

  /** A level that some SQL adds up. One that it only tests does not count. */
  public Optional<Column> summedIn(String sql) {
    List<String> tokens = new SqlWords(sql).spelling();
    int depth = 0;
    boolean isTest = false;
    for (int i = 1; i < tokens.size(); i++) {
      String token = tokens.get(i);
      if (token.equals("(") && (depth > 0 || tokens.get(i - 1).equals("sum"))) {
        depth++;
      } else if (token.equals(")") && depth > 0) {
        depth--;
      } else if (token.matches("case|when|then")) {
        isTest = !token.equals("then");
      } else if (depth > 0 && !isTest && level(token).isPresent()) {
        return level(token);
      }
    }
    return Optional.empty();
  }
}
