package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Reads one entry of {@code lookups}. */
record LookupReader(Sources sources, Problems problems) {
  /** One edit in four characters. */
  private static final Double USUAL_THRESHOLD = 0.75;

  Optional<Lookup> read(Entry entry) {
    Entry from = entry.get("from");
    Optional<SourceTable> table = from.text().flatMap(name -> sources.table(name, from.line()));
    List<String> key = entry.get("key").texts();
    if (key.isEmpty() && entry.get("key").isWritten()) {
      problems.add(
          entry.get("key").line(), "the key is empty", "list the columns that a row is found by");
    }
    boolean isFuzzy = entry.get("fuzzy").isTrue();
    Entry threshold = entry.get("threshold");
    if (threshold.isWritten() && !isFuzzy) {
      problems.add(
          threshold.line(), "'threshold' is for a fuzzy lookup", "add fuzzy: true, or remove it");
    }
    return table
        .filter(found -> !key.isEmpty())
        .map(found ->
            new Lookup(
                entry.name(),
                found,
                key,
                entry.get("expires").duration().orElse(Duration.ofHours(1)),
                entry.get("stale_for").duration().orElse(Duration.ZERO),
                entry.get("when_down").choiceOr(Lookup.WhenDown.FAIL),
                entry.get("batch").text().map(Integer::parseInt).orElse(500),
                isFuzzy ? threshold.text().map(Double::valueOf).orElse(USUAL_THRESHOLD) : null))
        .filter(lookup -> canBeAsked(lookup, from.line()));
  }

  private boolean canBeAsked(Lookup lookup, int line) {
    SourceTable table = lookup.table();
    if (table.place() instanceof Place.Database || (lookup.isFuzzy() && table.isReadInPlace())) {
      return true;
    }
    if (!(table.place() instanceof Place.Web web)) {
      problems.add(
          line,
          table.qualifiedName() + " is neither a database's table nor a web service",
          lookup.isFuzzy()
              ? "use one of those, or a plain CSV file in a folder"
              : "to enrich from a file, join it in the table's 'sql', or add fuzzy: true");
      return false;
    }
    if (lookup.isFuzzy() && web.address().matches(".*[{}].*")) {
      problems.add(
          line,
          "a fuzzy lookup reads its whole list",
          "give " + table.qualifiedName() + " a file that names no key");
      return false;
    }
    String bare =
        lookup.key().stream()
            .reduce(
                web.address(), (address, part) -> address.replace(Lookup.placeholder(part), ""));
    if (bare.matches(".*[{}].*")
        || (lookup.asksOneByOne()
            && !lookup.key().stream().map(Lookup::placeholder).allMatch(web.address()::contains))) {
      problems.add(
          line,
          "the file of "
              + table.qualifiedName()
              + " does not fit the key of '"
              + lookup.name()
              + "'",
          "name all of "
              + lookup.key().stream().map(Lookup::placeholder).collect(joining(", "))
              + " in it, or none to have keys posted in batches");
      return false;
    }
    if (!(table.format() instanceof FileFormat.Json)) {
      problems.add(
          line,
          "a lookup's service must answer in JSON",
          "give " + table.qualifiedName() + " format: json");
      return false;
    }
    return true;
  }
}
