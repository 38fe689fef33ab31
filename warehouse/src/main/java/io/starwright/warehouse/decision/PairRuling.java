package io.starwright.warehouse.decision;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.joined;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An operator's word on two records of a dimension.
 *
 * @param one a record's key, with its parts joined as lists show them
 * @param verdict {@link Action#SAME} or {@link Action#DIFFERENT}
 */
public record PairRuling(String one, String other, Action verdict) {

  /**
   * The ruling that a word names.
   *
   * @throws LoadFailure if it names none
   */
  public static PairRuling of(String one, String other, String word) {
    return Stream.of(Action.SAME, Action.DIFFERENT)
        .filter(action -> action.word().equals(word))
        .findFirst()
        .map(action -> new PairRuling(one.strip(), other.strip(), action))
        .orElseThrow(
            () -> new LoadFailure("'" + word + "' is no decision. Write same or different."));
  }

  /**
   * Its entry in the journal.
   *
   * @throws LoadFailure if it does not name two records
   */
  DecisionJournal.Entry entry(Database database, Dimension dimension) {
    if (one.equals(other)) {
      throw new LoadFailure("Name two records, and not one twice.");
    }
    return new DecisionJournal.Entry(
        "",
        verdict,
        one,
        keyOf(one, database, dimension),
        keyOf(other, database, dimension),
        Map.of(),
        null,
        null,
        "");
  }

  private static String keyOf(String shown, Database database, Dimension dimension) {
    TableName landing = TableName.etl(Dimension.LANDING_PREFIX + dimension.name());
    if (!dimension.isMatched() || !database.catalog().has(landing)) {
      throw new LoadFailure(
          dimension.table()
              + " has not been loaded with 'match' or 'sources', so it has no records to pair.");
    }
    List<String> key = dimension.key().stream().map(Column::name).toList();
    List<String> found =
        database.list(
            "select "
                + asText(key.stream().map(Sql::quote).toList())
                + " from "
                + landing
                + " where "
                + joined(key, ", ")
                + " = ?",
            row -> row.getString(1),
            shown);
    if (found.size() != 1) {
      throw new LoadFailure(
          dimension.table()
              + " has "
              + (found.isEmpty() ? "no" : "more than one")
              + " record '"
              + shown
              + "'. Write its key as "
              + landing.schema()
              + "."
              + landing.name()
              + " has it: "
              + String.join(", ", key));
    }
    return found.get(0);
  }
}
