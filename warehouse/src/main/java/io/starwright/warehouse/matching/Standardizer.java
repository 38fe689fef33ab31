package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Equivalences;
import io.starwright.warehouse.sql.Database;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The SQL that takes from a value what matching does not tell apart. */
final class Standardizer {
  private record Respelling(String from, String to) {}

  /** In these, a mark is no accent: without it a syllable is another one. */
  private static final String OTHER_SCRIPTS =
      "[^\\p{Latin}\\p{Greek}\\p{Cyrillic}\\p{Arabic}\\p{Hebrew}\\pM\\pN ]";

  private final List<Respelling> words;
  private final List<Respelling> letters;

  Standardizer(Database database, Equivalences equivalences) {
    this.words = respellings(database, equivalences.words());
    this.letters = respellings(database, equivalences.letters());
  }

  /** Both sides are spelled as values are. The longest comes first, so that its parts do not. */
  private static List<Respelling> respellings(Database database, Map<String, String> written) {
    if (written.isEmpty()) {
      return List.of();
    }
    return database
        .workArea()
        .list(
            sql("select {from}, {to} from (values {pairs}) v(spelling, meaning)")
                .with("from", plain("spelling"))
                .with("to", plain("meaning"))
                .with(
                    "pairs",
                    each(
                        written.entrySet(),
                        pair ->
                            "(" + literal(pair.getKey()) + ", " + literal(pair.getValue()) + ")"))
                .text(),
            row -> new Respelling(row.getString(1), row.getString(2)))
        .stream()
        .filter(respelling -> !respelling.from().isEmpty())
        .sorted(
            Comparator.comparingInt((Respelling respelling) -> -respelling.from().length())
                .thenComparing(Respelling::from)
                .thenComparing(Respelling::to))
        .toList();
  }

  /** The query for {@code _key_id}, {@code _source} and the prepared columns of some records. */
  String prepare(String records, List<Attribute> attributes, List<Prepared> columns) {
    return sql("""
    select _key_id, _source, {columns}
    from (select *, {texts}
          from (select *, {folded}
                from (select cast(_key_id as bigint) as _key_id, cast(_source as varchar) as _source, {words} from {records} r) w) f) t
    """)
        .with("columns", each(columns, Prepared::selected))
        .with("texts", each(attributes, one -> one.textValue() + " as " + one.text()))
        .with(
            "folded", each(attributes, one -> withoutAccents(one.words()) + " as " + one.folded()))
        .with("words", each(attributes, one -> words(one) + " as " + one.words()))
        .with("records", records)
        .text();
  }

  /** A column's value as lower-case words with one space between them; null if it has none. */
  private String words(Attribute column) {
    String value = quote(column.name());
    String text = "cast(" + value + " as varchar)";
    return switch (column.type().kind()) {
      case TEXT -> words(value);
      case DATE -> "replace(" + text + ", '-', '')";
      case TIMESTAMP -> "regexp_replace(" + text + ", ' 00:00:00$|[^0-9]', '', 'g')";
      case BOOLEAN -> "left(" + text + ", 1)";
      // The sign and the point are part of a number.
      case INTEGER, DECIMAL, DOUBLE -> text;
    };
  }

  private String words(String text) {
    String result = plain(text);
    if (!words.isEmpty()) {
      // Each word gets spaces of its own, so that two neighbours can both be replaced.
      result = "' ' || replace(" + result + ", ' ', '  ') || ' '";
      for (Respelling word : words) {
        result = replace(result, padded(word.from()), padded(word.to()));
      }
      result = "trim(replace(" + result + ", '  ', ' '))";
    }
    for (Respelling part : letters) {
      result = replace(result, part.from(), part.to());
    }
    return "nullif(" + result + ", '')";
  }

  private static String padded(String words) {
    return words.isEmpty() ? "" : " " + words.replace(" ", "  ") + " ";
  }

  private static String replace(String text, String from, String to) {
    return "replace(" + text + ", " + literal(from) + ", " + literal(to) + ")";
  }

  /**
   * Marks stay, as many scripts write vowels with them. Going through upper case unites the letters
   * that have two small forms. The first two branches only save time.
   */
  private static String plain(String text) {
    return sql("""
    case when regexp_full_match({text}, '[A-Za-z0-9]+( [A-Za-z0-9]+)*') then lower({text})
         when strlen({text}) = length({text}) then trim(regexp_replace(lower({text}), '[^a-z0-9]+', ' ', 'g'))
         else trim(regexp_replace(replace(lower(upper(nfc_normalize({text}))), 'ß', 'ss'), '[^\\pL\\pM\\pN]+', ' ', 'g')) end
    """)
        .with("text", text)
        .text();
  }

  static String withoutSpaces(String words) {
    return "replace(" + words + ", ' ', '')";
  }

  private static String withoutAccents(String words) {
    return sql("""
    case when strlen({words}) = length({words}) then {words}
         when regexp_matches({words}, '[łøđħ]') then translate(strip_accents({words}), 'łøđħ', 'lodh')
         when regexp_matches({words}, {otherScripts}) then {words}
         else strip_accents({words}) end
    """)
        .with("words", words)
        .with("otherScripts", literal(OTHER_SCRIPTS))
        .text();
  }

  /**
   * DuckDB's distances count bytes. So each character beyond ASCII becomes one of 52 letters, which
   * keeps the letters of an alphabet apart.
   */
  static String oneByteEach(String words) {
    return sql("""
    case when strlen({words}) = length({words}) then {words}
         else array_to_string(list_transform(string_split({words}, ''), lambda c:
           case when unicode(c) < 128 then c else chr(65 + unicode(c) % 26 + unicode(c) // 26 % 2 * 32) end), '') end
    """)
        .with("words", words)
        .text();
  }
}
