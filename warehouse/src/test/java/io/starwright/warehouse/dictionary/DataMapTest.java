package io.starwright.warehouse.dictionary;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataMapTest {

  private static final String SOURCES =
      """
      name: t
      sources:
        s: { folder: data, tables: { a: a.csv, b: b.csv } }
        ref: { url: "jdbc:sqlite:ref.db", tables: { towns: towns } }
      """;

  /** Each line of a table's map, as its sources, a bar and its rule, by its column. */
  private static Map<String, String> mapOf(String table, String yaml) {
    Project project =
        new ProjectReader(Map.of("SALT", "pepper"), (model, problems) -> {})
            .read(Path.of("."), SOURCES + yaml);
    Dictionary dictionary = Dictionary.of(project);
    return new DataMap(dictionary, project.glossary())
        .lines(dictionary.table(table)).stream()
            .collect(
                toMap(
                    line -> line.column().name(),
                    line -> line.sources() + " | " + line.rule(),
                    (one, other) -> one + "\n" + other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          select y as x from s.a # [s.a.y] | Copied.
          select * from s.a where y > 0 # [s.a.x] | Copied.
          select "B"."Unit Price" as "X" from s.a join s."b" "B" on a.id = B.id # [s.b.Unit Price] | Copied.
          select x from s.a join s.b on a.id = b.id # [s.a.x (?), s.b.x (?)] | Copied.
          select x from s.a left join s.b using (x) # [s.a.x] | Copied.
          select b.*, a.y from s.a, s.b # [s.b.x] | Copied.
          select a.* exclude (x), b.* from s.a, s.b # [s.b.x] | Copied.
          select * replace (upper(y) as x) from s.a # [s.a.y] | The query computes `upper(y)`. Copied.
          select p + q as y, y * 2 as x from s.a # [s.a.p, s.a.q] | The query computes `p + q`, `y * 2`. Copied.
          with w(x) as (select sum(y) from s.a) select x from w, s.b # [s.a.y] | The query computes `sum(y)`. Copied.
          select t.z as x from (select y as z from s.b) t # [s.b.y] | Copied.
          select y as x from s.a union all select z from s.b # [s.a.y, s.b.z] | Copied.
          select * from s.a union all select * from s.b # [s.a.x, s.b.x] | Copied.
          select y as x, z from s.a union all by name select z, w as x from s.b # [s.a.y, s.b.w] | Copied.
          select (select max(y) from s.b) as x from s.a # [s.b.y] | The query computes `max(y)`, `(SELECT max(y) FROM s.b)`. Copied.
          select md5(y || '${SALT}') as x from s.a # [s.a.y] | The query gives `x`. Copied.
          unpivot s.a on columns(* exclude id) into name n value x # [s.a (?)] | The query gives `x`. Copied.
          """)
  void aQueryIsFollowedAsFarAsItCanBe(String query, String expected) {
    assertThat(
            mapOf(
                "fact_f",
                "facts:\n  f:\n    mode: replace\n    columns: { x: text }\n    sql: |\n      "
                    + query))
        .containsEntry("x", expected);
  }

  @Test
  void valuesAreFollowedThroughColumnsLookupsReferencesAndAggregates() {
    String model =
        """
        timezone: Europe/Budapest
        lookups: { towns: { from: ref.towns, key: [town] } }
        dimensions:
          shop:
            from: s.a
            key: [code]
            changed_at: updated
            columns:
              code: text
              town: { type: text, from: Home Town, scd: 2, default: none }
              county: { type: text, lookup: towns, scd: 3 }
              rent: integer
        facts:
          f:
            from: s.b
            key: [id]
            at: sold_at
            references:
              shop: { by: [shop_code], missing: reject }
              sold_on: { dimension: date, by: [sold_at] }
            junk: { terms: [paid_by] }
            columns:
              id: integer
              sold_at: timestamp
              paid_by: text
              abs: integer
              qty: integer
              fee: { type: integer, sql: "abs(qty) + length(paid_by || '${SALT}')" }
              net: { type: integer, sql: fee - shop.rent }
        aggregates:
          m: { fact: f, by: [sold_on.year, shop.county], measures: { n: sum(net), c: count(*) } }
        """;
    assertThat(mapOf("dim_shop", model))
        .containsEntry("town", "[s.a.Home Town] | Empty becomes `none`.")
        .containsEntry(
            "county", "[ref.towns.county, s.a.Home Town] | Looked up in `towns` by `town`.")
        .containsEntry(
            "valid_from", "[s.a.updated] | The time of the change that began the version.");
    assertThat(mapOf("fact_f", model))
        .containsEntry("sold_at", "[s.b.sold_at] | Copied. Converted from Europe/Budapest to UTC.")
        .containsEntry(
            "fee",
            "[s.b.qty, s.b.paid_by] | Computed as `abs(qty) + length(paid_by || '${SALT}')`.")
        .containsEntry(
            "shop_key",
            "[s.b.shop_code] | The key in `dim_shop` with this `code`, in the version valid at"
                + " `sold_at`. If there is none, the row waits in quarantine.");
    assertThat(mapOf("agg_m", model))
        .isEqualTo(
            Map.of(
                "sold_on_year", "[s.b.sold_at] | Grouped by `sold_on.year`.",
                "shop_county", "[ref.towns.county, s.a.Home Town] | Grouped by `shop.county`.",
                "n", "[s.b.qty, s.b.paid_by, s.a.rent] | `sum(net)` over `fact_f`.",
                "c", "[] | `count(*)` over `fact_f`."));
  }
}
