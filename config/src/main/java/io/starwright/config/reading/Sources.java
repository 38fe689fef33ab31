package io.starwright.config.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Delivery;
import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Input;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.SqlWords;
import io.starwright.config.model.TimeFormat;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The source tables of a model, and the inputs that name them. */
final class Sources {

  private static final Instant SAMPLE = Instant.parse("2024-03-01T16:20:30Z");

  private final Map<String, SourceTable> tables = new LinkedHashMap<>();
  private final Problems problems;

  Sources(Entry section, Path projectFolder, ZoneId projectZone, Problems problems) {
    this.problems = problems;
    Names.requireDistinct(section.children(), problems);
    for (Entry source : section.children()) {
      if (source.name().matches("(?i)temp|system|memory|information_schema|pg_catalog|.*\\..*")) {
        problems.add(
            source.line(),
            "'" + source.name() + "' cannot name a source",
            "choose another name, with no dot");
      }
      Path folder =
          projectFolder
              .resolve(source.get("folder").text().orElse("").replace('\\', '/'))
              .normalize();
      ZoneId zone = zone(source.get("timezone"), projectZone, problems);
      Names.requireDistinct(source.get("tables").children(), problems);
      Delivery delivery =
          new Delivery(
              source.get("settle").duration().orElse(Duration.ofSeconds(1)),
              source.get("stale_after").duration().orElse(null),
              source.get("staging").choiceOr(Delivery.Staging.TEMPORARY));
      Places places = new Places(source, projectFolder, problems);
      for (Entry entry : source.get("tables").children()) {
        Places.Located located = places.locate(entry);
        Charset encoding = encoding(entry.get("encoding"));
        FileFormat layout = places.format(entry, located, encoding);
        boolean isDelimited = layout instanceof FileFormat.Delimited;
        SourceTable table =
            new SourceTable(
                source.name(),
                entry.name(),
                located.place(),
                folder,
                located.file(),
                layout,
                entry.get("entry").text().orElse("**"),
                isDelimited ? encoding : UTF_8,
                entry.get("nulls").texts(),
                entry.get("optional").isTrue(),
                zone,
                entry
                    .get("separator")
                    .text()
                    .map(word -> word.equals("tab") ? '\t' : word.charAt(0))
                    .orElse(isDelimited ? null : ','),
                entry.get("decimal").choice(DecimalMark.class).orElse(null),
                format(entry.get("file_time"), problems),
                delivery);
        tables.put(table.qualifiedName(), table);
      }
    }
  }

  List<SourceTable> tables() {
    return List.copyOf(tables.values());
  }

  /** The input that a section's {@code from} or {@code sql} describes. */
  Optional<Input> input(Entry section) {
    Entry from = section.get("from");
    Entry sql = section.get("sql");
    if (from.isWritten() == sql.isWritten()) {
      problems.add(
          sql.line(),
          "'" + section.name() + "' needs either 'from' or 'sql'",
          "name one source table in 'from', or write a query in 'sql'");
      return Optional.empty();
    }
    if (sql.isWritten()) {
      return sql.snippet().flatMap(this::query);
    }
    return from.text().flatMap(name -> table(name, from.line())).map(Input.From::new);
  }

  Optional<SourceTable> table(String name, int line) {
    if (!tables.containsKey(name)) {
      problems.unknown(line, "source table", name, tables.keySet());
    }
    return Optional.ofNullable(tables.get(name));
  }

  private Optional<Input> query(Snippet query) {
    Set<SourceTable> read = new LinkedHashSet<>();
    boolean mistyped = false;
    for (SqlWords.Qualified pair : new SqlWords(query.sql()).qualified()) {
      List<SourceTable> named =
          tables.values().stream().filter(table -> pair.is(table.source(), table.name())).toList();
      read.addAll(named);
      if (named.isEmpty()
          && query
              .sql()
              .substring(0, pair.qualifier().start())
              .matches("(?is)(?!.*(distinct|\\(\\s*\\w+)\\s+from\\s*$).*\\b(from|join)\\s*")) {
        problems.unknown(
            query.line(),
            "source table",
            pair.qualifier().text() + "." + pair.name().text(),
            tables.keySet());
        mistyped = true;
      }
    }
    if (read.isEmpty() && !mistyped) {
      problems.add(
          query.line(),
          "the query reads no source table",
          "name tables as source.table: " + String.join(", ", tables.keySet()));
    }
    return read.isEmpty() || mistyped
        ? Optional.empty()
        : Optional.of(new Input.Query(query, List.copyOf(read), problems.place(query.line())));
  }

  private Charset encoding(Entry entry) {
    String name = entry.text().orElse("UTF-8");
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      problems.add(
          entry.line(),
          "unknown encoding '" + name + "'",
          "did you mean '"
              + Problems.nearest(name, Charset.availableCharsets().keySet()).orElseThrow()
              + "'?");
      return UTF_8;
    }
  }

  static ZoneId zone(Entry entry, ZoneId fallback, Problems problems) {
    try {
      return entry.text().map(ZoneId::of).orElse(fallback);
    } catch (DateTimeException e) {
      String name = entry.text().orElseThrow();
      problems.add(
          entry.line(),
          "unknown time zone '" + name + "'",
          "did you mean '"
              + Problems.nearest(name, new TreeSet<>(ZoneId.getAvailableZoneIds())).orElseThrow()
              + "'?");
      return fallback;
    }
  }

  static @Nullable TimeFormat format(Entry entry, Problems problems) {
    if (entry.text().isEmpty()) {
      return null;
    }
    TimeFormat format = new TimeFormat(entry.text().get());
    try {
      // A pattern that cannot read back what it wrote (mm for MM, hh with no a) would misread data.
      DateTimeFormatter parser = format.parser();
      TemporalAccessor parsed = parser.parse(parser.format(SAMPLE.atZone(ZoneOffset.UTC)));
      boolean losesTime =
          parsed.query(TemporalQueries.localTime()) == null
              && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
                  || parsed.isSupported(ChronoField.MINUTE_OF_HOUR));
      if (parsed.query(TemporalQueries.localDate()) != null && !losesTime) {
        return format;
      }
      problems.add(
          entry.line(),
          "the pattern '" + format.pattern() + "' does not give a whole date and time",
          "use yyyy, MM and dd for the date, and HH, mm and ss for the time");
    } catch (IllegalArgumentException | DateTimeException e) {
      problems.add(
          entry.line(),
          "the pattern '" + format.pattern() + "' is not valid: " + e.getMessage(),
          "write a DateTimeFormatter pattern such as dd/MM/yyyy HH:mm");
    }
    return null;
  }
}
