package io.starwright.config.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Link;
import io.starwright.config.model.Project;
import io.starwright.config.model.Reference;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the settings of a warehouse on Trino. Its URL may have the options {@code ledger}, {@code
 * storage} and {@code local_rows}, so that one line can say it all. The driver never sees those.
 */
final class TrinoReader {

  static final String PREFIX = "jdbc:trino:";

  private static final Pattern ADDRESS = Pattern.compile("jdbc:trino://[^/]+/([a-z0-9_-]+)/?");

  private static final long USUAL_LOCAL_ROWS = 1_000_000;

  private final Entry entry;
  private final Problems problems;
  private final String address;
  private final List<String> options;

  TrinoReader(Entry entry, Problems problems, String url) {
    this.entry = entry;
    this.problems = problems;
    String[] parts = url.split("\\?", 2);
    this.address = parts[0];
    this.options = new ArrayList<>(parts.length == 1 ? List.of() : List.of(parts[1].split("&")));
  }

  WarehouseSettings.Trino read(Path folder, Duration patience) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches()) {
      complain(
          "the url must name Trino's Iceberg catalog, and no schema",
          "write jdbc:trino://host:port/catalog");
    }
    String catalog = parts.matches() ? parts.group(1) : "";
    Stream.of("readers", "foreign_keys")
        .map(entry::get)
        .filter(Entry::isWritten)
        .forEach(setting ->
            problems.add(
                setting.line(), "Trino cannot run '" + setting.name() + "' yet", "remove it"));
    Entry ledger = entry.get("ledger");
    String ledgerUrl = take("ledger", ledger.get("url")).orElse("");
    if (!ledgerUrl.startsWith("jdbc:postgresql:")) {
      complain(
          "Trino has no transactions, so it needs a PostgreSQL database to decide what is"
              + " published",
          "add ledger: { url: jdbc:postgresql://host/database }");
    }
    WarehouseSettings.Storage storage =
        new StorageReader(entry, problems).read(take("storage"), folder, patience);
    long localRows = localRows();
    return new WarehouseSettings.Trino(
        link(
            options.isEmpty() ? address : address + "?" + String.join("&", options),
            entry,
            patience),
        catalog,
        new WarehouseSettings.PostgreSql(
            link(ledgerUrl, ledger, patience),
            List.of(),
            false,
            entry.get("workflow_store").isTrue()),
        ledger.get("catalog").text().orElse(catalog + "_ledger"),
        storage,
        localRows,
        entry.get("keep_snapshots").duration().orElse(Duration.ofDays(7)));
  }

  private long localRows() {
    String rows =
        take("local_rows", entry.get("local_rows")).orElse(String.valueOf(USUAL_LOCAL_ROWS));
    if (!rows.matches("\\d{1,18}")) {
      complain(
          "the url's option 'local_rows' must be a number of rows",
          "write local_rows=" + USUAL_LOCAL_ROWS);
      return USUAL_LOCAL_ROWS;
    }
    return Long.parseLong(rows);
  }

  /** Takes an option out of the URL. A setting goes before it. */
  private Optional<String> take(String option, Entry setting) {
    Optional<String> written = take(option);
    return setting.text().or(() -> written);
  }

  private Optional<String> take(String option) {
    Optional<String> written =
        options.stream().filter(pair -> pair.startsWith(option + "=")).findFirst();
    written.ifPresent(options::remove);
    try {
      return written.map(pair -> URLDecoder.decode(pair.substring(option.length() + 1), UTF_8));
    } catch (IllegalArgumentException e) {
      complain(
          "the url's option '" + option + "' is not encoded as in a URL", "write each % as %25");
      return Optional.empty();
    }
  }

  /**
   * Reports each double in a key. Keys are compared as text, and Trino spells doubles its own way.
   */
  static void checkKeys(Entry root, Project project, Problems problems) {
    List<Reference> references = new ArrayList<>();
    project.factsAndPairs().forEach(fact -> references.addAll(fact.references()));
    project
        .dimensions()
        .forEach(dimension ->
            dimension.outriggers().forEach(outrigger -> references.add(outrigger.reference())));
    for (Dimension dimension : project.dimensions()) {
      List<Column> keys = new ArrayList<>(dimension.key());
      dimension
          .inputs()
          .forEach(input -> input.rules().duplicates().alternateKeys().forEach(keys::addAll));
      for (Reference reference : references) {
        if (reference instanceof Reference.ToMember role
            && role.dimension().name().equals(dimension.name())) {
          keys.addAll(role.match());
        }
      }
      refuseDoubles(root.get("dimensions").get(dimension.name()), keys, problems);
    }
    for (Fact fact : project.facts()) {
      // A part that names a member has been reported with its dimension.
      List<Column> keys = new ArrayList<>(fact.key());
      keys.retainAll(fact.columns());
      fact.rules().duplicates().alternateKeys().forEach(keys::addAll);
      refuseDoubles(root.get("facts").get(fact.name()), keys, problems);
    }
  }

  private static void refuseDoubles(Entry table, List<Column> keys, Problems problems) {
    keys.stream()
        .filter(column -> column.type().equals(ColumnType.DOUBLE))
        .map(Column::name)
        .distinct()
        .forEach(name ->
            problems.add(
                table.get("columns").get(name).line(),
                "Trino cannot run a key of type double yet, and '"
                    + name
                    + "' of "
                    + table.name()
                    + " is one",
                "make it a decimal or a text"));
  }

  static Link link(String url, Entry account, Duration patience) {
    return new Link(
        url,
        account.get("user").text().orElse(null),
        account.get("password").text().orElse(null),
        Map.of(),
        patience,
        0);
  }

  private void complain(String problem, String fix) {
    problems.add(entry.get("url").line(), problem, fix);
  }
}
