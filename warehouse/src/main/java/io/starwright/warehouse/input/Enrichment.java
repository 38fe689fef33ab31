package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Accents;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Input;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Origin;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.ledger.Lookups.Answer;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds to rows the columns that one lookup gives by one key. Each distinct key is asked about once.
 */
final class Enrichment {
  private static final int MANY_KEYS = 20;
  private static final int KEYS_IN_MEMORY = 50_000;

  private final Workspace workspace;
  private final Database database;
  private final Feed feed;
  private final List<Field> fields;
  private final Lookup lookup;
  private final List<String> by;
  private final Map<Lookups.Provenance, Long> found = new EnumMap<>(Lookups.Provenance.class);
  private long unknown;
  private long unanswered;

  /** Takes fields that all have the same lookup and key. */
  Enrichment(Workspace workspace, Feed feed, List<Field> fields) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.feed = feed;
    this.fields = fields;
    this.lookup = originOf(fields.get(0)).lookup();
    this.by = originOf(fields.get(0)).by();
  }

  private static Origin.LookedUp originOf(Field field) {
    return (Origin.LookedUp) field.origin();
  }

  /** Takes rows with a {@code _problem}, which an answer that is unreadable or withheld sets. */
  String addTo(String rows) {
    Rows keys =
        database.work(
            "asked",
            sql("select row_number() over (order by {by}) as _n, * from (select distinct {by} from"
                    + " {rows} r where _problem is null and {whole}) k")
                .with("by", names(by))
                .with("rows", rows)
                .with("whole", allOf(by, part -> quote(part) + " is not null"))
                .text());
    Lookups.Question question =
        new Lookups.Question(
            lookup,
            by.stream().map(part -> feed.field(part).type()).toList(),
            fields.stream().map(field -> originOf(field).column()).toList());
    Double threshold = lookup.threshold();
    Lookups.Inquiry inquiry =
        threshold == null
            ? workspace.lookups().open(question)
            : new FuzzyInquiry(workspace, question, threshold);
    Rows answers =
        database.work(
            "answers",
            "select * from " + keys + " k join " + typed(answer(keys, inquiry)) + " t using (_n)");
    report(keys.count(), answers, inquiry);
    return sql("""
    (select r.* exclude (_problem), {values}, coalesce(r._problem, a._problem, case when a._is_withheld then {withheld} end) as _problem
     from {rows} r left join {answers} a on {sameKey})
    """)
        .with("values", each(fields, field -> "a." + quote(field.name())))
        .with("withheld", literal(lookup.downReason()))
        .with("rows", rows)
        .with("answers", answers)
        .with("sameKey", allOf(by, part -> "r." + quote(part) + " = a." + quote(part)))
        .text();
  }

  /** The text of each key's number, of whether its rows must wait, and of its values. */
  private Rows answer(Rows keys, Lookups.Inquiry inquiry) {
    List<SqlColumn> columns =
        numbered("_t", fields.size() + 2).stream()
            .map(name -> SqlColumn.of(name, ColumnType.TEXT))
            .toList();
    Rows all = database.upload("replies", columns, List.of());
    for (long done = 0; done < keys.count(); done += KEYS_IN_MEMORY) {
      List<Answer> answers = inquiry.ask(page(keys, done));
      List<List<@Nullable String>> texts = new ArrayList<>();
      for (Answer answer : answers) {
        texts.add(textsOf(done + texts.size() + 1, answer));
      }
      if (unanswered > 0 && lookup.whenDown() == Lookup.WhenDown.FAIL) {
        throw new LoadFailure(
            feed.table()
                + ": the lookup "
                + lookup.name()
                + " is down. "
                + inquiry.outage().orElseThrow());
      }
      Rows page = database.upload("page", columns, texts);
      all = database.extend(all, "select * from " + page);
      database.discard(page);
    }
    return all;
  }

  private List<List<String>> page(Rows keys, long after) {
    return database.list(
        "select "
            + each(by, part -> "cast(" + quote(part) + " as varchar)")
            + " from "
            + keys
            + " where _n > ? and _n <= ? order by _n",
        row -> {
          List<String> key = new ArrayList<>();
          while (key.size() < by.size()) {
            key.add(row.getString(key.size() + 1));
          }
          return key;
        },
        after,
        after + KEYS_IN_MEMORY);
  }

  private List<@Nullable String> textsOf(long number, Answer answer) {
    List<@Nullable String> texts = Arrays.asList(new String[fields.size() + 2]);
    texts.set(0, String.valueOf(number));
    if (answer instanceof Answer.Found values) {
      found.merge(values.provenance(), 1L, Long::sum);
      for (int i = 0; i < fields.size(); i++) {
        texts.set(
            i + 2,
            Optional.ofNullable(values.values().get(i))
                .map(String::strip)
                .map(Accents::joined)
                .filter(text -> !text.isEmpty() && !lookup.table().nulls().contains(text))
                .orElse(null));
      }
    } else if (answer instanceof Answer.Unanswered) {
      unanswered++;
      texts.set(1, String.valueOf(lookup.whenDown() == Lookup.WhenDown.QUARANTINE));
    } else {
      unknown++;
    }
    return texts;
  }

  /** Reads the answers as the rows of the lookup's own table would be. */
  private Rows typed(Rows texts) {
    List<Field> read =
        concat(
            List.of(
                Field.plain("_n", ColumnType.INTEGER),
                Field.plain("_is_withheld", ColumnType.BOOLEAN)),
            fields.stream().map(field -> Field.plain(field.name(), field.type())).toList());
    return new Staging(
            database,
            feed.reading(new Input.From(lookup.table()), read),
            workspace.project().timezone())
        .stage(
            TextRows.ofTable(
                texts, Extract.Punctuation.NO_COMMAS, Set.copyOf(numbered("_t", read.size()))));
  }

  private String outcome(long keys) {
    String asked = String.format(Locale.ROOT, "%,d distinct %s", keys, keys == 1 ? "key" : "keys");
    if (lookup.isFuzzy()) {
      return String.format(
          Locale.ROOT, " found a row for %,d of %s", keys - unknown - unanswered, asked);
    }
    long hits = found.getOrDefault(Lookups.Provenance.CACHED, 0L);
    return String.format(
            Locale.ROOT, " had %,d of %s in the cache (%d%%)", hits, asked, 100 * hits / keys)
        + (unknown == 0 ? "" : String.format(Locale.ROOT, ", and does not know %,d", unknown));
  }

  private void report(long keys, Rows answers, Lookups.Inquiry inquiry) {
    if (keys == 0) {
      return;
    }
    // A web service answers a mistyped address as it does an unknown key.
    if (unknown == keys && keys >= MANY_KEYS) {
      workspace
          .findings()
          .warn(
              "the lookup "
                  + lookup.name()
                  + " knows none of "
                  + keys
                  + " keys. See whether its address and its key are right");
    }
    String subject = feed.table() + ": the lookup " + lookup.name();
    // A service leaves out what is null, so a mistyped column can only be pointed at.
    List<String> empty =
        fields.stream()
            .filter(field ->
                !found.isEmpty()
                    && !database.hasRows(
                        answers, quote(field.name()) + " is not null or _problem is not null"))
            .map(field -> originOf(field).column())
            .toList();
    workspace
        .findings()
        .note(
            subject
                + outcome(keys)
                + (empty.isEmpty()
                    ? ""
                    : ". No answer has a value for " + String.join(", ", empty)));
    inquiry
        .outage()
        .ifPresent(cause ->
            workspace
                .findings()
                .warn(
                    String.format(
                        Locale.ROOT,
                        "%s is down. Keys that got an expired answer: %,d. Keys that got none:"
                            + " %,d. %s",
                        subject,
                        found.getOrDefault(Lookups.Provenance.STALE, 0L),
                        unanswered,
                        cause)));
  }
}
