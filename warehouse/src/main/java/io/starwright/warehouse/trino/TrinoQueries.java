package io.starwright.warehouse.trino;

import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Outline;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.sql.UserQueries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Users' SQL on Trino. It runs as the account that loads, which may be allowed far more than the
 * one who asks.
 */
final class TrinoQueries implements UserQueries {

  private static final Pattern INPUT =
      Pattern.compile(
          "\"catalog\" : \"([^\"]*)\",\\s*\"schemaTable\" : \\{\\s*\"schema\" :"
              + " \"([^\"]*)\",\\s*\"table\" : \"([^\"]*)\"");

  private final Coordinator trino;
  private final WarehouseSettings.Trino settings;

  TrinoQueries(Coordinator trino, WarehouseSettings.Trino settings) {
    this.trino = trino;
    this.settings = settings;
  }

  private static List<String> wordsOf(String sql) {
    return Outline.tokensOf(sql).stream()
        .map(token -> token.group().toLowerCase(Locale.ROOT))
        .filter(word -> !word.startsWith("--") && !word.startsWith("/*"))
        .toList();
  }

  static List<String> statementsOf(String script) {
    List<String> statements = new ArrayList<>();
    int start = 0;
    for (MatchResult token : Outline.tokensOf(script)) {
      if (token.group().equals(";")) {
        statements.add(script.substring(start, token.start()));
        start = token.end();
      }
    }
    statements.add(script.substring(start));
    return statements.stream().filter(statement -> !wordsOf(statement).isEmpty()).toList();
  }

  private static String only(String query) {
    List<String> statements = statementsOf(query);
    if (statements.size() != 1) {
      throw new LoadFailure("A query is read-only, and one statement.");
    }
    return statements.get(0);
  }

  /** A table function can hand any statement to another database. */
  @Override
  public void requireHarmless(String query) {
    List<String> words = wordsOf(only(query));
    if (!words.get(0).matches("select|with|values|table|\\(|show|describe|explain")
        || (words.get(0).equals("explain") && words.contains("analyze"))
        || Collections.indexOfSubList(words, List.of("table", "(")) >= 0) {
      throw UserQueries.notReadOnly();
    }
  }

  /** Trino's plan names each table that is read, behind whatever views. */
  @Override
  public void requireConfined(String query, Set<TableName> tables) {
    // Within parentheses it can define no function, and set nothing.
    String select = "select 1 from " + Sql.enclose(only(query)) + " q";
    trino.execute("explain (type validate) " + select);
    trino.execute("set session allow_pushdown_into_connectors = false");
    String plan = String.join("", trino.texts("explain (type io, format json) " + only(query)));
    trino.execute("reset session allow_pushdown_into_connectors");
    INPUT
        .matcher(plan)
        .results()
        .filter(input -> !isOwn(input.group(1), input.group(2), input.group(3)))
        .findFirst()
        .ifPresent(input -> {
          throw UserQueries.outOfReach(input.group(3));
        });
    if (wordsOf(query).stream().anyMatch(word -> word.replace("\"", "").equals(LakeTable.STORES))) {
      throw UserQueries.outOfReach(LakeTable.STORES);
    }
  }

  private boolean isOwn(String catalog, String schema, String table) {
    return catalog.equals(settings.catalog())
        ? schema.equals(LakeTable.STORES) && !table.contains("$")
        : catalog.equals(settings.ledgerCatalog()) && schema.equals("etl");
  }

  @Override
  public List<SqlColumn> columnsOf(String query) {
    return trino.describe(only(query));
  }

  @Override
  public long run(String query, Listing.Sink sink) {
    requireHarmless(query);
    return trino.query(only(query), result -> Listing.stream(result, sink));
  }
}
